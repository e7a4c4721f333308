"""Documents to token ids, to vectors, to aligned spaces, to tables; `Study` reads the result."""
