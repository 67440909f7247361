"""What an estimator learns from: texts with their facts, and ratings of them or preferences between them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.analysis.fields import Mask, Positions
from workbench.errors import WorkbenchError
from workbench.records import Input, Triple
from workbench.scorer import Floats, Scorer
from workbench.store.keys import content_key, text_key
from workbench.store.results import Keys

FEWEST_INPUTS = 20

# All that an estimator sees of an output. The system's name and the references are not part of it.
Item = tuple[tuple[Triple, ...], str]


@dataclass(frozen=True)
class Judged:
    """One output with what people gave it."""

    item: Item
    value: float
    annotator: str = ""


@dataclass(frozen=True)
class Judgements:
    items: list[Item]
    # Each item's input, as a number. An input is never split between training and testing.
    groups: Positions
    # The rated items, and their ratings.
    rated: Positions
    ratings: Floats
    # Rows of a preferred item and the one it was preferred to.
    pairs: NDArray[np.intp]
    # Whose preference each is, as a number.
    annotators: Positions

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
        items = sorted({each.item for each in (*ratings, *(one for pair in pairs for one in pair))})
        numbers = {item: number for number, item in enumerate(items)}
        rated = sorted((numbers[each.item], each.value) for each in ratings)
        preferred = sorted((numbers[a.item], numbers[b.item], a.annotator) for a, b in pairs)
        return cls(
            items,
            np.unique([input_key(triples) for triples, _ in items], return_inverse=True)[1],
            np.array([number for number, _ in rated], dtype=np.intp),
            np.array([value for _, value in rated], dtype=np.float64),
            np.array([row[:2] for row in preferred], np.intp).reshape(-1, 2),
            np.unique([row[2] for row in preferred], return_inverse=True)[1],
        )

    def check_is_enough(self) -> None:
        kinds = {"ratings": self.rated, "preferences without a tie": self.pairs[:, 0]}
        counts = {kind: len(set(self.groups[items])) for kind, items in kinds.items() if len(items)}
        # Ratings set the scale, so every fold needs some.
        kind, count = next(iter(counts.items()), ("judgements without a tie", 0))
        if count < FEWEST_INPUTS:
            raise WorkbenchError(
                f"There are {kind} on {count} different inputs. An estimator needs at least {FEWEST_INPUTS}."
            )
        if len(self.rated) and not np.ptp(self.ratings):
            raise WorkbenchError("All the outputs have the same rating, so there is nothing to learn.")

    @property
    def scale(self) -> tuple[float, float]:
        """The scores' centre and unit. With no ratings, a difference of a half stands for a sure preference."""
        return (
            (float(self.ratings.mean()), float(self.ratings.std()) or 1.0) if len(self.rated) else (0.5, 0.5)
        )

    def among(self, kept: Mask) -> "Judgements":
        """The judgements of some of the items. Items keep their numbers."""
        rated, compared = kept[self.rated], kept[self.pairs[:, 0]]
        return replace(
            self,
            rated=self.rated[rated],
            ratings=self.ratings[rated],
            pairs=self.pairs[compared],
            annotators=self.annotators[compared],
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


def input_key(triples: tuple[Triple, ...]) -> int:
    """Test sets hold some inputs twice, or with their facts in another order. Those are one input."""
    return content_key(sorted(triples))


def result_keys(scorer: Scorer, items: Sequence[Item]) -> tuple[Keys, Keys]:
    """What the store keeps the scorer's results for these items under."""
    contexts = [content_key(scorer.context(Input("", triples))) for triples, _ in items]
    return np.array(contexts, np.int64), np.array([text_key(text) for _, text in items], np.int64)


def from_table(table: pd.DataFrame) -> Judgements:
    """From rows of the store's ratings, with their `triples`."""
    relative, rated = table[table["kind"] == "relative"], table[table["kind"] != "relative"]
    if len(scales := rated[["dataset", "measure"]].drop_duplicates()) > 1:
        raise WorkbenchError(
            f"An estimator learns one scale, not {' and '.join(scales['measure'] + ' in ' + scales['dataset'])}. "
            "Train one for each. Preferences can be added to either."
        )
    # Each output counts once, with its mean rating.
    means = rated.groupby(["system", "input_id", "text_key", "facts_key"]).agg(
        triples=("triples", "first"),
        text=("text", "first"),
        value=("value", "mean"),
        annotator=("annotator", "first"),
    )
    compared = _judged(relative)
    comparisons = relative.groupby(
        ["dataset", "measure", "input_id", "annotator", "comparison"]
    ).indices.values()
    judgements = Judgements.of(_judged(means), ([compared[row] for row in rows] for rows in comparisons))
    judgements.check_is_enough()
    return judgements


def _judged(table: pd.DataFrame) -> list[Judged]:
    columns = (table[name].tolist() for name in ("triples", "text", "value", "annotator"))
    return [Judged((triples, text), *given) for triples, text, *given in zip(*columns, strict=True)]
