"""Reading inputs and outputs."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from workbench.records import Input
from workbench.store.database import Database


def inputs(database: Database, dataset_id: str) -> list[Input]:
    with database.read() as connection:
        table = connection.sql(
            "SELECT input_id, triples, refs, fields FROM input WHERE dataset_id = ? ORDER BY position",
            params=[dataset_id],
        ).to_arrow_table()
    identifiers, triples, references, fields = (column.combine_chunks() for column in table.columns)
    # Flat lists, since nested ones would make a million objects that are only thrown away.
    parts = iter(triples.flatten().flatten().to_pylist())
    return list(
        map(
            Input,
            identifiers.to_pylist(),
            _regrouped(zip(parts, parts, parts, strict=True), triples),
            _regrouped(iter(references.flatten().to_pylist()), references),
            json.loads(f"[{','.join(fields.to_pylist())}]"),
        )
    )


def _regrouped(values: Iterator[Any], lists: pa.ListArray) -> list[tuple[Any, ...]]:
    return [tuple(islice(values, length)) for length in lists.value_lengths().to_pylist()]


def output_keys(database: Database, system_ids: Sequence[int]) -> dict[str, NDArray]:
    """The columns `system_id`, `position` and `text_key`."""
    with database.read() as connection:
        return connection.execute(  # type: ignore[return-value]
            f"SELECT system_id, position, text_key FROM output WHERE {_among(system_ids)}"
        ).fetchnumpy()


def outputs(database: Database, system_ids: Sequence[int], positions: NDArray[np.intp]) -> pa.Table:
    """The columns `system_id`, `position` and `text`."""
    with database.read() as connection:
        connection.register("wanted", pa.table({"position": positions}))
        # The range lets DuckDB skip most of a large table.
        return connection.sql(
            f"""SELECT system_id, position, text FROM output SEMI JOIN wanted USING (position)
            WHERE {_among(system_ids)} AND position BETWEEN {positions.min():d} AND {positions.max():d}"""
        ).to_arrow_table()


def search(database: Database, system_ids: Sequence[int], lowered_phrase: str) -> dict[str, NDArray]:
    """The `system_id` and `position` of outputs that hold the phrase, whatever their case."""
    with database.read() as connection:
        return connection.execute(  # type: ignore[return-value]
            f"SELECT system_id, position FROM output WHERE {_among(system_ids)} AND contains(lower(text), ?)",
            [lowered_phrase],
        ).fetchnumpy()


def _among(system_ids: Sequence[int]) -> str:
    return f"system_id IN ({', '.join(f'{identifier:d}' for identifier in system_ids) or 'NULL'})"
