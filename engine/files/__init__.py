"""Opening the files that users bring: folders, archives, text and tables."""
