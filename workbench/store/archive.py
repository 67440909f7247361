"""A store's tables as Parquet files, whatever tables it has."""

from collections.abc import Mapping
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from workbench.errors import WorkbenchError
from workbench.store import schema
from workbench.store.database import Database

# A table with such a column holds secrets, which must not be published with a study.
SECRET_COLUMN = "token"
# Their `id` is derived from their content, so a store that has one already need not take it again.
_BY_CONTENT = ("snapshot", "snapshot_part", "estimator")

# Each table's columns and their types.
Layout = dict[str, dict[str, str]]


def layout(database: Database) -> Layout:
    """The tables that travel."""
    tables: Layout = {}
    with database.read() as connection:
        for table, column, kind in connection.execute(
            """SELECT table_name, column_name, data_type FROM duckdb_columns()
            WHERE database_name = 'store' AND table_name != 'meta' ORDER BY table_name, column_index"""
        ).fetchall():
            tables.setdefault(table, {})[column] = kind
    return {table: columns for table, columns in tables.items() if SECRET_COLUMN not in columns}


def dump(database: Database, files: Mapping[str, Path]) -> dict[str, int]:
    """Writes each table to its file, all as of one moment, and returns their numbers of rows."""
    with database.read() as connection:
        return {
            table: connection.execute(
                f'COPY "{table}" TO ? (FORMAT parquet, COMPRESSION zstd)', [str(file)]
            ).fetchall()[0][0]
            for table, file in files.items()
        }


def load(database: Database, files: Mapping[str, Path]) -> None:
    """Adds all the rows of all the files to what the store has, or nothing."""
    try:
        with database.write() as connection:
            tables = layout(database)
            for table, file in files.items():
                connection.register(f"new_{table}", connection.read_parquet(str(file)))
            _refuse_clashes(connection)
            # Systems and scorers are numbered within a store, and a scorer is known by its key.
            ((last_system,),) = connection.execute("SELECT coalesce(max(id), 0) FROM system").fetchall()
            connection.execute(
                """INSERT INTO scorer SELECT id + (SELECT coalesce(max(id), 0) FROM scorer), key, 0
                FROM new_scorer ANTI JOIN scorer USING (key) ORDER BY id"""
            )
            connection.execute(
                "UPDATE scorer SET results = scorer.results + n.results FROM new_scorer n WHERE n.key = scorer.key"
            )
            for table in files.keys() - {"scorer"}:
                connection.execute(
                    f'INSERT INTO "{table}" BY NAME {_rows(table, tables[table], last_system)}'
                )
    except (duckdb.DataError, duckdb.IntegrityError, duckdb.ProgrammingError) as error:
        cause = str(error).partition("\n")[0]
        raise WorkbenchError(
            f"The archive's tables do not fit a store, so nothing was imported: {cause}"
        ) from error


def _rows(table: str, columns: Mapping[str, str], last_system: int) -> str:
    new = f'"new_{table}"'
    if table in _BY_CONTENT:
        same = "id, name" if "name" in columns else "id"
        return f'SELECT * FROM {new} ANTI JOIN "{table}" USING ({same})'
    if "scorer_id" in columns:
        return f"""SELECT r.* REPLACE (scorer.id AS scorer_id) FROM {new} r
            JOIN new_scorer n ON n.id = r.scorer_id JOIN scorer USING (key)"""
    number = "id" if table == "system" else "system_id"
    shifted = f"REPLACE ({number} + {last_system:d} AS {number})" if number in columns else ""
    return f"SELECT * {shifted} FROM {new}"


def _refuse_clashes(connection: DuckDBPyConnection) -> None:
    def names(prefix: str) -> str:
        """People's work may be kept under the name of a dataset that was removed."""
        work = (
            f'SELECT dataset FROM "{prefix}{table}"' for table in schema.tables_with(connection, "dataset")
        )
        return " UNION ".join([f"SELECT name FROM {prefix}dataset", *work])

    clashes = {
        "a dataset, or people's work on one, named": f"({names('')}) INTERSECT ({names('new_')})",
        "one of the archive's datasets, under the name": "SELECT name FROM dataset SEMI JOIN new_dataset USING (id)",
        "another estimator named": "SELECT name FROM estimator e JOIN new_estimator n USING (name) WHERE e.id != n.id",
    }
    for what, query in clashes.items():
        if found := connection.execute(query).fetchall():
            raise WorkbenchError(
                f"This store already has {what} '{min(found)[0]}'. Nothing was imported. Import the archive into "
                "a new store (--store)."
            )
