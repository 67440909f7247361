"""Estimates from a sample of outputs whose weights are the inverses of their inclusion probabilities."""

import numpy as np

from workbench.analysis.fields import Mask
from workbench.analysis.intervals import Resampling, bootstrap_interval, clopper_pearson, rate_interval
from workbench.scorer import Floats

Estimate = tuple[float, float, float]


def effective_weights(weights: Floats) -> Floats:
    """Scaled to add up to Kish's effective sample size, which no interval then claims to exceed."""
    return weights * weights.sum() / (weights**2).sum()


def weighted_mean(sums: Floats) -> Floats:
    return sums[..., 0] / sums[..., 1]


def sample_rate(outcomes: Floats, weights: Floats) -> Estimate:
    """Hájek's estimate with its interval. Each output is of a different input."""
    weights = effective_weights(weights)
    low, high = rate_interval(outcomes * weights, weights)
    return float(np.average(outcomes, weights=weights)), float(low), float(high)


def sample_mean(values: Floats, weights: Floats, resampling: Resampling) -> Estimate:
    low, high = bootstrap_interval(
        weighted_mean, np.column_stack([values * weights, weights])[:, None], resampling
    )
    return float(np.average(values, weights=weights)), float(low[0]), float(high[0])


def corrected_rate(outcomes: Floats, weights: Floats, flagged: Mask, flag_rate: float) -> Estimate:
    """The corpus's flagged and unflagged shares, each times the error rate that the sample finds in it.

    This is the regression (prediction-powered) estimate for a yes-or-no predictor. It needs both in the sample.
    """
    if flagged.all() or not flagged.any():
        return sample_rate(outcomes, weights)
    shares = np.array([flag_rate, 1 - flag_rate])
    groups = [(outcomes[members], effective_weights(weights[members])) for members in (flagged, ~flagged)]
    sizes = np.array([own.sum() for _, own in groups])
    events = np.array([values @ own for values, own in groups])
    rate = np.minimum(shares @ (events / sizes), 1)
    # Half an event each way, so that a group in which no error was seen still adds uncertainty.
    smoothed = (events + 0.5) / (sizes + 1)
    centre = shares @ smoothed
    effective = centre * (1 - centre) / (shares**2 @ (smoothed * (1 - smoothed) / sizes))
    low, high = clopper_pearson(rate, effective)
    return float(rate), float(low), float(high)
