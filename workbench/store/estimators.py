"""Quality estimators, which belong to the store and not to a dataset."""

import json
from datetime import datetime
from typing import Any

from workbench.errors import WorkbenchError, unknown
from workbench.store.catalog import now
from workbench.store.database import Database


def listed(database: Database) -> dict[str, tuple[str, dict[str, Any], datetime]]:
    """Each name's id, description and time, oldest first."""

    def query() -> dict[str, tuple[str, dict[str, Any], datetime]]:
        with database.read() as connection:
            rows = connection.execute("SELECT name, id, about, time FROM estimator ORDER BY time").fetchall()
        return {name: (identifier, json.loads(about), time) for name, identifier, about, time in rows}

    return database.cached("estimators", query)


def content(database: Database, identifier: str) -> bytes:
    with database.read() as connection:
        found = connection.execute("SELECT content FROM estimator WHERE id = ?", [identifier]).fetchall()
    if not found:
        raise WorkbenchError("An estimator was removed or replaced meanwhile. Try again.")
    return found[0][0]


def check_name_is_free(database: Database, name: str) -> None:
    if name in listed(database):
        raise WorkbenchError(
            f"There is already an estimator named '{name}'. Choose another name, or replace it (replace=True, "
            "or --replace)."
        )


def add(database: Database, name: str, identifier: str, about: Any, saved: bytes, *, replace: bool) -> None:
    with database.write() as connection:
        if not replace:
            check_name_is_free(database, name)
        connection.execute("DELETE FROM estimator WHERE name = ?", [name])
        connection.execute(
            "INSERT INTO estimator VALUES (?, ?, ?, ?, ?)",
            [identifier, name, json.dumps(about), saved, now()],
        )


def remove(database: Database, name: str) -> None:
    with database.write() as connection:
        if name not in listed(database):
            raise unknown("estimator", name, listed(database))
        connection.execute("DELETE FROM estimator WHERE name = ?", [name])
