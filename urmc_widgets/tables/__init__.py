"""Convert frames and files to one validated table."""
