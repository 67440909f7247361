"""Paired tests between systems, and what follows from many of them."""

from collections.abc import Iterable, Sequence
from string import ascii_letters

import numpy as np

from workbench.analysis.intervals import block_sizes, weighted_sums
from workbench.scorer import Floats, Metric

LEVEL = 0.05
TRIALS = 2000


def paired_p_values(
    metric: Metric, statistics: Floats, pairs: Sequence[tuple[int, int]], seed: int
) -> Floats:
    """Two-sided approximate randomisation: each trial swaps two systems' outputs on a random half of the inputs.

    `statistics` has the shape (inputs, systems, width), and `pairs` index its systems.
    """
    inputs = len(statistics)
    random = np.random.default_rng(seed)
    swaps = (random.integers(2, size=(draws, inputs), dtype=bool) for draws in block_sizes(TRIALS, inputs))
    swapped = weighted_sums(swaps, statistics)
    totals = statistics.sum(axis=0)
    scores = metric.score(totals)
    p_values = np.empty(len(pairs))
    for index, (a, b) in enumerate(pairs):
        moved = swapped[:, b] - swapped[:, a]
        by_chance = np.abs(metric.score(totals[a] + moved) - metric.score(totals[b] - moved))
        rounding = 1e-9 * max(abs(scores[a]), abs(scores[b]))
        p_values[index] = _p_value(abs(scores[a] - scores[b]), by_chance, rounding)
    return p_values


def _p_value(observed: float, by_chance: Floats, rounding: float) -> float:
    if np.isnan(observed):
        return np.nan
    # Ties count as reaching the difference, which is what gives identical systems p = 1.
    reached = np.count_nonzero(~(by_chance < observed - rounding))
    p = (int(reached) + 1) / (len(by_chance) + 1)
    if reached == 0 and (variance := np.mean(by_chance**2)):
        # The trials cannot resolve smaller values, which a correction for many tests needs. Hoeffding's
        # bound on a sum of random signs can, and errs on the large side.
        p = min(p, max(2 * np.exp(-(observed**2) / (2 * variance)), 1e-16))
    return p


def holm(p_values: Floats) -> Floats:
    """Holm's adjustment over the values that are not NaN. Importing statsmodels for it would take a second."""
    tested = np.flatnonzero(~np.isnan(p_values))
    order = tested[np.argsort(p_values[tested])]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.minimum(1, np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)))
    return adjusted


def group_letters(count: int, different: Iterable[tuple[int, int]]) -> list[str]:
    """Letters for items ranked 0, 1, ...: two share a letter exactly if they are not different (Piepho 2004)."""
    groups = {frozenset(range(count))}
    for a, b in different:
        kept = {group for group in groups if not {a, b} <= group}
        split = {group - {item} for group in groups - kept for item in (a, b)}
        groups = kept | {group for group in split if not any(group < other for other in kept | split)}
    ordered = sorted(groups, key=sorted)
    names = [*ascii_letters, *(f"({number})" for number in range(len(ascii_letters) + 1, len(ordered) + 1))]
    return [
        "".join(name for name, group in zip(names, ordered, strict=False) if item in group)
        for item in range(count)
    ]
