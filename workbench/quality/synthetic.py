"""Texts with errors put in, as Dušek et al. (2019) make them: the more errors, the lower a text ranks."""

import random
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from workbench.quality.judgements import Judgements

ERRORS = ("drop", "replace", "repeat", "insert")
_SOURCES = 200
# The number of errors in each of a source's ever worse versions.
_LEVELS = (1, 2, 4)


@dataclass(frozen=True)
class Augmented:
    # With the damaged texts as further items, of the same inputs as their sources.
    judgements: Judgements
    # Rows of an item and a version of it with more errors.
    pairs: NDArray[np.intp]


def augment(judgements: Judgements, seed: int) -> Augmented:
    """No rating is looked at, so the same texts can serve every fold."""
    draw = random.Random(seed)
    items, groups, pairs = list(judgements.items), list(judgements.groups), []
    long_enough = [number for number, (_, text) in enumerate(items) if len(text.split()) > max(_LEVELS)]
    for source in draw.sample(long_enough, min(_SOURCES, len(long_enough))):
        triples, text = items[source]
        words, better = text.split(), [source]
        for level in _LEVELS:
            # An error may change nothing, or undo another, so they are counted by their effect.
            while Levenshtein.distance(text.split(), words) < level:
                foreign = draw.choice(judgements.items[draw.choice(long_enough)][1].split())
                words = with_error(words, draw.choice(ERRORS), foreign, draw)
            pairs += [(each, len(items)) for each in better]
            better.append(len(items))
            items.append((triples, " ".join(words)))
            groups.append(groups[source])
    extended = replace(judgements, items=items, groups=np.array(groups, dtype=np.intp))
    return Augmented(extended, np.array(pairs, dtype=np.intp).reshape(-1, 2))


def with_error(words: list[str], error: str, foreign: str, draw: random.Random) -> list[str]:
    at = draw.randrange(len(words))
    written = {"drop": [], "replace": [foreign], "repeat": [words[at]] * 2, "insert": [foreign, words[at]]}
    return [*words[:at], *written[error], *words[at + 1 :]]
