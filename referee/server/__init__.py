"""The page at the table, and the server behind it."""
