"""Fitting of a table to a `Ranking` or a `Model`, with their diagnostics and summaries."""
