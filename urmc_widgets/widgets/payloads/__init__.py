"""The payloads that carry a ranking to the view."""
