"""What goes on around the judge in a match: the referee's own moves, hints, the review and the evening's score."""
