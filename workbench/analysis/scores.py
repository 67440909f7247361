"""Corpus scores of slices, and comparisons between systems, on the inputs that the systems share."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.analysis.fields import Mask, Positions
from workbench.analysis.intervals import Resampling, difference_interval, score_interval
from workbench.analysis.significance import LEVEL, group_letters, holm, paired_p_values
from workbench.scorer import Floats, Metric


@dataclass(frozen=True)
class Scored:
    """One metric's statistics for several systems."""

    metric: Metric
    # For each system, shape (inputs, width): NaN where it is not scored.
    statistics: Sequence[Floats]
    # Which systems the metric applies to at all.
    applies: Mask
    # The inputs for which all of those systems can have a score.
    shared: Mask

    def is_complete(self, positions: Positions) -> bool:
        return not any(np.isnan(values[positions, 0]).any() for values in self.statistics)

    def on(self, positions: Positions) -> tuple[Floats, Mask]:
        """Statistics of shape (inputs, systems, width) for the systems that are scored on all these inputs."""
        gathered = [values[positions] for values in self.statistics]
        complete = np.array([len(values) > 0 and not np.isnan(values[:, 0]).any() for values in gathered])
        kept = [values for values, whole in zip(gathered, complete, strict=True) if whole]
        return np.stack(kept, axis=1) if kept else np.empty(0), complete


def slice_scores(scored: Scored, positions: Positions, resampling: Resampling) -> dict[str, NDArray]:
    """The columns n, score, low and high, with one row for each system."""
    statistics, complete = scored.on(positions)
    values = np.full((3, len(complete)), np.nan)
    if complete.any():
        values[0, complete] = scored.metric.score(statistics.sum(axis=0))
        values[1:, complete] = score_interval(scored.metric, statistics, resampling)
    return {"n": scored.applies * len(positions), "score": values[0], "low": values[1], "high": values[2]}


def slice_difference(scored: Scored, positions: Positions, resampling: Resampling) -> dict[str, Any]:
    """n, delta, low, high and p, for the first of two systems minus the second."""
    pair, complete = scored.on(positions)
    if not complete.all():
        return {
            "n": scored.applies.all() * len(positions),
            **dict.fromkeys(("delta", "low", "high", "p"), np.nan),
        }
    first, second = scored.metric.score(pair.sum(axis=0))
    low, high = difference_interval(scored.metric, pair, resampling)
    (p,) = paired_p_values(scored.metric, pair, [(0, 1)], resampling.seed)
    return {"n": len(positions), "delta": first - second, "low": low, "high": high, "p": p}


def standings(scored: Scored, positions: Positions, seed: int) -> dict[str, list[Any]]:
    """Each system's rank, and letters that it shares with the systems it cannot be told apart from."""
    statistics, complete = scored.on(positions)
    ranks: list[int | None] = [None] * len(complete)
    groups: list[str | None] = [None] * len(complete)
    if complete.any():
        scores = scored.metric.score(statistics.sum(axis=0))
        badness = scores if scored.metric.higher_is_better is False else -scores
        order = np.argsort(badness, kind="stable")
        pairs = list(combinations(range(len(order)), 2))
        adjusted = holm(
            paired_p_values(scored.metric, statistics, [(order[a], order[b]) for a, b in pairs], seed)
        )
        letters = group_letters(
            len(order), [pair for pair, p in zip(pairs, adjusted, strict=True) if p < LEVEL]
        )
        for index, row, group in zip(order, np.flatnonzero(complete)[order], letters, strict=True):
            ranks[row], groups[row] = 1 + int((badness < badness[index]).sum()), group
    return {"rank": ranks, "group": groups}


def text_scores(metric: Metric, statistics: Sequence[Floats]) -> Floats:
    """Shape (systems, inputs): each output's own score, or NaN."""
    scores = np.full((len(statistics), len(statistics[0]) if statistics else 0), np.nan)
    for row, values in zip(scores, statistics, strict=True):
        known = ~np.isnan(values[:, 0])
        row[known] = (metric.text_score or metric.score)(values[known])
    return scores
