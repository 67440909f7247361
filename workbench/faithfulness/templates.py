"""Users' templates: one sentence for each predicate, with `<s>` and `<o>` for its subject and object."""

import csv
import io
import json
import re
from collections.abc import Mapping
from pathlib import Path

from workbench.errors import WorkbenchError

# The long names are those of the published method's template files.
_SLOT = re.compile(r"<(s|o|subject|object)>", re.IGNORECASE)


def check_template(template: str) -> None:
    """Raise a `WorkbenchError` unless the template can state a fact."""
    if not isinstance(template, str):
        raise WorkbenchError(f"A template is one sentence, such as '<s> plays <o>.', not {template!r}.")
    if unknown := re.search(r"<\s*\w+\s*>", _SLOT.sub("", template)):
        raise WorkbenchError(f"The template {template!r} has {unknown[0]}; only <s> and <o> are filled in.")
    missing = {"s", "o"} - {slot[0].lower() for slot in _SLOT.findall(template)}
    if missing:
        names = " and ".join(f"<{slot}>" for slot in sorted(missing, reverse=True))
        raise WorkbenchError(f"The template {template!r} lacks {names}. An example: '<s> plays <o>.'")


def fill(template: str, subject: str, object_: str) -> str:
    sentence = _SLOT.sub(lambda slot: subject if slot[1][0] in "sS" else object_, template.strip())
    sentence = re.sub(r"(?<!\.)\.\.$", ".", sentence)
    return sentence if sentence.endswith((".", "!", "?", "。")) else f"{sentence}."


def checked(templates: Mapping[str, str] | None) -> dict[str, str]:
    for template in (templates or {}).values():
        check_template(template)
    return dict(templates or {})


def read_templates(path: str | Path) -> dict[str, str]:
    """Predicate -> template, from a JSON object or a two-column TSV or CSV file."""
    path = Path(path)
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise WorkbenchError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise WorkbenchError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    rows = _json_rows(text, path) if path.suffix.lower() == ".json" else _table_rows(text, path)
    templates: dict[str, str] = {}
    for place, predicate, template in rows:
        try:
            check_template(template)
        except WorkbenchError as error:
            raise WorkbenchError(f"{path}, {place}: {error}") from None
        if templates.setdefault(predicate.strip(), template.strip()) != template.strip():
            raise WorkbenchError(f"{path}, {place}: {predicate!r} already has another template.")
    if not templates:
        raise WorkbenchError(f"{path} holds no templates.")
    return templates


def _json_rows(text: str, path: Path) -> list[tuple[str, str, str]]:
    try:
        # Pairs, not a dict, so that a repeated predicate is noticed.
        pairs = json.loads(text, object_pairs_hook=tuple)
    except json.JSONDecodeError as error:
        raise WorkbenchError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}).") from error
    except (RecursionError, ValueError):
        raise WorkbenchError(f"{path} is nested too deep, or holds too long a number.") from None
    if not isinstance(pairs, tuple):
        raise WorkbenchError(f'{path} must hold one JSON object, such as {{"genre": "<s> plays <o>."}}.')
    return [(f"predicate {predicate!r}", predicate, template) for predicate, template in pairs]


def _table_rows(text: str, path: Path) -> list[tuple[str, str, str]]:
    # A predicate holds no separator, so the first one found is the file's.
    separator = re.search(r"\t", text) or re.search(r"[,;]", text)
    reader = csv.reader(io.StringIO(text), delimiter=separator[0] if separator else "\t")
    rows: list[tuple[str, str, str]] = []
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if not cells or (not rows and cells[-1].lower() in ("template", "templates")):
                continue
            if len(cells) != 2 or not cells[0]:
                raise WorkbenchError(
                    f"{path}, line {reader.line_num}: expected two columns, a predicate and its template. "
                    "Put a template that holds the separator in double quotes."
                )
            rows.append((f"line {reader.line_num}", cells[0], cells[1]))
    except csv.Error as error:
        raise WorkbenchError(f"{path}, line {reader.line_num}: {error}.") from error
    return rows
