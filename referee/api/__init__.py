"""The public names. See docs/programmers."""
