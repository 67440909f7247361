"""Compiled edit distances and shifts, for both kinds of TER.

Numba's cache does not notice a change to this file: after one, save the files that import it too.
"""

import numpy as np
from numba import njit

from workbench.metrics.tokens import Integers

# For functions that only compiled code calls: leaving out their wrappers shortens compilation.
inner = njit(nogil=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)  # type: ignore[call-overload]


@inner
def index_words(
    output: Integers, target: Integers, scratch: Integers
) -> tuple[Integers, Integers, Integers, Integers]:
    """Renames words to their first position in the reference, from 1; 0 is any word that it lacks.

    Returns the output, the reference, the next position of each of its words (or 0), and each word's
    positions as bits, 64 to a row. `scratch` is all zeros, before and after.
    """
    n, m = len(output), len(target)
    words, reference, repeats = np.empty(n, np.int64), np.empty(m, np.int64), np.empty(m, np.int64)
    for j in range(m - 1, -1, -1):
        repeats[j] = scratch[target[j]]
        scratch[target[j]] = j + 1
    masks = np.zeros(((m + 63) // 64, m + 1), np.int64)
    for j in range(m):
        reference[j] = scratch[target[j]]
        masks[j >> 6, reference[j]] |= 1 << (j & 63)
    for i in range(n):
        words[i] = scratch[output[i]]
    for word in target:
        scratch[word] = 0
    return words, reference, repeats, masks


@inner
def bag_distance(output: Integers, reference: Integers, unused: Integers) -> int:
    """The edits needed if shifts were free. `unused` is all zeros, before and after."""
    for word in reference:
        unused[word] += 1
    shared = 0
    for word in output:
        if unused[word] > 0:
            unused[word] -= 1
            shared += 1
    for word in reference:
        unused[word] = 0
    return max(len(output), len(reference)) - shared


@inner
def swap(words: Integers, left: int, middle: int, right: int, result: Integers) -> None:
    for i in range(len(words)):
        result[i] = words[i]
    for i in range(middle, right):
        result[left + i - middle] = words[i]
    for i in range(left, middle):
        result[right + i - middle] = words[i]


@inner
def free_distance(words: Integers, resume: int, masks: Integers, states: Integers, carries: Integers) -> int:
    """The edit distance with no beam, by Myers's bit vectors.

    With `resume` at -1 it saves its state before each word in `states`. Otherwise it starts from the state
    saved there, for a text whose first `resume` words are unchanged.
    """
    blocks, m = masks.shape[0], masks.shape[1] - 1
    saving, first = resume < 0, max(resume, 0)
    distance = m if saving else states[2 * blocks, first]
    for block in range(blocks):
        last = block == blocks - 1
        top = (m - 1) & 63 if last else 63
        rises, falls = (-1, 0) if saving else (states[2 * block, first], states[2 * block + 1, first])
        for i in range(first, len(words)):
            if saving:
                states[2 * block, i], states[2 * block + 1, i], states[2 * blocks, i] = rises, falls, distance
            carry = carries[i] if block > 0 else 1
            equal = masks[block, words[i]]
            vertical = equal | falls
            equal |= carry < 0
            # Unsigned, because the sum must wrap round.
            horizontal = (np.int64(np.uint64(equal & rises) + np.uint64(rises)) ^ rises) | equal
            up, down = falls | ~(horizontal | rises), rises & horizontal
            change = ((up >> top) & 1) - ((down >> top) & 1)
            if last:
                distance += change
            else:
                carries[i] = change
            up, down = (up << 1) | (carry > 0), (down << 1) | (carry < 0)
            rises, falls = down | ~(vertical | up), up & vertical
    return distance
