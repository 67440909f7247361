"""pyter's search for shifts, compiled. Unlike Tercom's it has no beam and no limits."""

import numpy as np
from numba import njit

from workbench.metrics.edit_kernel import bag_distance, free_distance, index_words, inner, swap
from workbench.metrics.tokens import Integers
from workbench.scorer import Floats


@njit(cache=True, nogil=True)
def lowest_rates(
    ids: Integers, starts: Integers, outputs: Integers, cases: Integers, vocabulary: int
) -> Floats:
    """For each output, the lowest edit rate among the references in its row of `cases`."""
    rates = np.empty(len(outputs))
    scratch = np.zeros(vocabulary, np.int64)
    for index in range(len(outputs)):
        output = ids[starts[outputs[index]] : starts[outputs[index] + 1]]
        best = np.inf
        for text in range(cases[index, 0], cases[index, 1]):
            reference = ids[starts[text] : starts[text + 1]]
            if len(reference) == 0:
                best = min(best, 1.0)
            elif bag_distance(output, reference, scratch) / len(reference) < best:
                best = min(best, _edits(output, reference, scratch) / len(reference))
        rates[index] = best
    return rates


@inner
def _edits(output: Integers, target: Integers, scratch: Integers) -> int:
    n, m = len(output), len(target)
    states = np.empty((2 * ((m + 63) // 64) + 1, n + 1), np.int64)
    carries, shifted = np.empty(n, np.int64), np.empty(n, np.int64)
    shifts = 0
    while True:
        words, reference, repeats, masks = index_words(output, target, scratch)
        distance = free_distance(words, np.int64(-1), masks, states, carries)
        best_gain, best, candidate = 0, np.empty(n, np.int64), np.empty(n, np.int64)
        for start in range(n):
            following = words[start]
            while following:
                match, following = following - 1, repeats[following - 1]
                length = 1
                while (
                    length < min(n - start, m - match) and words[start + length] == reference[match + length]
                ):
                    length += 1
                # The longest common run moves to where the reference has it.
                if match < start:
                    left, middle, right = match, start, start + length
                else:
                    left, middle, right = start, start + length, min(n, match + length)
                needed = max(best_gain, 1)
                if 2 * min(middle - left, right - middle) < needed:
                    continue
                swap(words, left, middle, right, shifted)
                gain = distance - free_distance(shifted, left, masks, states, carries)
                if gain >= needed:
                    swap(output, left, middle, right, candidate)
                    if gain > best_gain or _sorts_after(candidate, best):
                        best_gain, best, candidate = gain, candidate, best
        if best_gain == 0:
            return shifts + distance
        output = best
        shifts += 1


@inner
def _sorts_after(first: Integers, second: Integers) -> bool:
    """Of equally good shifts, pyter takes the one whose words come last in alphabetical order."""
    for i in range(len(first)):
        if first[i] != second[i]:
            return first[i] > second[i]
    return False
