"""The referee as an offline web app: its build, and its host in a browser's worker."""
