"""Fitting a model. Every choice is made by cross-validation within the judgements that it is given."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.quality.features import Arrays, Blocks, has_words, learn_scaling, scaled
from workbench.quality.judgements import Judgements
from workbench.quality.ridge import Design, Targets
from workbench.scorer import Floats

_FOLDS = 4
_PENALTIES = (1000.0, 300.0, 100.0, 30.0, 10.0, 3.0, 1.0, 0.3)


@dataclass(frozen=True)
class Fitted:
    # A linear model: its blocks' scaling and weights, the `offset`, and the `lowest` score.
    arrays: Arrays
    uses_synthetic: bool


def predict(model: Arrays, raw: Blocks) -> Floats:
    """A text without words is unlike any that was learnt from, and gets the lowest score."""
    return np.where(has_words(raw), _linear(model, scaled(raw, model)), model["lowest"])


def _linear(model: Arrays, blocks: Blocks) -> Floats:
    # In double precision, so that equal texts tie wherever they stand in a batch.
    products = (block @ model[f"{name}/weights"].astype(np.float64) for name, block in blocks.items())
    return np.round(sum(products) + model["offset"], 6)


@dataclass(frozen=True)
class _Learner:
    """Ridge regression on some of the blocks."""

    blocks: tuple[str, ...]
    # Whether it learns from the judgements, and from synthetic errors.
    real: bool = True
    synthetic: bool = False


def fit(raw: Blocks, judgements: Judgements, synthetic: NDArray[np.intp], seed: int) -> Fitted:
    """Blends a ridge regression on each block, one on all of them, and two that see synthetic errors."""
    from scipy.optimize import nnls

    scaling = learn_scaling(raw, judgements.judged)
    training = _Training(scaled(raw, scaling), judgements, synthetic, seed)
    names = tuple(training.blocks)
    plain = [*(_Learner((name,)) for name in names), _Learner(names)]
    augmented = [_Learner(names, real, True) for real in (True, False)] if training.has_synthetic else []
    if judgements.annotators.any():
        training.trust = trust(judgements, training.tune(_Learner(names))[1])
    tuned = {learner: training.tune(learner) for learner in [*plain, *augmented]}

    def blend(learners: list[_Learner]) -> tuple[dict[_Learner, float], Floats]:
        """The learners' shares, and each judgement's squared error."""
        held_out = training.targets.contrasts @ np.column_stack([tuned[learner][1] for learner in learners])
        shares = nnls(held_out, training.targets.values)[0]
        used = {each: share for each, share in zip(learners, shares, strict=True) if share > 0}
        return used, (held_out @ shares - training.targets.values) ** 2

    (without, errors), (with_them, lower_errors) = blend(plain), blend([*plain, *augmented])
    # A further term can only lower a blend's error, so the gain must exceed its standard error over inputs.
    inputs = judgements.groups[np.concatenate([judgements.rated, judgements.pairs[:, 0]])]
    gains = np.bincount(inputs, errors - lower_errors)[np.unique(inputs)]
    helps = any(each.synthetic for each in with_them) and gains.mean() > gains.std() / len(gains) ** 0.5
    weights: dict[str, Any] = defaultdict(
        float, {name: np.zeros(training.blocks[name].shape[1]) for name in names}
    )
    offset = training.mean
    for learner, share in (with_them if helps else without).items():
        design = training.design(learner)
        found = design.fit(training.wanted(learner), tuned[learner][0]) * share * training.unit
        offset -= float(design.means @ found)
        for name, own in zip(learner.blocks, design.split(found), strict=True):
            weights[name] += own
    model = scaling | {f"{name}/weights": own.astype(np.float32) for name, own in weights.items()}
    model["offset"] = np.array([offset])
    # The damaged texts of the training inputs show how low a text with words can score.
    scores = _linear(model, training.blocks)[training.folds >= 0]
    return Fitted(model | {"lowest": np.array([min([scores.min(), *judgements.ratings])])}, bool(helps))


def trust(judgements: Judgements, held_out: Floats) -> Floats:
    """The weight of each annotator's preferences: how far beyond chance they agree with what the rest teaches."""
    better, worse = judgements.pairs.T
    agreed, annotators = np.sign(held_out[better] - held_out[worse]), judgements.annotators
    # Everyone starts with 20 preferences, of which 15 agree.
    beyond_chance = ((np.bincount(annotators, agreed) + 10) / (np.bincount(annotators) + 20)).clip(0.01)
    return beyond_chance / beyond_chance[annotators].mean()


class _Training:
    def __init__(
        self, blocks: Blocks, judgements: Judgements, synthetic: NDArray[np.intp], seed: int
    ) -> None:
        self.blocks, self._judgements = blocks, judgements
        self.folds = judgements.folds(_FOLDS, seed)
        # Those made from an input that is held out here would give it away.
        self._synthetic = synthetic[self.folds[synthetic[:, 0]] >= 0]
        self.has_synthetic = len(self._synthetic) > 0
        self.trust = np.ones(judgements.annotators.max(initial=0) + 1)
        self.mean, self.unit = judgements.scale
        self.targets = Targets.of(judgements, self.mean, self.unit)

    def design(self, learner: _Learner) -> Design:
        rows = self._judgements.rated if len(self._judgements.rated) else self._judgements.judged
        return Design([self.blocks[name] for name in learner.blocks], rows)

    def wanted(self, learner: _Learner, without_fold: int = _FOLDS) -> Targets:
        kept = self.folds != without_fold
        real = self._judgements.among(kept & learner.real)
        made = self._synthetic[kept[self._synthetic[:, 0]] & learner.synthetic]
        targets = Targets.of(replace(real, pairs=np.concatenate([real.pairs, made])), self.mean, self.unit)
        return targets.weighted(
            np.concatenate([np.ones(len(real.rated)), self.trust[real.annotators], np.ones(len(made))])
        )

    def tune(self, learner: _Learner) -> tuple[float, Floats]:
        """The best penalty, and each item's score from the fit that left its input out."""
        design = self.design(learner)
        targets = [self.wanted(learner, fold) for fold in range(_FOLDS)]
        weights: list[Floats | None] = [None] * _FOLDS
        best = (np.inf, _PENALTIES[0], np.zeros(len(self.folds)))
        for penalty in _PENALTIES:
            held_out = np.zeros(len(self.folds))
            for fold in range(_FOLDS):
                weights[fold] = found = design.fit(targets[fold], penalty, weights[fold])
                held_out[self.folds == fold] = design.scores(found)[self.folds == fold]
            if (error := self.targets.error(held_out)) >= best[0]:
                break
            best = (error, penalty, held_out)
        return best[1:]
