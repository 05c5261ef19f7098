"""One live camera: when to look, what it has learned, and what it can see now."""
