"""Adding and listing datasets and systems."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from uuid import uuid4

import pyarrow as pa
from duckdb import DuckDBPyConnection

from workbench.errors import WorkbenchError, unknown
from workbench.records import Input
from workbench.store.database import Database
from workbench.store.keys import text_key


@dataclass(frozen=True)
class SystemRow:
    id: int
    name: str
    colour: int
    # A lasting remark, shown wherever the system is: that it looks misaligned, or was reordered.
    note: str | None
    version: str


@dataclass(frozen=True)
class DatasetRow:
    """Everything that says whether something cached about a dataset still holds."""

    id: str
    name: str
    lang: str
    task: str
    version: str
    systems: tuple[SystemRow, ...]
    # Pairs of a name and JSON.
    settings: tuple[tuple[str, str], ...]


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def dataset_names(database: Database) -> list[str]:
    with database.read() as connection:
        return [name for (name,) in connection.execute("SELECT name FROM dataset ORDER BY added").fetchall()]


def dataset(database: Database, name: str) -> DatasetRow:
    with database.read() as connection:
        found = connection.execute(
            "SELECT id, name, lang, task, version FROM dataset WHERE name = ?", [name]
        ).fetchall()
        if not found:
            raise unknown("dataset", name, dataset_names(database))
        (row,) = found
        systems = connection.execute(
            "SELECT id, name, colour, note, version FROM system WHERE dataset_id = ? ORDER BY id", [row[0]]
        ).fetchall()
        settings = connection.execute(
            "SELECT name, value FROM setting WHERE dataset_id = ? ORDER BY name", [row[0]]
        ).fetchall()
    identifier, name, lang, task, version = row
    return DatasetRow(
        identifier, name, lang, task, version, tuple(SystemRow(*s) for s in systems), tuple(settings)
    )


def add_dataset(database: Database, name: str, inputs: Sequence[Input], *, lang: str, task: str) -> None:
    table = _input_table(inputs)
    with database.write() as connection:
        if name in dataset_names(database):
            raise WorkbenchError(f"There is already a dataset named '{name}'.")
        identifier = uuid4().hex
        connection.execute(
            "INSERT INTO dataset VALUES (?, ?, ?, ?, ?, ?)",
            [identifier, name, lang, task, uuid4().hex, now()],
        )
        connection.register("new_inputs", table)
        connection.execute("INSERT INTO input SELECT ?, * FROM new_inputs", [identifier])


def add_systems(
    database: Database,
    read_against: DatasetRow,
    systems: Mapping[str, Sequence[str | None]],
    *,
    notes: Mapping[str, str | None],
    replace: bool,
) -> None:
    """Stores all of the systems or none. Each has one text, or None, for each input."""
    tables = {name: _output_table(texts) for name, texts in systems.items()}
    with database.write() as connection:
        for name, table in tables.items():
            current = dataset(database, read_against.name)
            if current.version != read_against.version:
                raise WorkbenchError(f"The dataset '{current.name}' changed during the import. Try again.")
            identifier = _claim_system(connection, current, name, replace)
            connection.execute(
                "UPDATE system SET note = ?, version = ? WHERE id = ?",
                [notes.get(name), uuid4().hex, identifier],
            )
            connection.register("new_outputs", table)
            connection.execute("INSERT INTO output SELECT ?, * FROM new_outputs", [identifier])


def set_setting(database: Database, dataset_id: str, name: str, value: object) -> None:
    with database.write() as connection:
        connection.execute("DELETE FROM setting WHERE dataset_id = ? AND name = ?", [dataset_id, name])
        connection.execute("INSERT INTO setting VALUES (?, ?, ?)", [dataset_id, name, json.dumps(value)])


def _claim_system(connection: DuckDBPyConnection, owner: DatasetRow, name: str, replace: bool) -> int:
    """The id of a system of that name with no outputs."""
    for system in owner.systems:
        if system.name == name:
            if not replace:
                raise WorkbenchError(
                    f"The dataset '{owner.name}' already has a system named '{name}'. Choose another name, "
                    "or replace it (replace=True, or --replace)."
                )
            connection.execute("DELETE FROM output WHERE system_id = ?", [system.id])
            return system.id
    taken = {system.colour for system in owner.systems}
    colour = next(index for index in count() if index not in taken)
    (identifier,) = connection.execute("SELECT coalesce(max(id), 0) + 1 FROM system").fetchall()[0]
    connection.execute(
        "INSERT INTO system VALUES (?, ?, ?, ?, NULL, '')", [identifier, owner.id, name, colour]
    )
    return identifier


def _input_table(inputs: Sequence[Input]) -> pa.Table:
    return pa.table(
        {
            "position": pa.array(range(len(inputs)), pa.int32()),
            "input_id": pa.array([item.id for item in inputs], pa.string()),
            "triples": pa.array([item.triples for item in inputs], pa.list_(pa.list_(pa.string()))),
            "refs": pa.array([item.references for item in inputs], pa.list_(pa.string())),
            "fields": pa.array([json.dumps(dict(item.fields)) for item in inputs], pa.string()),
        }
    )


def _output_table(texts: Sequence[str | None]) -> pa.Table:
    present = {position: text for position, text in enumerate(texts) if text is not None}
    return pa.table(
        {
            "position": pa.array(list(present), pa.int32()),
            "text_key": pa.array([text_key(text) for text in present.values()], pa.int64()),
            "text": pa.array(list(present.values()), pa.string()),
        }
    )
