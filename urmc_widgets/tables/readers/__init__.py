"""Read tables from CSV, Excel and Parquet files."""
