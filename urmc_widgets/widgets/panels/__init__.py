"""Payloads of the analysis panels: a summary, a small table and charts."""
