"""Owns the game: observations and commands in, calls and a new state out. No pixels, files or sentences."""
