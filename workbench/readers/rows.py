"""A table's rows -> inputs. One input may take several rows: one a reference, a system or a triple."""

from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.readers.entries import Entry
from workbench.readers.numerals import as_field_values
from workbench.readers.references import Reference, parse_references
from workbench.readers.table import NUMBERED_REFERENCE, Table, by_hand, name_key
from workbench.readers.triples import holds_facts, parse_facts, parse_triple
from workbench.readers.values import as_label, as_list, as_output, brief
from workbench.records import Triple


def read_rows(table: Table, notes: list[str]) -> list[Entry]:
    """Adds to `notes` what the user may miss."""
    return _Rows(table).entries(notes) if len(table) else []


def read_labels(table: Table, column: str) -> list[str]:
    labels = table.read(column, as_label)
    if "" in labels:
        raise table.error(labels.index(""), f"the {column!r} is missing")
    return labels


def read_repeating(table: Table, column: str, convert: Any) -> list[Any]:
    """Convert a column in which a long table repeats each value for every system."""
    known: dict[str | int, Any] = {}

    def convert_once(value: Any) -> Any:
        key = value if isinstance(value, str) else id(value)  # a `Pool` made equal lists one object
        if key not in known:
            known[key] = convert(value)
        return known[key]

    return table.read(column, convert_once)


class _Rows:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.used: set[str | None] = set()
        id_column = table.find("id")
        self.used.add(id_column)
        self.ids = read_labels(table, id_column) if id_column else None
        self.systems, self.outputs = self._read_outputs()
        self.one_reference_a_row = False
        self.references = self._read_references()
        self.one_triple_a_row = False
        self.triples = self._read_triples()
        if not self.triples and not self.references:
            raise table.lacks("triples or of references", "triples")

    def _read_outputs(self) -> tuple[list[str] | None, dict[str, list[str | None]]]:
        table = self.table
        system, columns = table.find("system"), table.find_all("output")
        if system and not columns and "output" not in table.named:
            columns = table.find_all("text")
        self.used.update(columns)
        outputs = {column: table.read(column, as_output) for column in columns}
        if len(columns) != 1:
            return None, outputs
        if system:
            self.used.add(system)
            return read_labels(table, system), outputs
        is_file = table.source not in ("The table", "The list", "The dictionary")
        name = Path(table.source).stem if is_file and "output" not in table.named else columns[0]
        return None, {name: outputs[columns[0]]}

    def _read_references(self) -> list[list[Reference]]:
        table = self.table
        columns, spare = table.find_all("references"), None
        if "references" not in table.named:
            columns += [name for name in table.columns if NUMBERED_REFERENCE.fullmatch(name_key(name))]
            columns = columns or [name for name in table.find_all("text") if name not in self.used]
            # GEM repeats one reference as `target`, and leaves `references` empty in training data.
            if "gem_id" in table.columns and "target" in table.columns:
                spare = "target"
        self.used.update([*columns, spare])
        if not columns:
            return []
        groups = read_repeating(table, columns[0], parse_references)
        for column in columns[1:]:
            groups = [
                a + b for a, b in zip(groups, read_repeating(table, column, parse_references), strict=True)
            ]
        if spare:
            groups = [a or b for a, b in zip(groups, table.read(spare, parse_references), strict=True)]
        first = next(filter(None, table.columns[columns[0]]), None)
        self.one_reference_a_row = len(columns) == 1 and isinstance(as_list(first), str)
        return groups

    def _read_triples(self) -> list[tuple[Triple, ...]]:
        table = self.table
        column = table.find("triples")
        parts = [table.find(role) for role in ("subject", "predicate", "object")]
        if not column and all(parts):
            self.used.update(parts)
            self.one_triple_a_row = True
            triples = []
            for row, cells in enumerate(zip(*(table.columns[part] for part in parts if part), strict=True)):
                try:
                    triples.append((parse_triple(cells),))
                except WorkbenchError as error:
                    raise table.error(row, error) from None
            return list(triples)
        if not column and "triples" not in table.named:
            unused = (name for name in table.columns if name not in self.used)
            column = next((name for name in unused if holds_facts(table.columns[name])), None)
        if not column:
            return []
        self.used.add(column)
        try:
            return read_repeating(table, column, parse_facts)
        except WorkbenchError as error:
            if name_key(column) not in ("input", "inputs", "in") or holds_facts(table.columns[column]):
                raise
            raise WorkbenchError(
                f"{error} To import without facts, use {by_hand('triples', None)}."
            ) from None

    def entries(self, notes: list[str]) -> list[Entry]:
        groups: dict[Hashable, list[int]] = {}
        for row, key in enumerate(self.ids or self._keys()):
            groups.setdefault(key, []).append(row)
        if not self.outputs and "output" not in self.table.named and (system := self.table.find("system")):
            names = self.table.read(system, as_label)
            if any(names[row] != names[rows[0]] for rows in groups.values() for row in rows):
                raise self.table.lacks("outputs", "output")
        entries = [self._entry(rows) for rows in groups.values()]
        for name in self.table.columns:
            if name not in self.used:
                notes += self._add_field(name, list(groups.values()), entries)
        return entries

    def _add_field(self, name: str, groups: list[list[int]], entries: list[Entry]) -> list[str]:
        table = self.table
        table.read(name, lambda value: isinstance(value, str) and as_label(value))
        values = as_field_values(table.columns[name], from_text=table.from_text)
        found = [{values[row] for row in rows} - {None} for rows in groups]
        # A column that varies within inputs describes their rows, not the inputs.
        varying = [rows for rows, distinct in zip(groups, found, strict=True) if len(distinct) > 1]
        if not varying:
            for entry, distinct in zip(entries, found, strict=True):
                entry.fields.update((name, value) for value in distinct if value is not None)
        elif len(varying) <= sum(len(rows) > 1 for rows in groups) / 4:
            first, second = list(dict.fromkeys(values[row] for row in varying[0] if values[row] is not None))[
                :2
            ]
            return [
                f"The column {name!r} is not a field to slice by, since the input on {table.place(varying[0][0])} "
                f"has both {brief(first)} and {brief(second)}."
            ]
        return []

    def _keys(self) -> Iterator[Hashable]:
        """With no ids, rows are one input if they have the same facts and each adds a reference or a system."""
        by_reference = self.one_reference_a_row and bool(self.triples)
        if not self.systems and not by_reference:
            yield from range(len(self.table))
            return
        # Test sets hold some inputs twice. A system's second output for the same facts goes to the second.
        latest: dict[Hashable, tuple[int, list[str | None]]] = {}
        for row in range(len(self.table)):
            content = self.triples[row] if self.triples else tuple(self.references[row])
            texts = [column[row] for column in self.outputs.values()]
            key = (content, self.systems[row] if self.systems else None)
            copy, earlier = latest.get(key, (-1, None))
            copy += not (by_reference and earlier == texts)
            latest[key] = copy, texts
            yield content, copy

    def _entry(self, rows: list[int]) -> Entry:
        table, first = self.table, rows[0]
        entry = Entry(self.ids[first] if self.ids else "", self.triples[first] if self.triples else ())
        may_repeat = self.systems or self.one_triple_a_row or (self.one_reference_a_row and self.triples)
        if self.one_triple_a_row:
            entry.triples = tuple(dict.fromkeys(self.triples[row][0] for row in rows))
        seen: set[Reference] = set()
        for row in rows:
            differs = self.triples and not self.one_triple_a_row and self.triples[row] != entry.triples
            if differs or (row != first and not may_repeat):
                raise table.error(
                    row,
                    f"the id {brief(entry.id)} is already that of the input on {table.place(first)}. "
                    f"To number the inputs instead, use {by_hand('id', None)}",
                )
            if self.references:
                found = self.references[row]
                repeated = row != first and (self.systems or self.one_triple_a_row)
                entry.references += [r for r in found if r not in seen] if repeated else found
                seen.update(found)
            for name, column in self.outputs.items():
                system, text = self.systems[row] if self.systems else name, column[row]
                if text is not None and entry.outputs.setdefault(system, text) != text:
                    raise table.error(
                        row, f"{system} has a second, different output for the id {brief(entry.id)}"
                    )
        return entry
