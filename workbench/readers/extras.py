"""Values that were worked out elsewhere: fields of inputs, and scores of outputs."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from workbench.errors import WorkbenchError
from workbench.readers.keys import locate_rows
from workbench.readers.numerals import as_field_values, holds_numbers, number_reader
from workbench.readers.outputs import Texts, place
from workbench.readers.rows import read_labels
from workbench.readers.sources import read_table
from workbench.readers.table import Columns, Table
from workbench.readers.values import as_output, brief
from workbench.records import Input, Scalar


def read_fields(
    source: Any, inputs: Sequence[Input], *, columns: Columns | None = None
) -> dict[str, list[Scalar | None]]:
    """Values in the inputs' order, by field. A lone list or mapping of values is called ""."""
    table = read_table(source, columns)
    positions = locate_rows(table, inputs)
    fields = {}
    for name in _value_columns(table, ("id", "triples")):
        values = as_field_values(table.columns[name], from_text=table.from_text)
        if any(value is not None for value in values):
            fields[name] = _aligned(table, range(len(table)), positions, values, inputs, name)
    if not fields:
        raise WorkbenchError(f"{table.source} holds no values to slice by.")
    return {"": fields["text"]} if list(fields) == ["text"] else fields


def read_scores(
    source: Any,
    inputs: Sequence[Input],
    *,
    columns: Columns | None = None,
    outputs_of: Callable[[str], Texts | None] = lambda system: None,
) -> dict[str, dict[str, list[float | None]]]:
    """Scores in the inputs' order, by metric and system. Either is called "" where the source names none.

    Where the source holds the scored texts too, they must be those that `outputs_of` gives for their system.
    """
    table = read_table(source, columns)
    system_column = table.find("system")
    systems = read_labels(table, system_column) if system_column else [""] * len(table)
    names = _value_columns(table, ("id", "triples", "system", "output", "references"))
    # Tidy tables name the metric in a column.
    tidy = {name.casefold(): name for name in names}
    metrics = read_labels(table, tidy["metric"]) if tidy.keys() >= {"metric", "score"} else None
    positions = locate_rows(table, inputs, systems)
    column = table.find("output") or table.find("text")
    if column and names != [column] and not holds_numbers(table.columns[column]):
        _check_texts(table, column, systems, positions, outputs_of)
    scores: dict[str, dict[str, list[float | None]]] = {}
    for name in [tidy["score"]] if metrics else names:
        if len(names) > 1 and not holds_numbers(table.columns[name]):
            continue
        values = table.read(name, number_reader(table.columns[name]))
        rows_of: dict[tuple[str, str], list[int]] = {}
        for row, system in enumerate(systems):
            rows_of.setdefault(
                (metrics[row] if metrics else "" if name == "text" else name, system), []
            ).append(row)
        for (metric, system), rows in rows_of.items():
            scores.setdefault(metric, {})[system] = _aligned(table, rows, positions, values, inputs, "score")
    if not scores:
        raise WorkbenchError(f"{table.source} has no column of numbers. {table.list_columns()}")
    return scores


def _check_texts(
    table: Table,
    column: str,
    systems: Sequence[str],
    positions: list[int] | None,
    outputs_of: Callable[[str], Texts | None],
) -> None:
    outputs = {system: outputs_of(system) for system in set(systems)}
    turns = {system: count() for system in outputs}
    for row, (system, scored) in enumerate(zip(systems, table.read(column, as_output), strict=True)):
        position, stored = next(turns[system]) if positions is None else positions[row], outputs[system] or []
        text = stored[position] if position < len(stored) else None
        if text is not None and (scored or "").split() != text.split():
            raise table.error(
                row,
                f"the scored text {brief(scored)} is not the system's output, {brief(text)}. To import the "
                "scores all the same, leave out the column of texts",
            )


def _value_columns(table: Table, key_roles: Sequence[str]) -> list[str]:
    keys = {table.find(role) for role in key_roles}
    return [name for name in table.columns if name not in keys]


def _aligned(
    table: Table,
    rows: Sequence[int],
    positions: list[int] | None,
    values: Sequence[Any],
    inputs: Sequence[Input],
    what: str,
) -> list[Any]:
    if positions is not None:
        return place(table, rows, positions, values, inputs, what)
    in_order = [values[row] for row in rows]
    if all(value is None for value in in_order[len(inputs) :]):
        in_order = in_order[: len(inputs)]
    if len(in_order) != len(inputs):
        raise WorkbenchError(
            f"{table.source} has no column of ids, and its {len(in_order):,} values do not match the dataset's "
            f"{len(inputs):,} inputs."
        )
    return in_order
