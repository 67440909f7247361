"""The references' n-grams that one system writes and another misses."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from workbench.metrics.surface import words


def _ngrams(text: str) -> set[tuple[str, ...]]:
    """Of one to three words."""
    found = words(text)
    return {*zip(found), *pairwise(found), *zip(found, found[1:], found[2:], strict=False)}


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
