"""Renders practice pictures and trains the stack network on them. Not part of the installed referee."""
