"""Pixels in, evidence out. Nothing here knows of turns or legality."""
