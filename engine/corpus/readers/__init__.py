"""Files to documents. Each kind in `files/kinds.py` has a module, with `documents(file, about, context)`."""
