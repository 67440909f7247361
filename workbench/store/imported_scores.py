"""Scores that other programs gave to outputs."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from workbench.scorer import Floats
from workbench.store.database import Database
from workbench.store.results import Keys

_CHOSEN = "metric = ? AND system_id IN (SELECT unnest(?::INTEGER[]))"


def save(database: Database, metric: str, system_ids: Sequence[int], text_keys: Keys, scores: Floats) -> None:
    """Replaces these systems' scores. The arrays have shape (systems, inputs), with NaN for no score."""
    rows, positions = (~np.isnan(scores)).nonzero()
    table = pa.table(
        {
            "system_id": np.array(system_ids)[rows],
            "position": positions,
            "text_key": text_keys[rows, positions],
            "score": scores[rows, positions],
        }
    )
    with database.write() as connection:
        remove(database, metric, system_ids)
        connection.register("new_scores", table)
        connection.execute(
            "INSERT INTO imported_score BY NAME SELECT ? AS metric, * FROM new_scores", [metric]
        )


def remove(database: Database, metric: str, system_ids: Sequence[int]) -> None:
    with database.write() as connection:
        connection.execute(f"DELETE FROM imported_score WHERE {_CHOSEN}", [metric, list(system_ids)])


def load(database: Database, metric: str, system_ids: Sequence[int]) -> dict[str, NDArray]:
    """The columns `system_id`, `position`, `text_key` and `score`."""
    with database.read() as connection:
        return connection.execute(  # type: ignore[return-value]
            f"SELECT * EXCLUDE (metric) FROM imported_score WHERE {_CHOSEN}", [metric, list(system_ids)]
        ).fetchnumpy()
