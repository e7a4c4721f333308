"""Answers to questions about a built study, as plain data."""
