"""Documents to eras."""
