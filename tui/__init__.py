"""What a person sees: commands, the explorer, the report."""
