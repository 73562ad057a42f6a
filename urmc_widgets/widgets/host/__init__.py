"""Integration with the notebook host: its cells, outputs and containers."""
