"""Format phrases, numbers and tables as text, and write files atomically."""
