"""Owns the game: observations and commands in, events and a new state out. No pixels, files or sentences."""
