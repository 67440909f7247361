"""Pair texts with inputs by what they say. References are never used: that would flatter the scores."""

from collections.abc import Sequence

import numpy as np

from workbench.alignment.check import check_alignment
from workbench.alignment.gaps import MAX_PAIRS, find_gaps, positions_around
from workbench.alignment.similarity import Floats, InputIndex, Positions, all_fits
from workbench.errors import WorkbenchError
from workbench.records import Input

MAX_MATCHED = 10_000
_NEIGHBOUR_BONUS = 0.05


def match_to_facts(inputs: Sequence[Input], texts: Sequence[str | None]) -> list[int | None]:
    """Each text's position among the inputs, no two the same; None for a text that is left over."""
    from scipy.optimize import linear_sum_assignment

    if not any(item.triples for item in inputs):
        raise WorkbenchError("Texts are matched to facts, and this dataset has none. Give a list of ids.")
    if max(len(inputs), len(texts)) > MAX_MATCHED:
        raise WorkbenchError(f"Matching is limited to {MAX_MATCHED:,} inputs. Give a list of ids.")
    index = InputIndex(inputs, use_references=False)
    if (in_order := _keeping_the_order(index, texts)) is not None:
        return in_order
    lines = np.flatnonzero([text is not None for text in texts])
    fits = all_fits(index.embed([texts[line] for line in lines.tolist()]), index.vectors)
    rows, columns = linear_sum_assignment(fits, maximize=True)
    for _ in range(3):
        rows, columns = linear_sum_assignment(fits + _order_bonus(fits.shape, rows, columns), maximize=True)
    matched = dict(zip(lines[rows].tolist(), columns.tolist(), strict=True))
    return [matched.get(line) for line in range(len(texts))]


def _keeping_the_order(index: InputIndex, texts: Sequence[str | None]) -> list[int | None] | None:
    """For a file whose only fault is missing or surplus lines. Its order tells apart inputs that facts cannot."""
    if len(texts) * (abs(len(texts) - len(index)) + 1) > MAX_PAIRS or not (gaps := find_gaps(index, texts)):
        return None
    positions = positions_around(gaps, len(texts))
    return None if check_alignment(index, reorder(texts, positions, len(index))) else positions


def _order_bonus(shape: tuple[int, ...], rows: Positions, columns: Positions) -> Floats:
    """Most disorder moves whole runs of lines, so a line probably moved as far as its neighbours did."""
    bonus = np.zeros(shape, np.float32)
    shifts = columns - rows
    # Only runs vote, so that a thoroughly shuffled file is left to the facts alone.
    same = np.diff(shifts) == 0
    in_run = np.append(same, False) | np.append(False, same) if len(rows) else same
    for step in (-4, -3, -2, -1, 1, 2, 3, 4):
        row, column = rows[in_run] + step, columns[in_run] + step
        inside = (row >= 0) & (row < shape[0]) & (column >= 0) & (column < shape[1])
        bonus[row[inside], column[inside]] += _NEIGHBOUR_BONUS
    return bonus


def reorder(texts: Sequence[str | None], positions: Sequence[int | None], count: int) -> list[str | None]:
    """The texts in the order of `count` inputs, with None for an input that no text belongs to."""
    ordered: list[str | None] = [None] * count
    for text, position in zip(texts, positions, strict=True):
        if position is not None:
            ordered[position] = text
    return ordered
