"""Error tags from other tools: one row for each tag, or one for each output with a list of its spans."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from workbench.errors import WorkbenchError
from workbench.readers.keys import locate_rows
from workbench.readers.ratings import ANONYMOUS
from workbench.readers.rows import read_labels
from workbench.readers.table import Table, name_key
from workbench.readers.values import as_label, as_list, as_text, brief, is_blank
from workbench.records import Input
from workbench.store.people import Row

_USUAL = {
    "annotator": "annotator annotator_id rater worker worker_id",
    "spans": "spans tags errors annotations",
    "type": "type error_type error label",
    "start": "start begin",
    "end": "end stop",
    "fact": "fact",
    "severity": "severity",
    "note": "note comment reason",
    "quote": "quote span span_text",
}


@dataclass(frozen=True)
class Review:
    """Someone's finished reading of an output. With no tags, they found no error."""

    system: str
    position: int
    annotator: str
    # What they read, where the source holds it.
    text: str | None
    # type, fact, start, end, quote, severity and note.
    tags: list[Row]
    # Where in the source it is.
    place: str


def read_reviews(table: Table, inputs: Sequence[Input], system: str | None) -> list[Review]:
    if table.columns.keys() >= {"record", "change"}:
        raise WorkbenchError(f"{table.source} is an export of judgements. Import it with import-judgements.")
    if "input_id" in table.columns:
        # An `id` beside it is the tag's own.
        table = replace(table, named={"id": ["input_id"], **table.named})
    listed, typed = (_usual(table.columns, role) for role in ("spans", "type"))
    if not listed and not typed:
        raise WorkbenchError(f"{table.source} has no column `type` or `spans`. {table.list_columns()}")
    named, people = table.find("system"), _usual(table.columns, "annotator")
    if not (system or named):
        raise table.lacks("systems", "system")
    systems = [system] * len(table) if system else read_labels(table, str(named))
    annotators = read_labels(table, people) if people else [ANONYMOUS] * len(table)
    positions = locate_rows(table, inputs, [repr(pair) for pair in zip(systems, annotators, strict=True)])
    if positions is None:
        raise table.lacks("inputs' ids", "id")
    output = table.find("output") or table.find("text")
    texts = table.read(output, as_text) if output else [None] * len(table)
    reviews = []
    for row, whose in enumerate(zip(systems, positions, annotators, texts, strict=True)):
        cells = {name: values[row] for name, values in table.columns.items()}
        try:
            if listed:
                tags = [_tag(span, "text") for span in _spans(cells[listed])]
            else:
                tags = [] if is_blank(cells[str(typed)]) else [_tag(cells)]
        except WorkbenchError as error:
            raise table.error(row, error) from None
        reviews.append(Review(*whose, tags, f"{table.source}, {table.place(row)}"))
    return reviews


def _usual(names: Mapping[str, Any], role: str) -> str | None:
    found = {name_key(name): name for name in names}
    return next((found[key] for key in map(name_key, _USUAL[role].split()) if key in found), None)


def _spans(cell: Any) -> Sequence[Mapping[str, Any]]:
    spans = [] if is_blank(cell) else as_list(cell)
    if not isinstance(spans, list | tuple) or not all(isinstance(span, Mapping) for span in spans):
        raise WorkbenchError(f"expected a list of records of type, start and end, but found {brief(cell)}")
    return spans


def _tag(cells: Mapping[str, Any], quoted_in: str | None = None) -> Row:
    given = {role: cells[name] for role in _USUAL if (name := _usual(cells, role))}
    tag: Row = {role: _offset(role, given.get(role)) for role in ("fact", "start", "end")}
    tag["quote"] = as_text(given.get("quote", cells.get(quoted_in or ""))) or None
    if tag["end"] is None and tag["start"] is not None and tag["quote"]:
        tag["end"] = tag["start"] + len(tag["quote"])
    if not (name := as_label(given.get("type"))):
        raise WorkbenchError("a span has no type")
    severity = as_label(given.get("severity")).lower() or None
    return tag | {"type": name, "severity": severity, "note": as_text(given.get("note"))}


def _offset(role: str, cell: Any) -> int | None:
    number = as_label(cell).removesuffix(".0")
    if number and not (number.isdecimal() and len(number) < 10):
        raise WorkbenchError(f"the {role} is a whole number from 0, not {brief(cell)}")
    return int(number) if number else None
