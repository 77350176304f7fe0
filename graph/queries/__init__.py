"""Questions to a finished run, answered by DuckDB from its Parquet tables."""
