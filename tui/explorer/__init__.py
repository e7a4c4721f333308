"""The Textual app: a file per pane."""
