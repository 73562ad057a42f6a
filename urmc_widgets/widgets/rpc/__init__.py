"""Requests from the view, and the responses to them."""
