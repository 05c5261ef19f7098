"""Every sentence and every row that is shown. Squares are turned for the seats here, by seating.py."""
