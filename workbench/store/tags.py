"""People's tags. Rows are only ever added, so every change can be undone."""

from dataclasses import asdict, dataclass

import pandas as pd

from workbench.errors import WorkbenchError
from workbench.records import Input
from workbench.store.catalog import now
from workbench.store.database import Database
from workbench.store.keys import content_key, text_key

STANDING = """
SELECT * FROM (SELECT * FROM tag QUALIFY revision = max(revision) OVER (PARTITION BY id)) WHERE NOT deleted
"""


@dataclass(frozen=True)
class Tag:
    id: str
    type: str
    annotator: str
    fact: int | None = None
    start: int | None = None
    end: int | None = None
    severity: str | None = None
    note: str | None = None


def add(database: Database, dataset: str, system: str, item: Input, text: str, tag: Tag) -> None:
    row = {
        **asdict(tag),
        "revision": 0,
        "deleted": False,
        "dataset": dataset,
        "system": system,
        "input_id": item.id,
        "text": text,
        "text_key": text_key(text),
        "triples": [list(triple) for triple in item.triples],
        "facts_key": content_key(item.triples),
        "time": now(),
    }
    columns = ", ".join(f'${name} AS "{name}"' for name in row)
    with database.write() as connection:
        connection.execute(
            f"INSERT INTO tag BY NAME SELECT {columns} WHERE $id NOT IN (SELECT id FROM tag)", row
        )


def set_deleted(database: Database, dataset: str, tag_id: str, deleted: bool) -> None:
    with database.write() as connection:
        (changed,) = connection.execute(
            """INSERT INTO tag SELECT * REPLACE (revision + 1 AS revision, ? AS deleted) FROM tag
            WHERE dataset = ? AND id = ? ORDER BY revision DESC LIMIT 1""",
            [deleted, dataset, tag_id],
        ).fetchall()[0]
    if not changed:
        raise WorkbenchError(f"The dataset '{dataset}' has no tag with the id '{tag_id}'.")


def standing(database: Database, dataset: str) -> pd.DataFrame:
    """The latest form of every tag that is not deleted, oldest first."""
    with database.read() as connection:
        return connection.execute(
            f"SELECT * EXCLUDE (triples) FROM ({STANDING}) WHERE dataset = ? ORDER BY time", [dataset]
        ).df()
