"""What an estimator learns from: texts with their facts, and ratings of them or preferences between them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from workbench.analysis.fields import Mask, Positions
from workbench.records import Triple
from workbench.scorer import Floats

# All that an estimator sees of an output. The system's name and the references are not part of it.
Item = tuple[tuple[Triple, ...], str]


@dataclass(frozen=True)
class Judged:
    """One output with what people gave it."""

    # Outputs of one input have the same, and are never split between training and testing.
    input: tuple[object, ...]
    item: Item
    value: float


@dataclass(frozen=True)
class Judgements:
    items: list[Item]
    # Each item's input, as a number.
    groups: Positions
    # The rated items, and their ratings.
    rated: Positions
    ratings: Floats
    # Rows of a preferred item and the one it was preferred to.
    pairs: NDArray[np.intp]

    @classmethod
    def of(cls, ratings: Iterable[Judged] = (), comparisons: Iterable[list[Judged]] = ()) -> "Judgements":
        """In a comparison only the order of the values counts, and ties are left out."""
        ratings = list(ratings)
        pairs = [
            (a, b) if a.value > b.value else (b, a)
            for members in comparisons
            for a, b in combinations(members, 2)
            if a.value != b.value
        ]
        # Sorted, so that neither folds nor results depend on the order of a file.
        keys = sorted({(each.input, each.item) for each in (*ratings, *(one for pair in pairs for one in pair))})
        numbers = {key: number for number, key in enumerate(keys)}
        inputs = {name: number for number, name in enumerate(dict.fromkeys(name for name, _ in keys))}
        rated = sorted((numbers[each.input, each.item], each.value) for each in ratings)
        return cls(
            [item for _, item in keys],
            np.array([inputs[name] for name, _ in keys], dtype=np.intp),
            np.array([number for number, _ in rated], dtype=np.intp),
            np.array([value for _, value in rated], dtype=np.float64),
            np.array(sorted([numbers[one.input, one.item] for one in pair] for pair in pairs), np.intp).reshape(-1, 2),
        )

    def among(self, kept: Mask) -> "Judgements":
        """The judgements of some of the items. Items keep their numbers."""
        rated = kept[self.rated]
        return replace(
            self, rated=self.rated[rated], ratings=self.ratings[rated], pairs=self.pairs[kept[self.pairs[:, 0]]]
        )

    @cached_property
    def judged(self) -> Positions:
        return np.union1d(self.rated, self.pairs.ravel())

    def folds(self, count: int, seed: int) -> Positions:
        """Each item's fold, which is its input's. It is -1 for an input with no judgement here."""
        inputs = np.unique(self.groups[self.judged])
        of_input = np.full(self.groups.max() + 1, -1)
        of_input[inputs] = np.random.default_rng(seed).permutation(len(inputs)) % count
        return of_input[self.groups]


def input_of(triples: tuple[Triple, ...], input_id: str) -> tuple[object, ...]:
    """Test sets hold some inputs twice, or with their facts in another order. Those are one input."""
    return tuple(sorted(triples)) or ((input_id,),)
