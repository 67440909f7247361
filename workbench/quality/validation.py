"""How well scores agree with judgements that were held out, beside two baselines."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from workbench.analysis.fields import Positions
from workbench.analysis.intervals import TAIL
from workbench.quality.judgements import Judgements
from workbench.quality.ridge import Targets
from workbench.scorer import Floats

ESTIMATOR, LENGTH, CONSTANT = "estimator", "length only", "constant"
_RESAMPLES = 1000


def baselines(training: Judgements) -> dict[str, Floats]:
    """Every item's score: by a curve of its number of words, and by the training ratings' mean."""
    words = np.array([len(text.split()) for _, text in training.items], dtype=np.float64)
    curve = np.column_stack([np.ones_like(words), words, np.log1p(words)])
    mean, spread = (training.ratings.mean(), training.ratings.std() or 1) if len(training.rated) else (0, 1)
    targets = Targets.of(training, mean, spread)
    weights = np.linalg.lstsq(targets.contrasts @ curve, targets.values)[0]
    return {LENGTH: mean + spread * curve @ weights, CONSTANT: np.full(len(words), mean)}


def agreement(judgements: Judgements, scores: Mapping[str, Floats], seed: int) -> pd.DataFrame:
    """model, measure, n, value, low, high. The 95% intervals are bootstrapped over inputs."""
    rows = []
    for model, predicted in scores.items():
        for measure, (groups, compute) in _measures(judgements, predicted).items():
            if model == CONSTANT and measure in ("Pearson", "Spearman"):
                # Folds' means differ a little, which would pass for a correlation.
                rows.append((model, measure, len(groups), np.nan, np.nan, np.nan))
                continue
            members = list(pd.Series(groups).groupby(groups).indices.values())
            draws = np.random.default_rng(seed).integers(len(members), size=(_RESAMPLES, len(members)))
            resampled = pd.Series([compute(np.concatenate([members[each] for each in draw])) for draw in draws])
            value = compute(np.arange(len(groups)))
            rows.append((model, measure, len(groups), value, *resampled.quantile([TAIL, 1 - TAIL])))
    return pd.DataFrame(rows, columns=["model", "measure", "n", "value", "low", "high"])


def _measures(judgements: Judgements, scores: Floats) -> dict[str, tuple[Positions, Callable[[Positions], float]]]:
    """Each measure's judgements' inputs, and its value on some of those judgements."""
    from scipy.stats import rankdata

    measures: dict[str, Callable[[Positions], float]] = {}
    given, predicted = judgements.ratings, scores[judgements.rated]
    if len(given):
        measures = {
            "Pearson": lambda at: _correlation(given[at], predicted[at]),
            "Spearman": lambda at: _correlation(rankdata(given[at]), rankdata(predicted[at])),
            "MAE": lambda at: np.abs(given[at] - predicted[at]).mean(),
            "RMSE": lambda at: np.sqrt(np.mean((given[at] - predicted[at]) ** 2)),
        }
    found = {name: (judgements.groups[judgements.rated], compute) for name, compute in measures.items()}
    if len(judgements.pairs):
        better, worse = judgements.pairs.T
        # Equal scores earn a half, as tossing a coin would.
        right = (1 + np.sign(scores[better] - scores[worse])) / 2
        found["pairwise accuracy"] = (judgements.groups[better], lambda at: right[at].mean())
    return found


def _correlation(one: Floats, other: Floats) -> float:
    return float(np.corrcoef(one, other)[0, 1]) if np.ptp(one) and np.ptp(other) else np.nan
