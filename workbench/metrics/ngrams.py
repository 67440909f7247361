"""N-gram counts."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from workbench.metrics.tokens import Integers, Tokens


def count_ngrams(words: Sequence[str], order: int) -> Counter[tuple[str, ...]]:
    return Counter(zip(*(words[start:] for start in range(order)), strict=False))


def ngram_totals(lengths: Integers, orders: int) -> Integers:
    """How many n-grams of each order texts of these lengths have."""
    return np.maximum(lengths[:, None] - np.arange(orders), 0)


def ngram_matches(tokens: Tokens, rows: Integers, orders: int, *, pooled: bool) -> Integers:
    """Shared n-grams of each order: for each output and reference, or each output if they are `pooled`."""
    from workbench.metrics.ngram_kernel import count_matches

    groups = 1 if pooled else rows[:, 1] - rows[:, 0]
    matches = np.zeros((np.sum(groups * (rows[:, 2] - rows[:, 1])), orders), np.int64)
    count_matches(tokens.ids, tokens.starts, rows, pooled, matches)
    return matches
