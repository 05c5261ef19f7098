"""Writing the static site, and serving it for a try. This runs on a computer."""
