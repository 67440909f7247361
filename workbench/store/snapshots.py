"""Frozen evaluations, and the copies of data that they can be recomputed from."""

from collections.abc import Mapping
from datetime import datetime

import pyarrow as pa

from workbench.store.catalog import now
from workbench.store.database import Database

# id, content, software, time
SnapshotRow = tuple[str, str, str, datetime]


def add(database: Database, identifier: str, content: str, software: str, parts: Mapping[str, bytes]) -> None:
    """Taking the same snapshot again changes nothing."""
    table = pa.table({"id": list(parts), "content": pa.array(parts.values(), pa.large_binary())})
    with database.write() as connection:
        connection.execute(
            "INSERT INTO snapshot SELECT $1, $2, $3, $4 WHERE $1 NOT IN (SELECT id FROM snapshot)",
            [identifier, content, software, now()],
        )
        connection.register("new_parts", table)
        connection.execute("INSERT INTO snapshot_part FROM new_parts ANTI JOIN snapshot_part USING (id)")


def starting_with(database: Database, prefix: str) -> list[SnapshotRow]:
    """Newest first."""
    with database.read() as connection:
        query = "SELECT * FROM snapshot WHERE starts_with(id, ?) ORDER BY time DESC"
        return connection.execute(query, [prefix]).fetchall()


def parts(database: Database, checksums: list[str]) -> dict[str, bytes]:
    with database.read() as connection:
        query = "SELECT id, content FROM snapshot_part WHERE id IN (SELECT unnest(?::VARCHAR[]))"
        return dict(connection.execute(query, [checksums]).fetchall())


def remove(database: Database, identifier: str) -> None:
    with database.write() as connection:
        connection.execute("DELETE FROM snapshot WHERE id = ?", [identifier])
        connection.execute(
            """DELETE FROM snapshot_part
            WHERE NOT EXISTS (SELECT 1 FROM snapshot WHERE contains(snapshot.content::VARCHAR, snapshot_part.id))"""
        )
