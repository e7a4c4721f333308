"""The stored tables, a file for each. `shelf.py` says what a table declares, and `catalogue.py` lists them."""
