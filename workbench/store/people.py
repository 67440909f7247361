"""People's tags, ratings and campaigns. Rows are only ever added, so every change can be undone."""

import json
import secrets
from collections.abc import Mapping, Sequence
from typing import Any
from uuid import uuid4

import duckdb
import pandas as pd
import pyarrow as pa

from workbench.errors import WorkbenchError
from workbench.records import Triple
from workbench.store.catalog import now
from workbench.store.database import Database
from workbench.store.keys import text_key

TABLES = ("campaign", "assignment", "screening", "tag", "rating")
Row = dict[str, Any]

_LATEST = "QUALIFY row_number() OVER (PARTITION BY id ORDER BY revision DESC, changed DESC, change) = 1"


def judged(system: str, input_id: str, triples: Sequence[Triple], text: str | None) -> Row:
    """The columns that say exactly what a person looked at."""
    return {
        "system": system,
        "input_id": input_id,
        "text": text,
        "text_key": 0 if text is None else text_key(text),
        "triples": json.dumps(triples),
        "facts_key": text_key(json.dumps(triples)),
    }


def revised(row: Mapping[Any, Any], **changes: Any) -> Row:
    """The next form of a stored row."""
    kept = {name: value for name, value in row.items() if name not in ("change", "revision", "changed")}
    return kept | changes


def append(database: Database, table: str, dataset: str, rows: Sequence[Mapping[Any, Any]]) -> int:
    """Adds the rows whose `change` is new, and returns their number. A row with a known `id` revises it."""
    if not rows:
        return 0
    moment, batch = now(), uuid4().hex
    filled = [
        {"id": f"{batch}{n}", "change": f"{batch}{n}", "deleted": False, "time": moment, "changed": moment}
        | {"revision": None, **row, "dataset": dataset, "turn": n}
        for n, row in enumerate(rows)
    ]
    filled = list({row["change"]: row for row in reversed(filled)}.values())
    names = dict.fromkeys(name for row in filled for name in row)
    try:
        new = pa.table({name: [row.get(name) for row in filled] for name in names})
        with database.write() as connection:
            connection.register("new_rows", new)
            return connection.execute(
                f"""INSERT INTO {table} BY NAME
                SELECT n.* EXCLUDE (turn, revision, time), coalesce(old.time, n.time) AS time, coalesce(
                    n.revision, coalesce(old.revision, -1) + row_number() OVER (PARTITION BY id ORDER BY turn)
                ) AS revision
                FROM new_rows n LEFT JOIN (
                    SELECT id, max(revision) AS revision, min(time) AS time FROM {table} WHERE dataset = $1 GROUP BY id
                ) old USING (id)
                WHERE change NOT IN (SELECT change FROM {table} WHERE dataset = $1) ORDER BY turn""",
                [dataset],
            ).fetchall()[0][0]
    except (UnicodeError, pa.ArrowException, duckdb.IntegrityError, duckdb.DataError) as error:
        raise WorkbenchError(f"Cannot store this {table}: {str(error).splitlines()[0]}") from error


def sizes(database: Database) -> dict[str, int]:
    """Each table's number of rows, which grows with every change."""
    counts = ", ".join(f"(SELECT count(*) FROM {table})" for table in TABLES)

    def count() -> dict[str, int]:
        with database.read() as connection:
            return dict(zip(TABLES, connection.execute(f"SELECT {counts}").fetchall()[0], strict=True))

    return database.cached("sizes of people's work", count)


def standing(database: Database, table: str, dataset: str) -> pd.DataFrame:
    """The latest form of every row that is not deleted, oldest first, without the bulky columns."""
    bulky = {"campaign": "EXCLUDE (frame)", "screening": ""}.get(table, "EXCLUDE (triples)")
    with database.read() as connection:
        found = connection.sql(
            f"""SELECT * EXCLUDE (turn) FROM (SELECT * {bulky}, min(rowid) OVER (PARTITION BY id) AS turn
            FROM {table} WHERE dataset = ? {_LATEST}) WHERE NOT deleted ORDER BY time, turn""",
            params=[dataset],
        ).to_arrow_table()
    return found.to_pandas()


def latest(database: Database, table: str, dataset: str, **among: Sequence[str]) -> list[Row]:
    """The latest form of some rows, deleted ones too, oldest first."""
    return _rows(database, table, dataset, among, f"{_LATEST} ORDER BY time, rowid")


def history(database: Database, table: str, dataset: str, **among: Sequence[str]) -> list[Row]:
    """Every form of the rows, in the order they were stored."""
    return _rows(database, table, dataset, among, "ORDER BY rowid")


def bearing_on(database: Database, dataset: str, input_ids: Sequence[str], ids: Sequence[str]) -> list[Row]:
    """Every form of the tags that are on one of these inputs, or have one of these ids."""
    condition = "(list_contains(?::VARCHAR[], input_id) OR list_contains(?::VARCHAR[], id))"
    query = f"SELECT * EXCLUDE (text, triples) FROM tag WHERE dataset = ? AND {condition} ORDER BY rowid"
    return _records(database, query, [dataset, input_ids, ids])


def _rows(
    database: Database, table: str, dataset: str, among: Mapping[str, Sequence[str]], ending: str
) -> list[Row]:
    conditions = "".join(f" AND {column} IN (SELECT unnest(?::VARCHAR[]))" for column in among)
    query = f"SELECT * FROM {table} WHERE dataset = ?{conditions} {ending}"
    return _records(database, query, [dataset, *map(list, among.values())])


def _records(database: Database, query: str, parameters: list[Any]) -> list[Row]:
    with database.read() as connection:
        found = connection.execute(query, parameters)
        names = [column[0] for column in found.description]
        return [dict(zip(names, row, strict=True)) for row in found.fetchall()]


def columns(database: Database, table: str) -> dict[str, tuple[str, bool]]:
    """Each column's type, and whether it may be NULL."""
    with database.read() as connection:
        return {
            row[0]: (row[1], row[2] == "YES") for row in connection.execute(f"DESCRIBE {table}").fetchall()
        }


def tokens(database: Database, owner_id: str, campaign_id: str, annotators: Sequence[str]) -> dict[str, str]:
    """Each annotator's secret, which is made the first time it is asked for."""

    def stored() -> dict[str, str]:
        with database.read() as connection:
            query = "SELECT annotator, token FROM annotator_token WHERE owner_id = ? AND campaign_id = ?"
            return dict(connection.execute(query, [owner_id, campaign_id]).fetchall())

    if (found := stored()).keys() >= set(annotators):
        return found
    with database.write() as connection:
        for annotator in set(annotators) - stored().keys():
            row = [secrets.token_urlsafe(24), owner_id, campaign_id, annotator]
            connection.execute("INSERT INTO annotator_token VALUES (?, ?, ?, ?)", row)
        return stored()


def revoke_token(database: Database, owner_id: str, campaign_id: str, annotator: str) -> None:
    with database.write() as connection:
        connection.execute(
            "DELETE FROM annotator_token WHERE owner_id = ? AND campaign_id = ? AND annotator = ?",
            [owner_id, campaign_id, annotator],
        )


def token_holder(database: Database, token: str) -> tuple[str, str, str] | None:
    """The dataset, campaign and annotator that a token opens."""

    def read() -> list[tuple[str, str, str, str]]:
        with database.read() as connection:
            return connection.execute(
                """SELECT DISTINCT token, c.dataset, c.campaign, annotator FROM annotator_token t
                JOIN campaign c ON c.id = campaign_id JOIN dataset d ON d.id = t.owner_id AND d.name = c.dataset"""
            ).fetchall()

    holders = database.cached("holders of tokens", read)
    return next((row[1:] for row in holders if secrets.compare_digest(row[0].encode(), token.encode())), None)
