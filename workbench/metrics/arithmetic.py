"""Vectorised pieces of the score formulas."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from workbench.scorer import Floats, Measurements


def ratio(numerator: ArrayLike, denominator: ArrayLike, undefined: float = 0.0) -> Floats:
    """The quotient, or `undefined` where the denominator is zero."""
    result = np.full(np.broadcast_shapes(np.shape(numerator), np.shape(denominator)), undefined)
    return np.divide(numerator, denominator, out=result, where=np.not_equal(denominator, 0))


def mean_of(column: int) -> Callable[[Floats], Floats]:
    """The score that divides one column by the last, which counts texts or tokens. NaN where that is zero."""
    return lambda sums: ratio(sums[..., column], sums[..., -1], np.nan)


def countable(values: ArrayLike, width: int) -> Measurements:
    """Each text's values followed by a 1, so that their sums give means."""
    rows = np.asarray(values, dtype=np.float64).reshape(-1, width - 1)
    return Measurements(np.column_stack([rows, np.ones(len(rows))]))
