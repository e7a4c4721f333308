"""The Textual app: its screens here, a file per pane in `panes`, and what they are made of in `widgets`."""
