"""The command line: a thin layer that parses, calls and prints."""
