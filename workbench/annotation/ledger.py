"""All of people's work as one JSON Lines or CSV file, with its history. Each row's `record` says what it is."""

import io
import json
import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import csv

from workbench.annotation import taxonomies
from workbench.annotation.criteria import checked_criteria, checked_questions
from workbench.annotation.marks import checked_remarks, checked_target
from workbench.annotation.sampling import describe
from workbench.annotation.work import MAIN, SETTLED, TRAINING
from workbench.errors import WorkbenchError, unknown
from workbench.readers.files import decode, read_bytes, split_lines
from workbench.store import people
from workbench.store.database import Database
from workbench.store.people import Row

FORMATS = ("jsonl", "csv")
TYPE = "type"
# They follow from the other columns, and a spreadsheet would round the keys.
_DERIVED = ("dataset", "text_key", "facts_key")
_FIRST = "record campaign stage system input_id annotator kind type fact start end criterion value".split()
_KINDS = {
    "tag": ("error", "reviewed", "revealed", "confirmed", "rejected"),
    "rating": ("scale", "yes-no", "slider", "number", "label", "relative"),
}
_GUARDED = re.compile(r"\s*[=+\-@]|[\t\r']")
# For each kind of record, its columns' types and whether they may be empty.
Layout = dict[str, dict[str, tuple[str, bool]]]


def layout(database: Database) -> Layout:
    tables = {
        table: {name: kind for name, kind in people.columns(database, table).items() if name not in _DERIVED}
        for table in people.TABLES
    }
    return {TYPE: dict.fromkeys(taxonomies.ErrorType.__annotations__, ("VARCHAR", False)), **tables}


def render(records: Mapping[str, list[Any]], columns: Layout, format: str) -> bytes:
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    rows = [
        {"record": record} | {name: _written(row[name]) for name in columns[record]}
        for record, own in records.items()
        for row in own
    ]
    if format == "jsonl":
        return "".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows).encode()
    names = dict.fromkeys([*_FIRST, *(name for own in columns.values() for name in own)])
    file = io.BytesIO()
    # Arrow quotes every text, which tells an empty one from none.
    csv.write_csv(pa.table({name: [_guarded(row.get(name)) for row in rows] for name in names}), file)
    return file.getvalue()


def read(path: Path, columns: Layout) -> dict[str, list[Row]]:
    """Checks every row, since what the store takes in stays for good."""
    data = read_bytes(path)
    is_json = data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{")
    records: dict[str, list[Row]] = {record: [] for record in columns}
    for place, cells in _json_rows(data, path) if is_json else _csv_rows(data, path):
        if not isinstance(cells, dict) or str(cells.get("record")) not in columns:
            raise WorkbenchError(
                f"{path}, {place}: this is not an export of judgements. "
                "Other files of ratings or tags are imported with add-ratings or add-tags."
            )
        record = cells["record"]
        try:
            row = {name: _typed(name, cells.get(name), *kind) for name, kind in columns[record].items()}
            records[record].append(_checked(record, row))
        except WorkbenchError as error:
            raise WorkbenchError(f"{path}, {place}: {error}") from None
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise WorkbenchError(f"{path}, {place}: the {record} is malformed.") from None
    return records


def _written(value: Any) -> Any:
    return value.replace(tzinfo=UTC).isoformat() if isinstance(value, datetime) else value


def _guarded(value: Any) -> Any:
    """A spreadsheet runs no text that starts with an apostrophe. Reading takes exactly one off again."""
    return f"'{value}" if isinstance(value, str) and _GUARDED.match(value) else value


def _json_rows(data: bytes, path: Path) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(split_lines(decode(data, path)), 1):
        try:
            if line.strip():
                yield f"line {number}", json.loads(line)
        except (ValueError, RecursionError):
            raise WorkbenchError(f"{path}, line {number}: not valid JSON.") from None


def _csv_rows(data: bytes, path: Path) -> Iterator[tuple[str, Any]]:
    """Not by the usual reader, which would change the line ends within a text and so move its spans."""
    header = decode(data, path).partition("\n")[0]
    delimiter = max(",;\t", key=header.count)
    try:
        table = csv.read_csv(
            io.BytesIO(data),
            csv.ReadOptions(block_size=len(data) + 1, encoding=json.detect_encoding(data)),
            csv.ParseOptions(delimiter=delimiter, newlines_in_values=True),
            csv.ConvertOptions(
                column_types={name.strip('"'): pa.string() for name in header.split(delimiter)},
                null_values=[""],
                strings_can_be_null=True,
                quoted_strings_can_be_null=False,
            ),
        )
    except pa.ArrowException as error:
        raise WorkbenchError(f"{path} is not an export of judgements: {str(error)[:200]}") from None
    for number, row in enumerate(table.to_pylist(), 2):
        cells = {name: cell for name, cell in row.items() if isinstance(cell, str)}
        yield f"row {number}", {name: cell.removeprefix("'") for name, cell in cells.items()}


def _typed(name: str, value: Any, kind: str, is_optional: bool) -> Any:
    if value is None or (value == "" and kind != "VARCHAR"):
        if is_optional:
            return None
        # A spreadsheet saves an empty text as nothing.
        if name in ("text", "description"):
            return ""
        raise WorkbenchError(f"its {name} is missing.")
    try:
        if kind == "TIMESTAMP":
            moment = datetime.fromisoformat(value)
            return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
        if kind == "BOOLEAN":
            return {"true": True, "false": False}[str(value).lower()]
        if kind == "VARCHAR":
            return value.encode().decode()
        # Infinity and NaN have no ratio.
        whole = float(value).as_integer_ratio()[1] == 1
        return float(value) if kind == "DOUBLE" else {True: int(float(value))}[whole]
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError):
        raise WorkbenchError(f"its {name} cannot be {str(value)[:40]!r}.") from None


def _checked(record: str, row: Row) -> Row:
    if record == TYPE:
        return dict(taxonomies.checked([row])[0])
    if record == "campaign":
        _check_design(json.loads(row["design"]), json.loads(row["frame"]))
    if record == "screening":
        list(json.loads(row["answers"]))
    if "triples" not in row:
        return row
    for name, known in (("stage", (TRAINING, MAIN, SETTLED)), ("kind", _KINDS.get(record))):
        if known and row[name] not in known:
            raise unknown(name, row[name], known)
    triples = [(str(s), str(p), str(o)) for s, p, o in json.loads(row["triples"])]
    if record == "tag":
        span = None if row["start"] is None and row["end"] is None else (row["start"], row["end"])
        checked_target(row["text"], len(triples), row["fact"], span)
        checked_remarks(row["severity"], row["note"])
        if row["kind"] == "error":
            taxonomies.checked([row["type"]])
    if row.get("probability") is not None and not 0 < row["probability"] <= 1:
        raise WorkbenchError("a probability is above 0, and at most 1.")
    return row | people.judged(row["system"], row["input_id"], triples, row["text"])


def _check_design(design: Row, frame: Any) -> None:
    if design["types"] != []:
        taxonomies.checked(design["types"])
    if design["sample"]:
        describe(design["sample"])
        again = [checked_criteria(design["criteria"]), checked_questions(design["screening"]), list(frame)]
        if (
            again != [design["criteria"], design["screening"], frame]
            or {"blind", "instructions"} - design.keys()
        ):
            raise ValueError(design)
