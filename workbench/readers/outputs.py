"""Any supported source -> systems' outputs, aligned with the inputs."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

from workbench.errors import WorkbenchError
from workbench.readers.files import without_surplus_blanks
from workbench.readers.keys import locate_ids, locate_rows
from workbench.readers.rows import read_labels
from workbench.readers.sources import read_table
from workbench.readers.table import Columns, Table
from workbench.readers.values import as_output, brief, is_blank
from workbench.records import Input

Texts = list[str | None]


class CountError(WorkbenchError):
    """Outputs that are paired by their order are more or fewer than the inputs."""


def read_outputs(source: Any, inputs: Sequence[Input], *, columns: Columns | None = None) -> Texts:
    """One system's outputs. None is no output; "" is an empty one."""
    systems = read_systems(source, inputs, columns=columns)
    if len(systems) > 1:
        raise WorkbenchError(f"The table holds several systems: {', '.join(map(str, systems))}.")
    return next(iter(systems.values()))


def read_systems(source: Any, inputs: Sequence[Input], *, columns: Columns | None = None) -> dict[str, Texts]:
    """Outputs by the name that the source gives their system, which is "" where it gives none."""
    table = read_table(source, columns)
    found = _output_columns(table)
    system_column = table.find("system") if len(found) == 1 else None
    names = read_labels(table, system_column) if system_column else None
    positions = locate_rows(table, inputs, names)
    systems = {}
    for column in found:
        texts = table.read(column, as_output)
        rows_of: dict[str, list[int]] = {}
        for row in range(len(table)):
            rows_of.setdefault(names[row] if names else column if len(found) > 1 else "", []).append(row)
        for name, rows in rows_of.items():
            if positions is None:
                systems[name] = _in_order(table, [texts[row] for row in rows], inputs, name)
            else:
                systems[name] = place(table, rows, positions, texts, inputs, "output")
            if all(text is None for text in systems[name]):
                raise WorkbenchError(f"{table.source} holds no outputs{f' of {name}' if name else ''}.")
    return systems


def read_texts(source: Any, *, columns: Columns | None = None) -> Texts:
    """One system's outputs in the source's own order, however many there are."""
    table = read_table(source, columns)
    column, *others = _output_columns(table)
    system = table.find("system")
    if others or (system and len(set(read_labels(table, system))) > 1):
        raise WorkbenchError(f"{table.source} holds several systems.")
    return table.read(column, as_output)


def read_id_list(source: Any, inputs: Sequence[Input]) -> list[int]:
    """The position among the inputs of each id in a list, which says whose output each line of a file is."""
    table = read_table(source)
    column = "text" if table.bare else table.find("id")
    if not column:
        raise table.lacks("ids", "id")
    ids = table.columns[column]
    while ids and is_blank(ids[-1]):
        ids.pop()
    positions = locate_ids(table, column, inputs)
    first_rows: dict[int, int] = {}
    for row, position in enumerate(positions):
        if (first := first_rows.setdefault(position, row)) != row:
            raise table.error(row, f"the id {brief(inputs[position].id)} is already on {table.place(first)}")
    return positions


def place(
    table: Table,
    rows: Sequence[int],
    positions: Sequence[int],
    values: Sequence[Any],
    inputs: Sequence[Input],
    what: str,
) -> list[Any]:
    """The rows' values in the inputs' order, with None for an input that has no row."""
    placed: list[Any] = [None] * len(inputs)
    for row in rows:
        position, value = positions[row], values[row]
        if placed[position] is None:
            placed[position] = value
        elif value is not None and value != placed[position]:
            first = next(other for other in rows if positions[other] == position)
            raise table.error(
                row,
                f"the input {brief(inputs[position].id)} already has a different {what}, on {table.place(first)}",
            )
    return placed


def _output_columns(table: Table) -> list[str]:
    if not len(table):
        raise WorkbenchError(f"{table.source} holds no outputs.")
    if table.bare:
        return ["text"]
    found = table.find_all("output") or table.find_all("text")
    if not found:
        keys = [table.find(role) for role in ("id", "triples", "system")]
        others = [name for name in table.columns if name not in keys]
        is_frame = not table.from_text and table.unit == "row"
        # A lone column with an unknown name may be a file's first output, taken for a header.
        if len(others) != 1 or not (any(keys) or is_frame) or table.find("references"):
            raise table.lacks("outputs", "output")
        found = others
    return found


def _in_order(table: Table, texts: Texts, inputs: Sequence[Input], system: str) -> Texts:
    count = len(inputs)
    if len(texts) < count <= len(texts) + len(table.empty_rows) and not system:
        # With no key beside it, an empty output looks like an empty row.
        for before in reversed(table.empty_rows):
            texts.insert(before, "")
    if table.from_text or table.empty_rows:
        texts = without_surplus_blanks(texts, count)
    if len(texts) == count:
        return texts
    # E2E's file has a row for each reference, and systems are often run on every row.
    ends = list(accumulate(len(item.references) for item in inputs))
    if len(by_reference := without_surplus_blanks(texts, ends[-1])) == ends[-1]:
        groups = [set(by_reference[start:end]) for start, end in pairwise([0, *ends])]
        if all(len(group) == 1 for group in groups):
            return [group.pop() for group in groups]
    from workbench.alignment import describe_gaps, find_gaps, index_of

    index = index_of(inputs)
    counted = f"{len(texts)} {table.unit}{'s' * (len(texts) != 1)}{f' of {system}' if system else ''}"
    message = f"{table.source} has {counted}, but the dataset has {count} inputs."
    if len(texts) == ends[-1] > count:
        raise CountError(
            f"{message} That is one for each reference, but an input's are not all the same. Keep one."
        )
    raise CountError(f"{message} {describe_gaps(find_gaps(index, texts), index)}".strip())
