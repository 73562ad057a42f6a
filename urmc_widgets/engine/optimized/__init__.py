"""Fast implementations for large tables: blockwise sums, threads and a packed-key sort."""
