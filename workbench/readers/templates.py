"""Users' templates, by predicate: a JSON object, a table, or two columns with no header."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.readers.documents import parse_json
from workbench.readers.files import Lines, read_bytes
from workbench.readers.grids import csv_rows
from workbench.readers.sources import read_table
from workbench.readers.values import as_label

# Where it stands, the predicate, and the template.
Row = tuple[str, Any, Any]


def read_templates(path: Path, check: Callable[[str], None]) -> dict[str, str]:
    """`check` raises a `WorkbenchError` for a faulty template, which is then named with its place."""
    templates: dict[str, str] = {}
    for place, predicate, template in _rows(path):
        try:
            check(template)
            if not (name := as_label(predicate)):
                raise WorkbenchError("The predicate is missing.")
            if templates.setdefault(name, template.strip()) != template.strip():
                raise WorkbenchError(f"{name!r} already has another template.")
        except WorkbenchError as error:
            raise WorkbenchError(f"{path}, {place}: {error}") from None
    if not templates:
        raise WorkbenchError(f"{path} holds no templates.")
    return templates


def _rows(path: Path) -> list[Row]:
    lines, suffix = Lines(read_bytes(path), path), path.suffix.lower()
    if suffix == ".json":
        document = parse_json("\n".join(lines), path, 1)
        if not isinstance(document, dict):
            raise WorkbenchError(f'{path} must hold one JSON object, such as {{"genre": "<s> plays <o>."}}.')
        return [(f"predicate {name!r}", name, template) for name, template in document.items()]
    if suffix != ".xlsx" and "<" in (first := next(lines.filled(), (0, ""))[1]):
        return _rows_without_header(lines, first)
    table = read_table(path, {"output": "template"})
    template, predicate = table.find("output"), table.find("predicate")
    if not template or not predicate:
        raise WorkbenchError(f"{path} has no column 'predicate'. {table.list_columns()}")
    places = map(table.place, range(len(table)))
    return list(zip(places, table.columns[predicate], table.columns[template], strict=True))


def _rows_without_header(lines: Lines, first: str) -> list[Row]:
    # A predicate holds no separator, so the first one found is the file's.
    separator = re.search(r"\t", first) or re.search(r"[,;]", first)
    rows = []
    for number, cells in csv_rows(lines, 0, separator[0] if separator else "\t"):
        filled = [cell for cell in cells if cell.strip()]
        if len(filled) == 2:
            rows.append((f"line {number}", filled[0], filled[1]))
        elif filled:
            raise WorkbenchError(
                f"{lines.path}, line {number}: expected two columns, a predicate and its template. "
                "Put a template that holds the separator in double quotes."
            )
    return rows
