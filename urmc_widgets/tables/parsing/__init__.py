"""Parse text cells as numbers, in any locale's notation."""
