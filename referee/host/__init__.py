"""What a computer brings to a table: frames, storage and searches. The terminal, the server and the API share it."""
