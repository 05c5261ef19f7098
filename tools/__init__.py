"""Programs that the checks run. None of them is shipped."""
