"""A built study: reading it, comparing it, the user's notes on it, and sharing it."""
