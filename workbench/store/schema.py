"""The tables, the format version, and the steps from older formats."""

from duckdb import CatalogException, DuckDBPyConnection

APPLICATION = "d2t-workbench"

# MIGRATIONS[i] takes a store from format i + 1 to format i + 2, and TABLES is always the newest format.
MIGRATIONS: list[str] = []

# There are no indexes: DuckDB would load them on every attach, and writers are serialised by the lock.
TABLES = """
CREATE TABLE meta (application VARCHAR NOT NULL, format INTEGER NOT NULL);

-- `version` is a random token that changes with the rows below it, so that processes can cache them.
CREATE TABLE dataset (
    id VARCHAR NOT NULL, name VARCHAR NOT NULL, lang VARCHAR NOT NULL, task VARCHAR NOT NULL,
    version VARCHAR NOT NULL, added TIMESTAMP NOT NULL
);
CREATE TABLE input (
    dataset_id VARCHAR NOT NULL, position INTEGER NOT NULL, input_id VARCHAR NOT NULL,
    triples VARCHAR[][] NOT NULL, refs VARCHAR[] NOT NULL, fields JSON NOT NULL
);
CREATE TABLE setting (dataset_id VARCHAR NOT NULL, name VARCHAR NOT NULL, value JSON NOT NULL);

CREATE TABLE system (
    id INTEGER NOT NULL, dataset_id VARCHAR NOT NULL, name VARCHAR NOT NULL, colour INTEGER NOT NULL,
    note VARCHAR, version VARCHAR NOT NULL
);
-- No row is no output; an empty text is an empty output.
CREATE TABLE output (
    system_id INTEGER NOT NULL, position INTEGER NOT NULL, text_key BIGINT NOT NULL, text VARCHAR NOT NULL
);

-- Derived values belong to content, not to systems, and are only ever appended.
CREATE TABLE scorer (id INTEGER NOT NULL, key VARCHAR NOT NULL, results BIGINT NOT NULL);
CREATE TABLE result (
    scorer_id INTEGER NOT NULL, context_key BIGINT NOT NULL, text_key BIGINT NOT NULL,
    statistics DOUBLE[] NOT NULL, detail JSON
);

-- People's work names what was judged and holds a copy of it, so that it outlives systems and datasets.
-- Each change to a tag is a further row with the same id.
CREATE TABLE tag (
    id VARCHAR NOT NULL, revision INTEGER NOT NULL, deleted BOOLEAN NOT NULL,
    dataset VARCHAR NOT NULL, system VARCHAR NOT NULL, input_id VARCHAR NOT NULL,
    text VARCHAR NOT NULL, text_key BIGINT NOT NULL, triples VARCHAR[][] NOT NULL, facts_key BIGINT NOT NULL,
    type VARCHAR NOT NULL, fact INTEGER, start INTEGER, "end" INTEGER, severity VARCHAR, note VARCHAR,
    annotator VARCHAR NOT NULL, time TIMESTAMP NOT NULL
);
"""

# The tables with `dataset` and `system` name columns, which follow a renaming.
PEOPLES_TABLES = ("tag",)


def current_format() -> int:
    return len(MIGRATIONS) + 1


def create(connection: DuckDBPyConnection) -> None:
    connection.execute(TABLES)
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
