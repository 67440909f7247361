"""Analysis of variance, Tukey's test and correlations."""

import warnings
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from workbench.analysis.intervals import Resampling, bootstrap_interval
from workbench.analysis.significance import LEVEL, group_letters
from workbench.metrics.arithmetic import ratio
from workbench.scorer import Floats

METHODS = ("pearson", "spearman")


def one_way_anova(groups: Sequence[Floats]) -> dict[str, Any]:
    from scipy.stats import f_oneway

    n = sum(map(len, groups))
    row = {"n": n, "df": len(groups) - 1, "df_within": n - len(groups)}
    if min(row.values()) < 1 or np.ptp(np.concatenate(groups)) == 0:
        return row
    result = f_oneway(*groups)
    eta_squared = 1 / (1 + row["df_within"] / (result.statistic * row["df"])) if result.statistic else 0.0
    return row | {"F": float(result.statistic), "p": float(result.pvalue), "eta_squared": eta_squared}


class Tukey:
    """The Tukey-Kramer test among groups of ratings, which it ranks from the highest mean."""

    def __init__(self, scores: "pd.api.typing.SeriesGroupBy[Any, Any]") -> None:
        from scipy.stats import studentized_range

        self.groups = scores.agg(["size", "mean", "std"]).sort_values("mean", ascending=False, kind="stable")
        sizes, means = self.groups["size"].to_numpy(), self.groups["mean"].to_numpy()
        freedom = int(sizes.sum()) - len(sizes)
        self.is_testable = len(sizes) > 1 and freedom > 0
        if not self.is_testable:
            return
        variance = ((sizes - 1) * self.groups["std"].fillna(0).to_numpy() ** 2).sum() / freedom
        self._first, self._second = np.array(list(combinations(range(len(sizes)), 2))).T
        self._deltas = means[self._first] - means[self._second]
        self._errors = np.sqrt(variance / 2 * (1 / sizes[self._first] + 1 / sizes[self._second]))
        self._range = studentized_range(len(sizes), freedom)
        self._margins = self._range.ppf(1 - LEVEL) * self._errors

    def letters(self) -> list[str]:
        if not self.is_testable:
            return [""] * len(self.groups)
        different = self._deltas > self._margins
        return group_letters(
            len(self.groups),
            zip(self._first[different].tolist(), self._second[different].tolist(), strict=True),
        )

    def pairs(self) -> pd.DataFrame:
        from scipy.integrate import IntegrationWarning

        if not self.is_testable:
            return pd.DataFrame(columns=["a", "b", "delta", "low", "high", "p_adjusted"])
        with np.errstate(divide="ignore", invalid="ignore"):
            ranges = np.where(self._deltas == 0, 0, self._deltas / self._errors)
        # SciPy cannot tell a p below about 1e-10 from zero, and says so.
        with warnings.catch_warnings(action="ignore", category=IntegrationWarning):
            p_values = self._range.sf(ranges)
        return pd.DataFrame(
            {
                "a": self.groups.index[self._first],
                "b": self.groups.index[self._second],
                "delta": self._deltas,
                "low": self._deltas - self._margins,
                "high": self._deltas + self._margins,
                "p_adjusted": p_values,
            }
        )


def correlation(
    x: pd.Series, y: pd.Series, method: str, inputs: Floats | None, resampling: Resampling
) -> dict[str, Any]:
    """n, r, low, high and p over the pairs that are known. The interval resamples `inputs`, or else is Fisher's."""
    from scipy import stats

    known = (x.notna() & y.notna()).to_numpy()
    first, second = x.to_numpy(dtype=float)[known], y.to_numpy(dtype=float)[known]
    n = len(first)
    if n < 3 or not np.ptp(first) or not np.ptp(second):
        return {"n": n}
    r, p = (stats.pearsonr if method == "pearson" else stats.spearmanr)(first, second)
    low = high = np.nan
    if inputs is not None:
        # Spearman's ranks are those of the whole sample, which keeps a resample a sum.
        a, b = (stats.zscore(stats.rankdata(v) if method == "spearman" else v) for v in (first, second))
        each = pd.DataFrame(np.column_stack([*moments(a, b), np.ones(n)]))
        sums = each.groupby(inputs[known]).sum().to_numpy()
        (low,), (high,) = bootstrap_interval(pearson, sums[:, None], resampling)
    elif n > 3 and abs(r) < 1:
        # Bonett and Wright (2000) widen it for ranks.
        spread = np.sqrt((1 + r**2 / 2 * (method == "spearman")) / (n - 3))
        low, high = np.tanh(np.arctanh(r) + np.array([-1, 1]) * stats.norm.ppf(1 - LEVEL / 2) * spread)
    return {"n": n, "r": float(r), "low": float(low), "high": float(high), "p": float(p)}


def moments(one: Floats, other: Floats) -> list[Floats]:
    """With a last column that counts, their sums give `pearson`."""
    x, y = one - one.mean(), other - other.mean()
    return [x, y, x * x, y * y, x * y]


def pearson(sums: Floats) -> Floats:
    x, y, xx, yy, xy = np.moveaxis(sums[..., :-1] / sums[..., -1:], -1, 0)
    return ratio(xy - x * y, np.sqrt(np.maximum((xx - x * x) * (yy - y * y), 0)), np.nan)
