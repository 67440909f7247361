"""How well scores agree with judgements that were held out, beside two baselines."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np
import pandas as pd

from workbench.analysis.fields import Positions
from workbench.analysis.intervals import Resampling, bootstrap_interval
from workbench.analysis.ratings import moments, pearson
from workbench.metrics.arithmetic import mean_of
from workbench.quality.judgements import Judgements
from workbench.quality.ridge import Targets
from workbench.scorer import Floats

ESTIMATOR, LENGTH, CONSTANT = "estimator", "length only", "constant"
COLUMNS = ["model", "measure", "n", "value", "low", "high"]

# A name, each judgement's item, each judgement's statistics, and the measure as a function of their sums.
_Measure = tuple[str, Positions, list[Floats], Callable[[Floats], Floats]]


def baselines(training: Judgements) -> dict[str, Floats]:
    """Every item's score: by a curve of its number of words, and by the training ratings' mean."""
    words = np.array([len(text.split()) for _, text in training.items], dtype=np.float64)
    curve = np.column_stack([np.ones_like(words), words, np.log1p(words)])
    mean, unit = training.scale
    targets = Targets.of(training, mean, unit)
    weights = np.linalg.lstsq(targets.contrasts @ curve, targets.values)[0]
    return {LENGTH: mean + unit * (curve * weights).sum(axis=1), CONSTANT: np.full(len(words), mean)}


def agreement(judgements: Judgements, scores: Mapping[str, Floats], seed: int) -> pd.DataFrame:
    """model, measure, n, value, low, high. The 95% intervals are bootstrapped over inputs."""
    rows = []
    for model, predicted in scores.items():
        for measure, items, columns, of_sums in _measures(judgements, predicted):
            each = pd.DataFrame(np.column_stack([*columns, np.ones(len(items))]))
            by_input = each.groupby(judgements.groups[items]).sum().to_numpy()
            low, high = bootstrap_interval(of_sums, by_input[:, None], Resampling(seed=seed))
            values = [float(of_sums(by_input.sum(axis=0))), low[0], high[0]]
            # Folds' means differ a little, which would pass for a correlation.
            is_undefined = model == CONSTANT and of_sums is pearson
            rows.append((model, measure, len(items), *([np.nan] * 3 if is_undefined else values)))
    return pd.DataFrame(rows, columns=COLUMNS)


def _measures(judgements: Judgements, scores: Floats) -> Iterator[_Measure]:
    rated, given, predicted = judgements.rated, judgements.ratings, scores[judgements.rated]
    if len(rated):
        yield "Pearson", rated, moments(given, predicted), pearson
        # A resample keeps the ranks that the ratings have in the whole.
        ranks = (np.asarray(pd.Series(values).rank(pct=True), np.float64) for values in (given, predicted))
        yield "Spearman", rated, moments(*ranks), pearson
        yield "MAE", rated, [np.abs(given - predicted)], mean_of(0)
        yield "RMSE", rated, [(given - predicted) ** 2], lambda sums: np.sqrt(mean_of(0)(sums))
    if len(judgements.pairs):
        better, worse = judgements.pairs.T
        # Equal scores earn a half, as tossing a coin would.
        yield "pairwise accuracy", better, [(1 + np.sign(scores[better] - scores[worse])) / 2], mean_of(0)
