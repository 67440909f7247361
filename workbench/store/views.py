"""The documented views that `Workbench.sql` queries. They are made afresh, so they need no migrations."""

from collections.abc import Callable, Mapping

import duckdb
import pandas as pd

from workbench.errors import WorkbenchError
from workbench.store.database import Database

VIEWS = {
    "datasets": "SELECT name AS dataset, lang, task, added FROM dataset",
    "systems": """SELECT d.name AS dataset, s.name AS system, s.note
        FROM system s JOIN dataset d ON d.id = s.dataset_id""",
    "facts": """SELECT dataset, input_id, fact, triple[1] AS subject, triple[2] AS predicate, triple[3] AS object
        FROM (SELECT d.name AS dataset, input_id, unnest(range(len(triples))) AS fact, unnest(triples) AS triple
        FROM input JOIN dataset d ON d.id = dataset_id)""",
    "reference_texts": """SELECT d.name AS dataset, input_id, unnest(range(len(refs))) AS reference,
        unnest(refs) AS text FROM input JOIN dataset d ON d.id = dataset_id""",
    "outputs": """SELECT d.name AS dataset, s.name AS system, i.input_id, o.text
        FROM output o JOIN system s ON s.id = o.system_id JOIN dataset d ON d.id = s.dataset_id
        JOIN input i ON i.dataset_id = d.id AND i.position = o.position""",
}


def query(database: Database, sql: str, derived: Mapping[str, Callable[[], pd.DataFrame]]) -> pd.DataFrame:
    """`derived` builds the views that take more than SQL; only those that the query mentions are built."""
    tables = {name: build() for name, build in derived.items() if name in sql.lower()}
    with database.sandbox() as connection:
        for name, definition in VIEWS.items():
            connection.execute(f"CREATE TEMP VIEW {name} AS {definition}")
        for name, table in tables.items():
            connection.register(name, table)
        try:
            return connection.execute(sql).df()
        except duckdb.Error as error:
            views = ", ".join(sorted([*VIEWS, *derived]))
            raise WorkbenchError(f"{error}\nQueries are read-only, over the views {views}.") from error
