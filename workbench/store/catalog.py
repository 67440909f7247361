"""Adding and listing datasets and systems."""

import json
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from itertools import count
from uuid import uuid4

import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection

from workbench.errors import WorkbenchError, unknown
from workbench.records import Input
from workbench.store.database import Database
from workbench.store.keys import text_key

# Settings that describe imported content. All others are people's choices, such as a taxonomy.
ADDED_FIELDS, IMPORTED_METRICS = "added_fields", "imported_metrics"
# A removed dataset's choices wait under this prefix and its name.
REMOVED = "removed:"
_OTHER_NAME = "Choose another name, or replace it (replace=True, or --replace)."


@dataclass(frozen=True)
class SystemRow:
    id: int
    name: str
    colour: int
    # A lasting remark, shown wherever the system is: that it looks misaligned, or was reordered.
    note: str | None
    version: str
    source_key: int


@dataclass(frozen=True)
class NewSystem:
    # One text, or None, for each input.
    texts: Sequence[str | None]
    note: str | None
    source_key: int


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


def summary(database: Database) -> pd.DataFrame:
    with database.read() as connection:
        return connection.execute(
            """SELECT name AS dataset, task, lang, (SELECT count(*) FROM input WHERE dataset_id = d.id) AS inputs,
            (SELECT count(*) FROM system WHERE dataset_id = d.id) AS systems FROM dataset d ORDER BY added"""
        ).df()


def dataset(database: Database, name: str) -> DatasetRow:
    with database.read() as connection:
        found = connection.execute(
            "SELECT id, name, lang, task, version FROM dataset WHERE name = ?", [name]
        ).fetchall()
        if not found:
            raise unknown("dataset", name, dataset_names(database))
        (row,) = found
        systems = connection.execute(
            "SELECT id, name, colour, note, version, source_key FROM system WHERE dataset_id = ? ORDER BY id",
            [row[0]],
        ).fetchall()
        settings = connection.execute(
            "SELECT name, value FROM setting WHERE dataset_id = ? ORDER BY name", [row[0]]
        ).fetchall()
    identifier, name, lang, task, version = row
    return DatasetRow(
        identifier, name, lang, task, version, tuple(SystemRow(*s) for s in systems), tuple(settings)
    )


def add_dataset(
    database: Database,
    name: str,
    inputs: Sequence[Input],
    systems: Mapping[str, NewSystem],
    *,
    lang: str,
    task: str,
) -> None:
    """Stores the dataset with all of its systems, or nothing."""
    table, outputs = input_table(inputs), output_tables(systems)
    with database.write() as connection:
        check_dataset_name_is_free(database, name)
        identifier = uuid4().hex
        connection.execute(
            "INSERT INTO dataset VALUES (?, ?, ?, ?, '', ?)", [identifier, name, lang, task, now()]
        )
        connection.execute(
            "UPDATE setting SET dataset_id = ? WHERE dataset_id = ?", [identifier, REMOVED + name]
        )
        put_inputs(connection, identifier, table)
        put_systems(connection, dataset(database, name), systems, outputs)


def add_systems(
    database: Database, read_against: DatasetRow, systems: Mapping[str, NewSystem], *, replace: bool
) -> None:
    """Stores all of the systems or none."""
    outputs = output_tables(systems)
    with database.write() as connection:
        current = unchanged(database, read_against)
        if not replace:
            check_system_names_are_free(current, systems)
        put_systems(connection, current, systems, outputs)


def check_dataset_name_is_free(database: Database, name: str) -> None:
    if name in dataset_names(database):
        raise WorkbenchError(f"There is already a dataset named '{name}'. {_OTHER_NAME}")


def check_system_names_are_free(owner: DatasetRow, names: Container[str]) -> None:
    for system in owner.systems:
        if system.name in names:
            raise WorkbenchError(
                f"The dataset '{owner.name}' already has a system named '{system.name}'. {_OTHER_NAME}"
            )


def unchanged(database: Database, earlier: DatasetRow, systems: Iterable[SystemRow] = ()) -> DatasetRow:
    """The dataset as it is now, provided that its inputs and these systems are as they were."""
    current = dataset(database, earlier.name)
    if current.version != earlier.version or not set(systems) <= set(current.systems):
        raise WorkbenchError(
            f"The dataset '{current.name}' has changed meanwhile. Nothing was saved; try again."
        )
    return current


def set_setting(database: Database, dataset_id: str, name: str, value: object) -> None:
    with database.write() as connection:
        connection.execute("DELETE FROM setting WHERE dataset_id = ? AND name = ?", [dataset_id, name])
        connection.execute("INSERT INTO setting VALUES (?, ?, ?)", [dataset_id, name, json.dumps(value)])


def put_inputs(connection: DuckDBPyConnection, dataset_id: str, table: pa.Table) -> None:
    connection.execute("DELETE FROM input WHERE dataset_id = ?", [dataset_id])
    connection.register("new_inputs", table)
    connection.execute("INSERT INTO input SELECT ?, * FROM new_inputs", [dataset_id])
    connection.execute("UPDATE dataset SET version = ? WHERE id = ?", [uuid4().hex, dataset_id])


def put_systems(
    connection: DuckDBPyConnection,
    owner: DatasetRow,
    systems: Mapping[str, NewSystem],
    outputs: Sequence[pa.Table],
) -> None:
    """A system that is replaced keeps its place and its colour."""
    if not systems:
        return
    known = {system.name: (system.id, system.colour) for system in owner.systems}
    taken = {colour for _, colour in known.values()}
    (last,) = connection.execute("SELECT coalesce(max(id), 0) FROM system").fetchall()[0]
    unused = zip(count(last + 1), (index for index in count() if index not in taken), strict=False)
    rows, tables = [], []
    for (name, system), table in zip(systems.items(), outputs, strict=True):
        identifier, colour = known.get(name) or next(unused)
        rows.append(asdict(SystemRow(identifier, name, colour, system.note, uuid4().hex, system.source_key)))
        tables.append(table.add_column(0, "system_id", pa.repeat(identifier, len(table))))
    connection.register("new_systems", pa.Table.from_pylist(rows))
    connection.register("new_outputs", pa.concat_tables(tables))
    connection.execute("DELETE FROM output WHERE system_id IN (SELECT id FROM new_systems)")
    connection.execute("DELETE FROM system WHERE id IN (SELECT id FROM new_systems)")
    connection.execute("INSERT INTO system BY NAME SELECT ? AS dataset_id, * FROM new_systems", [owner.id])
    connection.execute("INSERT INTO output SELECT * FROM new_outputs")


def input_table(inputs: Sequence[Input]) -> pa.Table:
    return pa.table(
        {
            "position": pa.array(range(len(inputs)), pa.int32()),
            "input_id": pa.array([item.id for item in inputs], pa.string()),
            "triples": pa.array([item.triples for item in inputs], pa.list_(pa.list_(pa.string()))),
            "refs": pa.array([item.references for item in inputs], pa.list_(pa.string())),
            "fields": pa.array([json.dumps(dict(item.fields)) for item in inputs], pa.string()),
        }
    )


def output_tables(systems: Mapping[str, NewSystem]) -> list[pa.Table]:
    """Made before the store is locked, since hashing a million texts takes seconds."""
    return [_output_table(system.texts) for system in systems.values()]


def _output_table(texts: Sequence[str | None]) -> pa.Table:
    present = {position: text for position, text in enumerate(texts) if text is not None}
    return pa.table(
        {
            "position": pa.array(list(present), pa.int32()),
            "text_key": pa.array([text_key(text) for text in present.values()], pa.int64()),
            "text": pa.array(list(present.values()), pa.string()),
        }
    )
