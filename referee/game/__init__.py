"""A game as it has been called: the calls, and the state that they lead to."""
