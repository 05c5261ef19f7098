"""The public names. See docs/programmers/python.md."""
