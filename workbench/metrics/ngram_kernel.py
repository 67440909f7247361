"""Compiled counting of the n-grams that outputs share with references."""

import numpy as np
from numba import njit

from workbench.metrics.tokens import Integers

_HASH_MULTIPLIER = 0x2545F4914F6CDD1D


@njit(cache=True, nogil=True)
def count_matches(ids: Integers, starts: Integers, rows: Integers, pooled: bool, matches: Integers) -> None:
    """Fills `matches`, zeros with a column an order, with the clipped counts of shared n-grams.

    It has a row for each pair of output and reference or, if references are `pooled`, for each output.
    """
    orders = matches.shape[1]
    row = 0
    for case in range(len(rows)):
        first_reference, first_output, end = rows[case, 0], rows[case, 1], rows[case, 2]
        groups = 1 if pooled else first_output - first_reference
        capacity = (starts[first_output] - starts[first_reference]) * orders + 1
        slots = 2
        while slots < 2 * capacity:
            slots *= 2
        # A hash table that numbers the references' n-grams from 1, by their prefix's number and last token.
        keys = np.zeros(slots, np.int64)
        numbers = np.zeros(slots, np.int64)
        known = 0
        # How often each n-gram is in each reference, and in the text being read.
        allowed = np.zeros(capacity * groups, np.int32)
        seen = np.zeros(capacity, np.int64)
        seen_in = np.zeros(capacity, np.int64)

        for text in range(first_reference, end):
            is_reference = text < first_output
            for position in range(starts[text], starts[text + 1]):
                ngram = 0
                for order in range(min(orders, starts[text + 1] - position)):
                    key = (ngram << 32) + ids[position + order] + 1
                    slot = ((key * _HASH_MULTIPLIER) >> 36) & (slots - 1)
                    while keys[slot] != key and keys[slot] != 0:
                        slot = (slot + 1) & (slots - 1)
                    if keys[slot] == 0:
                        if not is_reference:
                            break
                        known += 1
                        keys[slot] = key
                        numbers[slot] = known
                    ngram = numbers[slot]
                    times = seen[ngram] + 1 if seen_in[ngram] == text else 1
                    seen[ngram] = times
                    seen_in[ngram] = text
                    if is_reference:
                        cell = ngram * groups + (0 if pooled else text - first_reference)
                        allowed[cell] = max(allowed[cell], times)
                    else:
                        for group in range(groups):
                            matches[row + group, order] += times <= allowed[ngram * groups + group]
            if not is_reference:
                row += groups
