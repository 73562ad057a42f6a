"""Detect rows that are not objects, such as totals, headings and footers."""
