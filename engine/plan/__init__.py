"""What a user asked for: the source, eras, recipe and shifts, and which built study a name or path means."""
