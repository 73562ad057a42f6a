"""Assign each column a role: label, attribute or excluded."""
