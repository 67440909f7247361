"""People's ratings: wide or tidy tables, rankings within comparisons, preferences, and WebNLG 2020's JSON."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError, unknown
from workbench.readers.files import as_path, decode, read_bytes, visible_files
from workbench.readers.keys import locate_ids, locate_rows
from workbench.readers.numerals import holds_numbers, is_missing, number_reader
from workbench.readers.rows import read_labels
from workbench.readers.sources import read_table
from workbench.readers.table import Table, name_key
from workbench.readers.values import as_label, as_output, brief, is_blank
from workbench.records import Input

ANONYMOUS = "unknown"
_USUAL = {
    "annotator": "annotator annotator_id rater rater_id worker worker_id judge evaluator participant",
    "comparison": "comparison comparison_id",
    "row": "input_row",
    "criterion": "criterion criteria question dimension aspect",
    "value": "value rating score",
    "system_a": "system_a model_a system_1",
    "system_b": "system_b model_b system_2",
    "winner": "winner preference preferred choice",
}
_REMARKS = {"comment", "comments", "note", "notes", "time", "timestamp", "date", "dataset", "split"}
_YES_NO = {"yes": 1.0, "y": 1.0, "true": 1.0, "no": 0.0, "n": 0.0, "false": 0.0}
_SHARES = {"a": 1.0, "model_a": 1.0, "b": 0.0, "model_b": 0.0, "tie": 0.5, "equal": 0.5, "same": 0.5}
_MOST_LABELS = 6


@dataclass(frozen=True)
class Rating:
    system: str
    position: int
    annotator: str
    criterion: str
    kind: str
    value: float
    comparison: str | None = None
    # The text that was rated, where the source holds it.
    text: str | None = None


def read_ratings(
    source: Any,
    inputs: Sequence[Input],
    *,
    criteria: Sequence[str] = (),
    columns: Mapping[str, str | None] | None = None,
    system: str | None = None,
) -> list[Rating]:
    own = {role: name for role, name in (columns or {}).items() if role in _USUAL}
    path = as_path(source)
    if path and path.is_dir():
        files = sorted(file for file in visible_files(path) if file.suffix.lower() in (".json", ".csv"))
        if not files:
            raise WorkbenchError(f"{path} holds no .json or .csv file of ratings.")
        return [r for file in files for r in read_ratings(file, inputs, criteria=criteria, columns=columns)]
    if path and (nested := _webnlg_records(path)):
        # The challenge publishes `<system>/primary.json`.
        system = system or (path.parent.name if path.stem == "primary" else path.stem)
        table = replace(read_table(nested), source=str(path))
    else:
        table = read_table(source, {role: name for role, name in (columns or {}).items() if role not in own})
    ratings = list(_Sheet(table, own, inputs, system).ratings(criteria))
    if not ratings:
        raise WorkbenchError(f"{table.source} holds no ratings. {table.list_columns()}")
    return ratings


def _find_column(table: Table, role: str, by_hand: Mapping[str, str | None]) -> str | None:
    if role in by_hand:
        return table.require(name) if (name := by_hand[role]) else None
    names = {name_key(name): name for name in table.columns}
    return next((names[key] for key in map(name_key, _USUAL[role].split()) if key in names), None)


def _webnlg_records(path: Path) -> list[dict[str, Any]]:
    """The rows of a file that maps inputs to annotators to criteria, or none for any other file."""
    if path.suffix.lower() != ".json":
        return []
    try:
        return [
            {"input_id": input_id, "annotator": annotator, **values}
            for input_id, annotators in json.loads(decode(read_bytes(path), path)).items()
            for annotator, values in annotators.items()
        ]
    except (ValueError, AttributeError, TypeError, RecursionError):
        return []


class _Sheet:
    def __init__(
        self, table: Table, by_hand: Mapping[str, str | None], inputs: Sequence[Input], system: str | None
    ) -> None:
        self.table, self.inputs = table, inputs
        self.roles = {role: _find_column(table, role, by_hand) for role in _USUAL}
        self.is_pairwise = all(self.roles[role] for role in ("system_a", "system_b", "winner"))
        self.roles |= {role: table.find(role) for role in ("id", "triples", "system", "references")}
        self.roles["output"] = table.find("output") or table.find("text")
        if not (system or self.roles["system"] or self.is_pairwise):
            raise table.lacks("systems", "system")
        self.systems = [system] * len(table) if system else self._labels("system", "")
        self.positions = self._positions()
        self.annotators = self._labels("annotator", ANONYMOUS)

    def ratings(self, wanted: Sequence[str]) -> Iterator[Rating]:
        if self.is_pairwise:
            yield from self._preferences()
            return
        table, output = self.table, self.roles["output"]
        # Only some of an exported table's ratings belong to a comparison.
        labels = table.read(column, as_label) if (column := self.roles["comparison"]) else [""] * len(table)
        comparisons = [label or None for label in labels]
        texts = table.read(output, as_output) if output else [None] * len(table)
        for row, criterion, kind, value in self._cells(wanted):
            is_relative = kind == "number" and comparisons[row] is not None
            place = (self.systems[row], self.positions[row], self.annotators[row])
            yield Rating(
                *place, criterion, "relative" if is_relative else kind, value, comparisons[row], texts[row]
            )

    def _labels(self, role: str, default: Any) -> list[Any]:
        column = self.roles[role]
        return read_labels(self.table, column) if column else [default] * len(self.table)

    def _positions(self) -> list[int]:
        table, count = self.table, len(self.inputs)
        if column := self.roles["id"]:
            return locate_ids(table, column, self.inputs)
        if self.roles["row"]:
            numbers = self._labels("row", None)
            places = {str(position + 1): position for position in range(count)}
            for row, number in enumerate(numbers):
                if number not in places:
                    raise table.error(
                        row, f"the dataset has no input number {brief(number)} (1 to {count:,})"
                    )
            return [places[number] for number in numbers]
        raters = zip(self.systems, self._labels("annotator", ""), self._labels("criterion", ""), strict=True)
        positions = locate_rows(table, self.inputs, [repr(rater) for rater in raters])
        if positions is None:
            raise table.lacks("inputs' ids", "id")
        return positions

    def _cells(self, wanted: Sequence[str]) -> Iterator[tuple[int, str, str, float]]:
        table = self.table
        if self.roles["criterion"] and (column := self.roles["value"]):
            names = self._labels("criterion", None)
            rows_of: dict[str, list[int]] = {}
            for row, name in enumerate(names):
                rows_of.setdefault(name, []).append(row)
            for name in wanted or rows_of:
                if name not in rows_of:
                    raise unknown("criterion in the table called", name, rows_of)
                yield from self._column(column, name, rows_of[name])
            return
        keys = {name for role, name in self.roles.items() if role not in ("value", "winner")}
        fields = {name_key(name) for name in self.inputs[0].fields} | {"size", "shape"} | _REMARKS
        usual = [name for name in table.columns if name not in keys and name_key(name) not in fields]
        for column in [table.require(name) for name in wanted] or filter(self._holds_ratings, usual):
            yield from self._column(column, column, range(len(table)))

    def _holds_ratings(self, column: str) -> bool:
        values = self.table.columns[column]
        if holds_numbers(values):
            return True
        labels = [str(value).strip().casefold() for value in values if not is_blank(value)]
        answers = {label for label in labels if not is_missing(label)}
        # Few labels, each used again and again: not people's remarks.
        return answers <= _YES_NO.keys() or 1 < len(set(labels)) <= min(_MOST_LABELS, len(labels) / 5)

    def _column(self, column: str, name: str, rows: Sequence[int]) -> Iterator[tuple[int, str, str, float]]:
        cells = {row: self.table.columns[column][row] for row in rows}
        words = {row: str(cell).strip().casefold() for row, cell in cells.items() if not is_blank(cell)}
        answers = {row: word for row, word in words.items() if not is_missing(word)}
        if set(answers.values()) <= _YES_NO.keys():
            yield from ((row, name, "yes-no", _YES_NO[word]) for row, word in answers.items())
        elif holds_numbers(list(cells.values())):
            as_number = number_reader(list(cells.values()))
            for row, cell in cells.items():
                try:
                    value = as_number(cell)
                except WorkbenchError as error:
                    raise self.table.error(row, f"{name}: {error}") from None
                if value is not None:
                    yield row, name, "number", value
        else:
            # `added+missing` is both labels.
            parts = {row: word.split("+") for row, word in words.items()}
            for label in sorted({label for each in parts.values() for label in each}):
                yield from (
                    (row, f"{name}-{label}", "label", float(label in each)) for row, each in parts.items()
                )

    def _preferences(self) -> Iterator[Rating]:
        """Each is a comparison of two: 1 for the winner and 0 for the loser, or a half each."""
        pairs = zip(self._labels("system_a", None), self._labels("system_b", None), strict=True)
        winners = self.table.read(self.roles["winner"] or "", as_label)
        criteria = self._labels("criterion", "preference")
        seen: dict[object, int] = {}
        for row, (a, b) in enumerate(pairs):
            share = {a: 1.0, b: 0.0}.get(winners[row], _SHARES.get(winners[row].casefold()))
            if not winners[row]:
                continue
            if share is None or a == b:
                raise self.table.error(
                    row, f"the winner of {a} and {b} is a, b, tie or a name, not {brief(winners[row])}"
                )
            key = (a, b, self.positions[row], self.annotators[row], criteria[row])
            seen[key] = seen.get(key, 0) + 1
            for system, value in ((a, share), (b, 1 - share)):
                place = (system, self.positions[row], self.annotators[row])
                yield Rating(*place, criteria[row], "relative", value, f"{a} / {b} / {seen[key]}")
