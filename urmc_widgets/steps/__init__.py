"""The algorithm step by step: its timeline, step descriptions and the ten cases."""
