"""The host in a browser: this runs under Pyodide, behind web/worker.js."""
