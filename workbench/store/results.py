"""Derived values, keyed by scorer, input content and text."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from workbench.scorer import Floats, Measurements
from workbench.store.database import Database

Keys = NDArray[np.int64]


def counts(database: Database) -> dict[str, int]:
    """How many results each scorer has saved, which grows with every save."""

    def query() -> dict[str, int]:
        with database.read() as connection:
            return dict(connection.execute("SELECT key, results FROM scorer").fetchall())

    return database.cached("result counts", query)


def save(
    database: Database, scorer_key: str, context_keys: Keys, text_keys: Keys, measured: Measurements
) -> None:
    rows, width = measured.statistics.shape
    table = pa.table(
        {
            "context_key": context_keys,
            "text_key": text_keys,
            "statistics": pa.FixedSizeListArray.from_arrays(
                measured.statistics.astype(np.float64).ravel(), width
            ),
            "detail": pa.array(measured.details, pa.string())
            if measured.details
            else pa.nulls(rows, pa.string()),
        }
    )
    with database.write() as connection:
        if scorer_key not in counts(database):
            connection.execute(
                "INSERT INTO scorer SELECT coalesce(max(id), 0) + 1, ?, 0 FROM scorer", [scorer_key]
            )
        connection.execute("UPDATE scorer SET results = results + ? WHERE key = ?", [rows, scorer_key])
        connection.register("measured", table)
        # Two processes may save the same result; readers take either copy.
        connection.execute(
            "INSERT INTO result SELECT (SELECT id FROM scorer WHERE key = ?), * FROM measured", [scorer_key]
        )


def statistics(
    database: Database, scorer_key: str, width: int, context_keys: Keys, text_keys: Keys
) -> Floats:
    """One row for each pair of keys: NaN where nothing is stored."""
    found = _lookup(database, "statistics", scorer_key, context_keys, text_keys)
    values = np.full((len(text_keys), width), np.nan)
    for batch in found.to_batches():
        values[batch["slot"].to_numpy()] = batch["statistics"].flatten().to_numpy().reshape(-1, width)
    return values


def details(database: Database, scorer_key: str, context_keys: Keys, text_keys: Keys) -> list[str | None]:
    found = _lookup(database, "detail", scorer_key, context_keys, text_keys)
    by_slot = dict(zip(found["slot"].to_pylist(), found["detail"].to_pylist(), strict=True))
    return [by_slot.get(slot) for slot in range(len(text_keys))]


def facts_not_said(
    database: Database, method_key: str, context_keys: Keys, text_keys: Keys
) -> tuple[Keys, NDArray]:
    """The pairs of keys that have a judgement, in order, and whether each of their facts is not said."""
    column = "[status != 'said' FOR status IN detail ->> '$.facts[*].status'] AS not_said"
    found = _lookup(database, column, method_key, context_keys, text_keys)
    slots, first = np.unique(found["slot"].to_numpy(), return_index=True)
    return slots, found["not_said"].take(first).combine_chunks().flatten().to_numpy(zero_copy_only=False)


def _lookup(
    database: Database, column: str, scorer_key: str, context_keys: Keys, text_keys: Keys
) -> pa.Table:
    wanted = pa.table({"slot": np.arange(len(text_keys)), "context_key": context_keys, "text_key": text_keys})
    with database.read() as connection:
        scorer = dict(connection.execute("SELECT key, id FROM scorer").fetchall()).get(scorer_key, -1)
        connection.register("wanted", wanted)
        return connection.sql(
            f"""SELECT slot, {column} FROM result JOIN wanted USING (context_key, text_key)
            WHERE scorer_id = {scorer:d}"""
        ).to_arrow_table()
