"""The fields that inputs are sliced by."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.errors import WorkbenchError, unknown
from workbench.records import Input, Scalar, Triple

Positions = NDArray[np.intp]
Mask = NDArray[np.bool_]

MISSING = "(missing)"
LENGTH_BAND = 10
# Columns of result tables and keys of filters. A source's field of such a name gets the prefix `source_`.
_RESERVED = frozenset(
    """size shape predicate n_references length system input_id text triples references metric n score low high
    signature delta p p_adjusted note flag tag search rank group all_predicates""".split()
)


def graph_shape(triples: Sequence[Triple]) -> str:
    """WebNLG's terms: siblings share a subject, and in a chain one fact's object is the next one's subject."""
    if len(triples) == 1:
        return "single"
    subjects = Counter(subject for subject, _, _ in triples)
    if len(subjects) == 1:
        return "sibling"
    objects = {value for _, _, value in triples}
    is_path = len(subjects) == len(objects) == len(triples) and len(subjects.keys() - objects) <= 1
    return "chain" if is_path else "mixed"


def length_band(references: Sequence[str]) -> str:
    """The references' mean length in words. An output's own length would give each system other slices."""
    words = max(1, round(sum(len(reference.split()) for reference in references) / len(references)))
    low = (words - 1) // LENGTH_BAND * LENGTH_BAND
    return f"{low + 1}-{low + LENGTH_BAND}"


def spelling(value: object) -> str:
    """A value as it is typed in a shell or an address, so that 6, 6.0 and "6" select the same inputs."""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return MISSING if value is None else str(value)


def _natural_order(value: Scalar) -> tuple[int, float, list[str | int]]:
    if isinstance(value, str):
        parts = re.split(r"([0-9]{1,18})", value.casefold())
        return (
            2 if value == MISSING else 1,
            0,
            [int(part) if i % 2 else part for i, part in enumerate(parts)],
        )
    return (0, value, [])


class Fields:
    """Every input's field values, and the inputs that have each value."""

    def __init__(self, inputs: Sequence[Input]) -> None:
        self._inputs = inputs
        self._slices: dict[str, dict[Scalar, Positions]] = {}

    @cached_property
    def _columns(self) -> dict[str, list[Scalar | None]]:
        inputs = self._inputs
        derived: dict[str, list[Scalar | None]] = {}
        if any(item.triples for item in inputs):
            derived["size"] = [len(item.triples) for item in inputs]
            derived["shape"] = [graph_shape(item.triples) if item.triples else None for item in inputs]
        if any(item.references for item in inputs):
            derived["n_references"] = [len(item.references) for item in inputs]
            derived["length"] = [length_band(item.references) if item.references else None for item in inputs]
        given = {}
        for name in dict.fromkeys(name for item in inputs for name in item.fields):
            values = [item.fields.get(name) for item in inputs]
            if values != derived.get(name):
                given[f"source_{name}" if name in _RESERVED else name] = values
        return given | derived

    @property
    def names(self) -> list[str]:
        return [*self._columns, *(["predicate"] if "size" in self._columns else [])]

    @cached_property
    def table(self) -> pd.DataFrame:
        """`input_id` and the fields that have one value for an input, by position."""
        return pd.DataFrame({"input_id": [item.id for item in self._inputs], **self._columns})

    def of(self, position: int) -> dict[str, Scalar]:
        values = {name: column[position] for name, column in self._columns.items()}
        return {name: value for name, value in values.items() if value is not None}

    def slices(self, name: str) -> dict[Scalar, Positions]:
        """The positions that have each value, in the values' natural order."""
        if name not in self._slices:
            members = defaultdict(list)
            first_spelled: dict[str, Scalar] = {}
            for position, value in self._values(name):
                members[first_spelled.setdefault(spelling(value), value)].append(position)
            self._slices[name] = {
                value: np.array(members[value]) for value in sorted(members, key=_natural_order)
            }
        return self._slices[name]

    def crossed(self, names: Sequence[str], chosen: Mask) -> list[tuple[tuple[Scalar, ...], Positions]]:
        """The chosen inputs in each combination of the fields' values that has any."""
        if len(set(names)) < len(names):
            raise WorkbenchError(f"Cross different fields, not {' and '.join(names)}.")
        cells: list[tuple[tuple[Scalar, ...], Positions]] = [((), np.flatnonzero(chosen))]
        for name in names:
            slices = self.slices(name)
            cells = [
                ((*values, value), shared)
                for values, inside in ((values, self.mask(positions)) for values, positions in cells)
                for value, members in slices.items()
                if len(shared := members[inside[members]])
            ]
        return cells

    def matching(self, name: str, values: Iterable[object]) -> tuple[Mask, list[str]]:
        """The inputs that have any of the values, and those of the values that no input has."""
        members = {spelling(value): positions for value, positions in self.slices(name).items()}
        wanted = [spelling(value) for value in values]
        absent = [value for value in wanted if value not in members]
        if wanted and absent == wanted:
            raise unknown(name, absent[0], members)
        chosen = np.zeros(len(self._inputs), dtype=bool)
        for value in members.keys() & wanted:
            chosen[members[value]] = True
        return chosen, absent

    def mask(self, positions: Positions) -> Mask:
        chosen = np.zeros(len(self._inputs), dtype=bool)
        chosen[positions] = True
        return chosen

    def _values(self, name: str) -> Iterator[tuple[int, Scalar]]:
        if name == "input_id":
            return enumerate(item.id for item in self._inputs)
        if name not in self.names:
            raise unknown("field", name, self.names)
        if name == "predicate":
            return (
                (position, predicate)
                for position, item in enumerate(self._inputs)
                for predicate in {predicate for _, predicate, _ in item.triples} or {MISSING}
            )
        return enumerate(MISSING if value is None else value for value in self._columns[name])
