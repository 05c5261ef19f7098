"""A set's colours and thickness, and learning them."""
