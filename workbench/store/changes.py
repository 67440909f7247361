"""Renaming, replacing and removing. People's work follows a renaming, and is never deleted here."""

from collections.abc import Mapping, Sequence

import pyarrow as pa
from duckdb import DuckDBPyConnection

from workbench.errors import WorkbenchError, unknown
from workbench.records import Input
from workbench.store import catalog, schema
from workbench.store.catalog import DatasetRow, NewSystem
from workbench.store.database import Database

_OF_DATASET = "system_id IN (SELECT id FROM system WHERE dataset_id = ?)"


def rename_dataset(database: Database, old: str, new: str) -> None:
    with database.write() as connection:
        row = catalog.dataset(database, old)
        if new == old:
            return
        if new in catalog.dataset_names(database):
            raise WorkbenchError(f"There is already a dataset named '{new}'.")
        _move_work(connection, "dataset", old, new, {})
        connection.execute("UPDATE dataset SET name = ? WHERE id = ?", [new, row.id])


def rename_system(database: Database, dataset: str, old: str, new: str) -> None:
    with database.write() as connection:
        row = catalog.dataset(database, dataset)
        identifier = _system_id(row, old)
        if new == old:
            return
        if any(system.name == new for system in row.systems):
            raise WorkbenchError(f"The dataset '{dataset}' already has a system named '{new}'.")
        _move_work(connection, "system", old, new, {"dataset": dataset})
        connection.execute("UPDATE system SET name = ? WHERE id = ?", [new, identifier])


def remove_dataset(database: Database, name: str) -> None:
    with database.write() as connection:
        row = catalog.dataset(database, name)
        _remove_systems(connection, [system.id for system in row.systems])
        connection.execute("DELETE FROM input WHERE dataset_id = ?", [row.id])
        waiting = catalog.REMOVED + name
        connection.execute(
            "DELETE FROM setting WHERE dataset_id = ? OR (dataset_id = ? AND name IN (?, ?))",
            [waiting, row.id, catalog.ADDED_FIELDS, catalog.IMPORTED_METRICS],
        )
        connection.execute("UPDATE setting SET dataset_id = ? WHERE dataset_id = ?", [waiting, row.id])
        connection.execute("DELETE FROM dataset WHERE id = ?", [row.id])


def remove_system(database: Database, dataset: str, name: str) -> None:
    with database.write() as connection:
        _remove_systems(connection, [_system_id(catalog.dataset(database, dataset), name)])


def set_note(database: Database, owner: DatasetRow, name: str, note: str | None) -> None:
    with database.write() as connection:
        catalog.unchanged(database, owner, (system for system in owner.systems if system.name == name))
        connection.execute("UPDATE system SET note = ? WHERE id = ?", [note, _system_id(owner, name)])


def set_fields(database: Database, owner: DatasetRow, inputs: Sequence[Input]) -> None:
    """`inputs` are the dataset's own, with other fields."""
    table = catalog.input_table(inputs)
    with database.write() as connection:
        catalog.unchanged(database, owner)
        catalog.put_inputs(connection, owner.id, table)


def replace_dataset(
    database: Database,
    old: DatasetRow,
    inputs: Sequence[Input],
    systems: Mapping[str, NewSystem],
    same_inputs: Mapping[int, int],
    *,
    lang: str,
    task: str,
) -> None:
    """`systems` are all that the dataset will have. Imported scores go from old to new `same_inputs` only."""
    table, outputs = catalog.input_table(inputs), catalog.output_tables(systems)
    moves = pa.table(
        {"old": pa.array(same_inputs, pa.int32()), "new": pa.array(same_inputs.values(), pa.int32())}
    )
    with database.write() as connection:
        current = catalog.unchanged(database, old, old.systems)
        if len(current.systems) > len(old.systems):
            raise WorkbenchError(
                f"A system was added to '{old.name}' meanwhile. Nothing was saved; try again."
            )
        _remove_systems(connection, [system.id for system in old.systems if system.name not in systems])
        connection.register("moves", moves)
        connection.execute(
            f"DELETE FROM imported_score WHERE {_OF_DATASET} AND position NOT IN (SELECT old FROM moves)",
            [old.id],
        )
        connection.execute(
            f"UPDATE imported_score SET position = new FROM moves WHERE position = old AND {_OF_DATASET}",
            [old.id],
        )
        connection.execute("UPDATE dataset SET lang = ?, task = ? WHERE id = ?", [lang, task, old.id])
        catalog.put_inputs(connection, old.id, table)
        catalog.put_systems(connection, catalog.dataset(database, old.name), systems, outputs)


def _system_id(owner: DatasetRow, name: str) -> int:
    identifiers = {system.name: system.id for system in owner.systems}
    if name not in identifiers:
        raise unknown("system", name, identifiers)
    return identifiers[name]


def _remove_systems(connection: DuckDBPyConnection, identifiers: list[int]) -> None:
    for table, column in (("output", "system_id"), ("imported_score", "system_id"), ("system", "id")):
        connection.execute(
            f"DELETE FROM {table} WHERE {column} IN (SELECT unnest(?::INTEGER[]))", [identifiers]
        )


def _move_work(
    connection: DuckDBPyConnection, column: str, old: str, new: str, within: Mapping[str, str]
) -> None:
    """Refuses a name that work is already kept under: once merged, the two could not be told apart."""
    condition = " AND ".join(f"{name} = ?" for name in (column, *within))
    for table in schema.tables_with(connection, column):
        if connection.execute(
            f'SELECT 1 FROM "{table}" WHERE {condition} LIMIT 1', [new, *within.values()]
        ).fetchall():
            raise WorkbenchError(
                f"Tags or other work on an earlier {column} are kept under the name '{new}'. Choose another "
                f"name or, to take that work up again, import the {column} under this one."
            )
        connection.execute(
            f'UPDATE "{table}" SET {column} = ? WHERE {condition}', [new, old, *within.values()]
        )
