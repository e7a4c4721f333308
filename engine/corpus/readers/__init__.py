"""Files to documents, a module for each kind that `files/kinds.py` lists."""
