"""Sightings over time become calls. Nothing here knows of pixels."""
