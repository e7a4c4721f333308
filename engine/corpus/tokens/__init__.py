"""Text to sentences, and sentences to words."""
