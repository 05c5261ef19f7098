"""Saved games: listing them, stepping through one, and writing one as a page."""
