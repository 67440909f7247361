"""Vectorised pieces of the score formulas."""

import numpy as np
from numpy.typing import ArrayLike

from workbench.scorer import Floats


def ratio(numerator: ArrayLike, denominator: ArrayLike, undefined: float = 0.0) -> Floats:
    """The quotient, or `undefined` where the denominator is zero."""
    result = np.full(np.broadcast_shapes(np.shape(numerator), np.shape(denominator)), undefined)
    return np.divide(numerator, denominator, out=result, where=np.not_equal(denominator, 0))
