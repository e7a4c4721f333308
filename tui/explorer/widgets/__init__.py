"""What the panes and screens are made of. Nothing here knows of a study."""
