"""Reading what stands on each square, and turning that into evidence."""
