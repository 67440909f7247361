"""The DuckDB file: schema, migrations, locking and queries. The only package that holds SQL."""
