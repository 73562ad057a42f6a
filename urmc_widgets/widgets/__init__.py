"""The widgets, their payloads, and the requests that they handle."""
