"""The stored formats of a Ranking and a Model, with explicit keys."""
