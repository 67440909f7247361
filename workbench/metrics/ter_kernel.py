"""TER's greedy search for shifts, compiled. It takes the same steps as sacrebleu's, and skips dead ends.

sacrebleu runs a beam-limited edit distance for every candidate shift. Here, three bounds spare most of that:

- No reordering beats the distance between the two bags of words, which rules out whole references.
- Swapping two neighbouring blocks saves at most twice the length of the shorter.
- The unlimited distance, found 64 cells at a time (Myers 1999), is never above the beam's, and equals it
  when it is below the cost of any path that leaves the beam.
"""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from workbench.metrics.edit_kernel import bag_distance, free_distance, index_words, inner, swap
from workbench.metrics.tokens import Integers

# sacrebleu's limits.
MAX_SHIFT_SIZE = 10
MAX_SHIFT_DISTANCE = 50
BEAM_WIDTH = 25
MAX_CANDIDATES = 1000

_INFINITY = 1 << 40
_BOTH, _OUTPUT_ONLY, _REFERENCE_ONLY = 0, 1, 2


@njit(cache=True, nogil=True)
def fewest_edits(
    ids: Integers, starts: Integers, outputs: Integers, cases: Integers, vocabulary: int
) -> Integers:
    """For each output, the fewest edits to any of the references in its row of `cases`."""
    result = np.empty(len(outputs), np.int64)
    scratch = np.zeros(vocabulary, np.int64)
    for index in range(len(outputs)):
        output = ids[starts[outputs[index]] : starts[outputs[index] + 1]]
        first, count = cases[index, 0], cases[index, 1] - cases[index, 0]
        floors = np.empty(count, np.int64)
        for k in range(count):
            floors[k] = bag_distance(output, ids[starts[first + k] : starts[first + k + 1]], scratch)
        best = _INFINITY
        while True:
            nearest = 0
            for k in range(count):
                if floors[k] < floors[nearest]:
                    nearest = k
            if floors[nearest] >= best:
                break
            reference = ids[starts[first + nearest] : starts[first + nearest + 1]]
            best = min(best, _edits(output, reference, floors[nearest], best, scratch))
            floors[nearest] = _INFINITY
        result[index] = best
    return result


@inner
def _edits(output: Integers, target: Integers, floor: int, to_beat: int, scratch: Integers) -> int:
    """Shifts plus edit distance, or any number from `to_beat` up once that is out of reach."""
    n, m = len(output), len(target)
    if n == 0 or m == 0:
        return floor
    words, reference, repeats, masks = index_words(output, target, scratch)
    beam = np.empty((n + 1, 2), np.int64)
    width, beam_binds_from = _lay_beam(n, m, beam)
    steps = np.empty((n + 1, width), np.int8)
    costs = np.empty(m + 1, np.int64)
    alignment = np.empty((3, max(n, m) + 1), np.int64)
    candidates = np.empty((MAX_CANDIDATES + MAX_SHIFT_SIZE + 1, 3), np.int64)
    states = np.empty((2 * len(masks) + 1, n + 1), np.int64)
    carries, shifted = np.empty(n, np.int64), np.empty(n, np.int64)

    shifts, budget = np.int64(0), np.int64(MAX_CANDIDATES)
    while True:
        distance = _beam_distance(words, reference, beam, costs, steps)
        if distance == floor or shifts + 1 + floor >= to_beat:
            return shifts + distance
        _align(words, reference, beam, steps, alignment)
        count = _list_shifts(words, reference, repeats, alignment, budget, candidates)
        budget -= count
        # sacrebleu discards the round in which it runs out of candidates.
        if count == 0 or budget <= 0:
            return shifts + distance

        slack = distance - free_distance(words, np.int64(-1), masks, states, carries)
        best_gain, best_rank, best = 0, _INFINITY << 20, -1
        for index in range(count - 1, -1, -1):
            start, length, destination = candidates[index, 0], candidates[index, 1], candidates[index, 2]
            # Ties go to the longest block, then the earliest, then the earliest destination.
            rank = (length * (n + 1) - start) * (n + 1) - destination
            needed = best_gain if rank > best_rank else best_gain + 1
            left, middle, right = _swapped_blocks(start, length, destination, n)
            if min(2 * min(middle - left, right - middle) + slack, distance - floor) < needed:
                continue
            swap(words, left, middle, right, shifted)
            after = free_distance(shifted, left, masks, states, carries)
            if distance - after >= needed and after >= beam_binds_from:
                after = _beam_distance(shifted, reference, beam, costs, steps)
            if distance - after >= needed:
                best_gain, best_rank, best = distance - after, rank, index
        if best < 0:
            return shifts + distance
        left, middle, right = _swapped_blocks(
            candidates[best, 0], candidates[best, 1], candidates[best, 2], n
        )
        swap(words, left, middle, right, shifted)
        words, shifted = shifted, words
        shifts += 1


@inner
def _lay_beam(n: int, m: int, beam: Integers) -> tuple[int, int]:
    """Fills in each row's columns. Returns the beam's width and the least cost of a path that leaves it."""
    slope = m / n
    reach = math.ceil(slope / 2 + BEAM_WIDTH) if slope / 2 > BEAM_WIDTH else BEAM_WIDTH
    cheapest_exit = _INFINITY
    beam[0, 0], beam[0, 1] = 0, m + 1
    for i in range(1, n + 1):
        diagonal = math.floor(i * slope)
        low, high = max(0, diagonal - reach), min(m + 1, diagonal + reach)
        beam[i, 0], beam[i, 1] = low, high
        for j in (low - 1, high):
            if 0 <= j <= m:
                cheapest_exit = min(cheapest_exit, abs(j - i) + abs(m - j - n + i))
    return min(m + 1, 2 * reach), cheapest_exit


@inner
def _beam_distance(
    words: Integers, reference: Integers, beam: Integers, costs: Integers, steps: NDArray[np.int8]
) -> int:
    """The edit distance within the beam. `steps` gets the way into each cell."""
    for j in range(len(costs)):
        costs[j] = j
    for i in range(1, len(words) + 1):
        low, high, word = beam[i, 0], beam[i, 1], words[i - 1]
        for j in range(beam[i - 1, 1], high):
            costs[j] = _INFINITY
        if low == 0:
            diagonal = costs[0]
            costs[0] = left = diagonal + 1
            steps[i, 0] = _OUTPUT_ONLY
        else:
            diagonal = costs[low - 1] if beam[i - 1, 0] < low else _INFINITY
            left = _INFINITY
        for j in range(max(low, 1), high):
            above = costs[j]
            cost, step = diagonal + (word != reference[j - 1]), _BOTH
            if above + 1 < cost:
                cost, step = above + 1, _OUTPUT_ONLY
            if left + 1 < cost:
                cost, step = left + 1, _REFERENCE_ONLY
            costs[j] = left = cost
            steps[i, j - low] = step
            diagonal = above
    return costs[len(reference)]


@inner
def _align(
    words: Integers, reference: Integers, beam: Integers, steps: NDArray[np.int8], alignment: Integers
) -> None:
    """Fills three rows: the output words used up by each prefix of the reference, and the errors in each
    suffix of the output and of the reference."""
    i, j = len(words), len(reference)
    alignment[0, 0] = alignment[1, i] = alignment[2, j] = 0
    while i > 0 or j > 0:
        step = steps[i, j - beam[i, 0]] if i > 0 else _REFERENCE_ONLY
        wrong = step != _BOTH or words[i - 1] != reference[j - 1]
        if step != _OUTPUT_ONLY:
            alignment[0, j] = i
            alignment[2, j - 1] = alignment[2, j] + wrong
            j -= 1
        if step != _REFERENCE_ONLY:
            alignment[1, i - 1] = alignment[1, i] + wrong
            i -= 1


@inner
def _list_shifts(
    words: Integers, reference: Integers, repeats: Integers, alignment: Integers, budget: int, found: Integers
) -> int:
    """Lists Tercom's candidates as (start, length, destination) until the budget is spent; counts them."""
    count = 0
    for start in range(len(words)):
        match = words[start] - 1
        while 0 <= match <= start + MAX_SHIFT_DISTANCE:
            longest = min(MAX_SHIFT_SIZE, len(words) - start, len(reference) - match)
            for length in range(1, longest + 1 if match >= start - MAX_SHIFT_DISTANCE else 0):
                if words[start + length - 1] != reference[match + length - 1]:
                    break
                if (
                    alignment[1, start] == alignment[1, start + length]
                    or alignment[2, match] == alignment[2, match + length]
                    or start < alignment[0, match + 1] <= start + length
                ):
                    continue
                for j in range(match, match + length + 1):
                    if j == match or alignment[0, j] != alignment[0, j - 1]:
                        found[count, 0], found[count, 1], found[count, 2] = start, length, alignment[0, j]
                        count += 1
                if count >= budget:
                    return count
            match = repeats[match] - 1
    return count


@inner
def _swapped_blocks(start: int, length: int, destination: int, n: int) -> tuple[int, int, int]:
    """A shift as the bounds of two neighbouring blocks that change places."""
    if destination < start:
        return destination, start, start + length
    if destination > start + length:
        return start, start + length, destination
    return start, start + length, min(n, destination + length)
