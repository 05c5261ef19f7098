"""The rules of Walkabout. Nothing here knows of pixels or time."""
