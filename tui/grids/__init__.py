"""Each result as it is shown, in the commands, the explorer's pages and the report alike."""
