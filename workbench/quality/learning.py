"""Fitting a model. Every choice is made by cross-validation within the judgements that it is given."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import nnls

from workbench.quality.features import Arrays, Blocks, learn_scaling, scaled
from workbench.quality.judgements import Judgements
from workbench.quality.ridge import Design, Targets
from workbench.scorer import Floats

_FOLDS = 4
_PENALTIES = (300.0, 100.0, 30.0, 10.0, 3.0, 1.0, 0.3)
# A further term can only lower the error of a blend, so synthetic errors must lower it by this share.
_LEAST_GAIN = 0.002


@dataclass(frozen=True)
class Fitted:
    """A linear model. `arrays` are its blocks' scaling and weights, and the `offset`."""

    arrays: Arrays
    uses_synthetic: bool

    def predict(self, raw: Blocks) -> Floats:
        blocks = scaled(raw, self.arrays)
        return sum(block @ self.arrays[f"{name}/weights"] for name, block in blocks.items()) + self.arrays["offset"]


@dataclass(frozen=True)
class _Learner:
    """Ridge regression on some of the blocks."""

    blocks: tuple[str, ...]
    # Whether it learns from the judgements, and from synthetic errors.
    real: bool = True
    synthetic: bool = False


def fit(raw: Blocks, judgements: Judgements, synthetic: NDArray[np.intp], seed: int) -> Fitted:
    """Blends a ridge regression on each block, one on all of them, and two that see synthetic errors."""
    scaling = learn_scaling(raw, judgements.judged)
    training = _Training(scaled(raw, scaling), judgements, synthetic, seed)
    names = tuple(training.blocks)
    plain = [*(_Learner((name,)) for name in names), _Learner(names)]
    augmented = [_Learner(names, real, True) for real in (True, False)] if training.has_synthetic else []
    tuned = {learner: training.tune(learner) for learner in [*plain, *augmented]}

    def blend(learners: list[_Learner]) -> tuple[dict[_Learner, float], float]:
        held_out = np.column_stack([tuned[learner][1] for learner in learners])
        shares, residual = nnls(training.targets.contrasts @ held_out, training.targets.values)
        return {each: share for each, share in zip(learners, shares, strict=True) if share > 0}, residual**2

    (without, error), (with_them, lower_error) = blend(plain), blend([*plain, *augmented])
    helps = lower_error < error * (1 - _LEAST_GAIN)
    weights: dict[str, Any] = defaultdict(float, {name: np.zeros(training.blocks[name].shape[1]) for name in names})
    offset = training.mean
    for learner, share in (with_them if helps else without).items():
        design = training.design(learner)
        found = design.fit(training.wanted(learner), tuned[learner][0]) * share * training.unit
        offset -= float(design.means @ found)
        for name, own in zip(learner.blocks, design.split(found), strict=True):
            weights[name] += own
    arrays = {f"{name}/weights": own.astype(np.float32) for name, own in weights.items()}
    return Fitted(scaling | arrays | {"offset": np.array([offset])}, bool(helps))


class _Training:
    def __init__(self, blocks: Blocks, judgements: Judgements, synthetic: NDArray[np.intp], seed: int) -> None:
        self.blocks, self._judgements = blocks, judgements
        self._folds = judgements.folds(_FOLDS, seed)
        # Those made from an input that is held out here would give it away.
        self._synthetic = synthetic[self._folds[synthetic[:, 0]] >= 0]
        self.has_synthetic = len(self._synthetic) > 0
        # With no ratings, a score is the expected share of comparisons won against the judged outputs.
        ratings = judgements.ratings
        self.mean, self.unit = (float(ratings.mean()), float(ratings.std()) or 1.0) if len(ratings) else (0.5, 0.5)
        self.targets = Targets.of(judgements, self.mean, self.unit)

    def design(self, learner: _Learner) -> Design:
        rows = self._judgements.rated if len(self._judgements.rated) else self._judgements.judged
        return Design([self.blocks[name] for name in learner.blocks], rows)

    def wanted(self, learner: _Learner, without_fold: int = _FOLDS) -> Targets:
        kept = self._folds != without_fold
        real = self._judgements.among(kept & learner.real)
        made = self._synthetic[kept[self._synthetic[:, 0]] & learner.synthetic]
        return Targets.of(replace(real, pairs=np.concatenate([real.pairs, made])), self.mean, self.unit)

    def tune(self, learner: _Learner) -> tuple[float, Floats]:
        """The best penalty, and each item's score from the fit that left its input out."""
        design = self.design(learner)
        targets = [self.wanted(learner, fold) for fold in range(_FOLDS)]
        weights: list[Floats | None] = [None] * _FOLDS
        best = (np.inf, _PENALTIES[0], np.zeros(len(self._folds)))
        for penalty in _PENALTIES:
            held_out = np.zeros(len(self._folds))
            for fold in range(_FOLDS):
                weights[fold] = found = design.fit(targets[fold], penalty, weights[fold])
                held_out[self._folds == fold] = design.scores(found)[self._folds == fold]
            if (error := self.targets.error(held_out)) >= best[0]:
                break
            best = (error, penalty, held_out)
        return best[1:]
