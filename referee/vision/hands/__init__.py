"""Movement over the mat, the arms that make it, and whether a hand hides a square."""
