"""Ridge regression on ratings and preferences at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.quality.judgements import Judgements
from workbench.scorer import Floats


@dataclass(frozen=True)
class Targets:
    """What items' scores should be: `contrasts @ scores` is to come close to `values`.

    A rating asks for its item's score, in standard deviations. A preference asks for a difference of 1.
    """

    contrasts: Any
    values: Floats

    @classmethod
    def of(cls, judgements: Judgements, mean: float, spread: float) -> "Targets":
        from scipy import sparse

        identity = sparse.eye_array(len(judgements.items), format="csr", dtype=np.float32)
        better, worse = judgements.pairs.T
        contrasts = sparse.vstack(
            [identity[judgements.rated], identity[better] - identity[worse]], format="csr"
        )
        values = np.concatenate([(judgements.ratings - mean) / spread, np.ones(len(better))])
        return cls(contrasts, values.astype(np.float32))

    def weighted(self, weights: Floats) -> "Targets":
        roots = np.sqrt(weights, dtype=np.float32)
        return Targets(self.contrasts.multiply(roots[:, None]).tocsr(), self.values * roots)

    def error(self, scores: Floats) -> float:
        return float(np.mean((self.contrasts @ scores - self.values) ** 2))


class Design:
    """Blocks side by side, each less its mean over some rows. Sparse blocks are never made dense."""

    def __init__(self, blocks: Sequence[Any], rows: NDArray[np.intp]) -> None:
        self._blocks = blocks
        self._cuts = np.cumsum([block.shape[1] for block in blocks])
        self.means = np.concatenate([np.asarray(block[rows].mean(axis=0)).ravel() for block in blocks])

    def split(self, weights: Floats) -> list[Floats]:
        return np.split(weights, self._cuts[:-1])

    def scores(self, weights: Floats) -> Floats:
        parts = zip(self._blocks, self.split(weights), strict=True)
        return sum(block @ own for block, own in parts) - self.means @ weights

    def fit(self, targets: Targets, penalty: float, start: Floats | None = None) -> Floats:
        from scipy.sparse.linalg import LinearOperator, cg

        def pulled(residuals: Floats) -> Floats:
            on_items = residuals @ targets.contrasts
            return np.concatenate([on_items @ block for block in self._blocks]) - self.means * on_items.sum()

        def normal(weights: Floats) -> Floats:
            return pulled(targets.contrasts @ self.scores(weights)) + penalty * weights

        operator = LinearOperator((len(self.means),) * 2, normal, dtype=np.float32)
        return cg(operator, pulled(targets.values), start, rtol=3e-3, maxiter=100)[0]
