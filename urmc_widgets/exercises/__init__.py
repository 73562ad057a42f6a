"""Exercises to rank by hand: generation, worksheets, solutions and answer checking."""
