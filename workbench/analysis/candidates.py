"""The slices that the search for findings considers: fields' values, ranges, predicates, and their pairs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from workbench.analysis.fields import MISSING, Fields, Positions, spelling
from workbench.analysis.intervals import MIN_INPUTS
from workbench.records import Scalar

# A slice that holds most of the inputs is the rule, not an exception.
_LARGEST_SHARE = 0.75
_MOST_THRESHOLDS = 10
# How a value of a built-in field reads after "inputs with".
_WORDING = {
    "predicate": "the predicate {}",
    "size": "{} facts",
    "n_references": "{} references",
    "length": "references of {} words",
}


@dataclass(frozen=True)
class Condition:
    field: str
    values: tuple[Scalar, ...]
    label: str

    def __str__(self) -> str:
        words = _WORDING.get(self.field, "{1} = {0}").format(self.label, self.field)
        return words.removesuffix("s") if self.label == "1" and self.field in _WORDING else words


@dataclass(frozen=True)
class Candidates:
    conditions: list[tuple[Condition, ...]]
    # One row for each slice, and one column for each of the inputs searched.
    members: sparse.csr_array

    def of(self, row: int) -> Positions:
        return self.members.indices[self.members.indptr[row] : self.members.indptr[row + 1]].astype(np.intp)

    def words(self, row: int) -> str:
        return " and ".join(map(str, self.conditions[row]))

    def where(self, row: int) -> dict[str, list[Any]]:
        """The filter that keeps the slice."""
        where: dict[str, list[Any]] = {}
        for condition in self.conditions[row]:
            key = "all_predicates" if condition.field == "predicate" else condition.field
            where.setdefault(key, []).extend(condition.values)
        return where


def candidates(fields: Fields, positions: Positions) -> Candidates:
    """Slices of these inputs. Of several that hold the same inputs, the simplest stands for all."""
    count = len(positions)
    chosen = fields.mask(positions)
    column = np.cumsum(chosen) - 1
    singles = [
        (condition, np.sort(column[kept]))
        for name in fields.names
        for condition, members in _conditions(name, fields.slices(name))
        if MIN_INPUTS <= len(kept := members[chosen[members]]) < count
    ]
    found = [*(((condition,), members) for condition, members in singles), *_pairs(singles, count)]
    conditions = [each for each, _ in found]
    members = _matrix([members for _, members in found], count)

    # Sums of random whole numbers are exact, so equal slices have equal fingerprints.
    fingerprints = members @ np.random.default_rng(0).integers(2**40, size=count)
    rows = np.sort(np.unique(fingerprints, return_index=True)[1])
    rows = rows[np.diff(members.indptr)[rows] <= min(count * _LARGEST_SHARE, count - MIN_INPUTS)]
    return Candidates([conditions[row] for row in rows], members[rows])


def _pairs(
    singles: list[tuple[Condition, Positions]], count: int
) -> Iterator[tuple[tuple[Condition, ...], Positions]]:
    by_input = _matrix([members for _, members in singles], count).T.tocsr()
    for index, (first, members) in enumerate(singles):
        within, narrow = by_input[members].tocsc(), members.astype(np.int32)
        for other in np.flatnonzero(np.diff(within.indptr) >= MIN_INPUTS):
            second = singles[other][0]
            if other > index and (first.field != second.field or first.field == "predicate"):
                yield (first, second), narrow[within.indices[within.indptr[other] : within.indptr[other + 1]]]


def _conditions(name: str, slices: dict[Scalar, Positions]) -> Iterator[tuple[Condition, Positions]]:
    for value, members in slices.items():
        if value != MISSING or name not in _WORDING:
            yield Condition(name, (value,), spelling(value)), members
    numbers = [value for value in slices if isinstance(value, int | float) and not isinstance(value, bool)]
    inner = range(1, len(numbers) - 1)
    for cut in inner[:: len(inner) // _MOST_THRESHOLDS + 1]:
        for values, side in ((numbers[cut:], "at least"), (numbers[: cut + 1], "at most")):
            members = np.concatenate([slices[value] for value in values])
            yield Condition(name, tuple(values), f"{side} {spelling(numbers[cut])}"), members


def _matrix(rows: list[Positions], columns: int) -> sparse.csr_array:
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    indices = np.concatenate([np.empty(0, dtype=np.int32), *rows], dtype=np.int32)
    return sparse.csr_array((np.ones(len(indices), dtype=np.int32), indices, starts), (len(rows), columns))
