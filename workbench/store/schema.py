"""The tables, the format version, and the steps from older formats."""

from pathlib import Path

from duckdb import CatalogException, DuckDBPyConnection

APPLICATION = "d2t-workbench"

# MIGRATIONS[i] takes a store from format i + 1 to format i + 2, and TABLES is always the newest format.
MIGRATIONS: list[str] = []

# There are no indexes: DuckDB would load them on every attach, and writers are serialised by the lock.
TABLES = Path(__file__).with_name("tables")


def current_format() -> int:
    return len(MIGRATIONS) + 1


def create(connection: DuckDBPyConnection) -> None:
    for definitions in sorted(TABLES.glob("*.sql")):
        connection.execute(definitions.read_text(encoding="utf-8"))
    connection.execute("INSERT INTO meta VALUES (?, ?)", [APPLICATION, current_format()])


def stored_format(connection: DuckDBPyConnection) -> int | None:
    """None for a DuckDB file that is not a workbench store."""
    try:
        rows = connection.execute("SELECT * FROM meta LIMIT 2").fetchall()
    except CatalogException:
        return None
    return rows[0][1] if len(rows) == 1 and rows[0][0] == APPLICATION else None


def migrate(connection: DuckDBPyConnection, from_format: int) -> None:
    for step in MIGRATIONS[from_format - 1 :]:
        connection.execute(step)
    connection.execute("UPDATE meta SET format = ?", [current_format()])


def tables_with(connection: DuckDBPyConnection, column: str) -> list[str]:
    """People's work names its `dataset` and `system` in columns of those names, which follow a renaming."""
    rows = connection.execute(
        "SELECT table_name FROM duckdb_columns() WHERE database_name = 'store' AND column_name = ?", [column]
    ).fetchall()
    return [name for (name,) in rows]
