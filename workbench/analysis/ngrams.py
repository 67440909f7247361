"""The references' n-grams that one system writes and another misses."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from workbench.metrics.surface import words

LONGEST = 3


def _ngrams(text: str) -> set[tuple[str, ...]]:
    found = words(text)
    return {
        tuple(found[start : start + order])
        for order in range(1, LONGEST + 1)
        for start in range(len(found) - order + 1)
    }


def exclusive_matches(
    cases: Iterable[tuple[Sequence[str], str, str]],
) -> dict[tuple[str, ...], tuple[list[int], list[int]]]:
    """For each n-gram, the cases (references, a, b) where a reference has it and only `a` does, or only `b`."""
    found: dict[tuple[str, ...], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for index, (references, a, b) in enumerate(cases):
        if a != b:
            first = _ngrams(a)
            for ngram in (first ^ _ngrams(b)) & set().union(*map(_ngrams, references)):
                found[ngram][ngram not in first].append(index)
    # A longer phrase that wins and loses the very same cases says the same, and says more.
    parts = {part for ngram in found for part in (ngram[1:], ngram[:-1]) if found.get(part) == found[ngram]}
    return {ngram: sides for ngram, sides in found.items() if ngram not in parts}
