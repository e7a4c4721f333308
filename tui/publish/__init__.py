"""Files for others to read: the report, figures and vectors."""
