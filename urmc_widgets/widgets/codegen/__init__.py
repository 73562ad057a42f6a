"""Generation of Python code that reproduces the displayed ranking."""
