"""Comparison of URMC with other ranking methods on the same table."""
