"""Diagnostics of a fit: the questions that it raises, and its findings."""
