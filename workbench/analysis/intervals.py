"""95% intervals that treat inputs as the sampled units.

Statistics have the shape (inputs, systems, width) throughout.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from workbench.scorer import Floats, Metric

# Below this a bootstrap interval covers too rarely to be called 95%.
MIN_INPUTS = 10
TAIL = 0.025
_BLOCK = 4_000_000
_BLOCKS_AT_ONCE = 20
_INPUTS_AT_ONCE = 2048


@dataclass(frozen=True)
class Resampling:
    """Draws depend on these and the slice's size alone, so a slice has one interval however it is reached."""

    resamples: int = 1000
    seed: int = 0


def weighted_sums(blocks: Iterator[NDArray], statistics: Floats) -> Floats:
    """Shape (draws, systems, width), from blocks of weights of shape (draws, inputs)."""
    flat = statistics.reshape(len(statistics), -1)
    sums = []
    while group := list(islice(blocks, _BLOCKS_AT_ONCE)):
        weights = np.concatenate(group)
        total = np.zeros((len(weights), flat.shape[1]))
        for start in range(0, len(flat), _INPUTS_AT_ONCE):
            values = _narrowest(flat[start : start + _INPUTS_AT_ONCE])
            total += weights[:, start : start + len(values)].astype(values.dtype) @ values
        sums.append(total)
    return np.concatenate(sums).reshape(-1, *statistics.shape[1:])


def _narrowest(values: Floats) -> NDArray:
    """Single precision is twice as fast, and exact for sums of counts below 2**24."""
    small = max(values.max(), -values.min()) * _INPUTS_AT_ONCE <= 2**23
    return (
        counts.astype(np.float32)
        if small and (values == (counts := values.astype(np.int16))).all()
        else values
    )


def block_sizes(draws: int, inputs: int) -> list[int]:
    """Draws are made a block at a time to bound memory."""
    step = max(1, _BLOCK // inputs)
    return [min(step, draws - start) for start in range(0, draws, step)]


@lru_cache(maxsize=64)
def _bootstrap_counts(inputs: int, draws: int, seed: int, block: int) -> NDArray[np.uint8]:
    picks = np.random.default_rng([seed, block]).integers(inputs, size=(draws, inputs), dtype=np.int32)
    picks += np.arange(draws, dtype=np.int32)[:, None] * inputs
    return np.bincount(picks.ravel(), minlength=draws * inputs).astype(np.uint8).reshape(draws, inputs)


def resampled_sums(
    statistics: Floats, resampling: Resampling, part: NDArray[np.intp] | None = None
) -> Floats:
    """Each resample's sums, over all the inputs or over the part of them that it happens to draw."""
    inputs = len(statistics)
    kept = slice(None) if part is None else part
    blocks = (
        _bootstrap_counts(inputs, draws, resampling.seed, block)[:, kept]
        for block, draws in enumerate(block_sizes(resampling.resamples, inputs))
    )
    return weighted_sums(blocks, statistics[kept])


def expanded_percentiles(estimates: Floats, inputs: int) -> tuple[Floats, Floats]:
    """The expanded percentile interval (Hesterberg 2015), which makes up for a small sample's narrowness."""
    from scipy.special import ndtr, stdtrit

    tail = ndtr(np.sqrt(inputs / (inputs - 1)) * stdtrit(inputs - 1, TAIL))
    low, high = np.quantile(estimates, [tail, 1 - tail], axis=0, method="weibull")
    return low, high


def bootstrap_interval(
    estimate: Callable[[Floats], Floats], statistics: Floats, resampling: Resampling
) -> tuple[Floats, Floats]:
    if len(statistics) < MIN_INPUTS or not resampling.resamples:
        nothing = np.full_like(estimate(statistics.sum(axis=0)), np.nan)
        return nothing, nothing
    return expanded_percentiles(estimate(resampled_sums(statistics, resampling)), len(statistics))


def rate_interval(events: Floats, trials: Floats) -> tuple[Floats, Floats]:
    """Clopper-Pearson at the effective sample size (Korn and Graubard 1998), over axis 0.

    The trials of one input tend to fail together, so they count for less than independent ones.
    """
    total = trials.sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        rate = events.sum(axis=0) / total
        variance = ((events - rate * trials) ** 2).sum(axis=0) / total**2
        # With no variance to go by, assume that an input's trials all fail together.
        fewest = total**2 / (trials**2).sum(axis=0)
        effective = np.where(variance > 1e-18, np.minimum(rate * (1 - rate) / variance, total), fewest)
    return clopper_pearson(rate, effective)


def clopper_pearson(rate: Floats, trials: Floats) -> tuple[Floats, Floats]:
    """The trials need not be a whole number."""
    from scipy.special import betaincinv

    hits, misses = rate * trials, (1 - rate) * trials
    low = np.where(rate == 0, 0.0, betaincinv(hits, misses + 1, TAIL))
    high = np.where(rate == 1, 1.0, betaincinv(hits + 1, misses, 1 - TAIL))
    return low, high


def score_interval(metric: Metric, statistics: Floats, resampling: Resampling) -> tuple[Floats, Floats]:
    """One interval for each system."""
    if metric.rate:
        return rate_interval(*(statistics[..., column] for column in metric.rate))
    return bootstrap_interval(metric.score, statistics, resampling)


def difference_interval(metric: Metric, pair: Floats, resampling: Resampling) -> tuple[float, float]:
    """For the first of two systems minus the second, on the same inputs."""
    if metric.rate:
        return _rate_difference_interval(metric, pair, *metric.rate)

    def difference(sums: Floats) -> Floats:
        return metric.score(sums[..., 0, :]) - metric.score(sums[..., 1, :])

    low, high = bootstrap_interval(difference, pair, resampling)
    return float(low), float(high)


def _rate_difference_interval(metric: Metric, pair: Floats, event: int, trial: int) -> tuple[float, float]:
    """Newcombe's (1998) paired interval, which stays real where both rates are zero."""
    events, trials = pair[..., event], pair[..., trial]
    rate = metric.score(pair.sum(axis=0))
    low, high = rate_interval(events, trials)
    residuals = events - rate * trials
    scale = np.sqrt((residuals**2).sum(axis=0).prod())
    # The half is Newcombe's continuity correction: a few events that coincide prove little.
    together = residuals.prod(axis=1).sum()
    correlation = (max(together - 0.5, 0) if together > 0 else together) / scale if scale else 0.0

    def reach(first: float, second: float) -> float:
        return float(np.sqrt(max(first**2 + second**2 - 2 * correlation * first * second, 0)))

    delta = rate[0] - rate[1]
    return delta - reach(rate[0] - low[0], high[1] - rate[1]), delta + reach(
        high[0] - rate[0], rate[1] - low[1]
    )
