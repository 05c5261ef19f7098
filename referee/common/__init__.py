"""What every other package needs: errors, array types, and reading and writing files."""
