"""The tables of a shared task's human evaluation."""

from typing import Any, Unpack

import pandas as pd

from workbench.analysis.ratings import Tukey, one_way_anova
from workbench.analysis.weighted import sample_mean, sample_rate
from workbench.annotation.measures import RATES
from workbench.annotation.work import OUTPUT, final
from workbench.api.base import Names, Options, Selection, Where, resampling
from workbench.api.error_rates import ErrorRates
from workbench.api.judging import sliced, with_fields
from workbench.arguments import as_list
from workbench.errors import unknown

_INDEPENDENT = (
    "This is WebNLG 2023's method, which takes ratings as independent. Ratings of one input or by one annotator "
    "are not, so it finds differences more readily than intervals that resample inputs."
)


class RatingStatistics(ErrorRates):
    def rating_means(
        self,
        criteria: Names = None,
        by: Names = None,
        where: Where = None,
        systems: Names = None,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """system, <by>, criterion, n (outputs), ratings, mean, low, high. Intervals resample inputs.

        Each output counts once, weighted by how it was drawn, and each system has all of its rated outputs.
        """
        selection, ratings = self._counted_ratings(criteria, where, systems, options)
        outputs, rows = self._work().per_output(ratings).sort_values("position", kind="stable"), []
        for labels, own in sliced(selection, outputs, as_list(by)):
            scores, weights = own["score"].to_numpy(), own["weight"].to_numpy()
            is_rate = own["kind"].iloc[0] in RATES
            estimate = (
                sample_rate(scores, weights) if is_rate else sample_mean(scores, weights, resampling(options))
            )
            rows.append((*labels[1:], len(own), int(own["judgements"].sum()), *estimate))
        covered = (
            outputs.groupby(["measure", "system"])["input_id"].agg(frozenset).groupby("measure").nunique()
        )
        if (covered > 1).any():
            selection.notes.append(
                "The systems were not all rated on the same inputs: each has all of its own here."
            )
        columns = with_fields(["system"], by, ["criterion", "n", "ratings", "mean", "low", "high"])
        return selection.finish(pd.DataFrame(rows, columns=columns))

    def anova(
        self,
        criteria: Names = None,
        factors: Names = None,
        where: Where = None,
        systems: Names = None,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """One-way ANOVAs of single ratings: criterion, factor, n, df, df_within, F, p, eta_squared.

        The factors are system, category, size and annotator, unless others are named.
        """
        selection, ratings = self._single_ratings(criteria, where, systems, options)
        usual = ["system", *(name for name in ("category", "size") if name in self.fields), "annotator"]
        rows = [
            {"criterion": criterion, "factor": factor}
            | one_way_anova([scores.to_numpy() for _, scores in _grouped(selection, own, factor)])
            for criterion, own in ratings.groupby("measure", sort=False)
            for factor in as_list(factors) or usual
        ]
        columns = ["criterion", "factor", "n", "df", "df_within", "F", "p", "eta_squared"]
        return selection.finish(pd.DataFrame(rows, columns=columns))

    def tukey(
        self,
        criteria: Names = None,
        factor: str = "system",
        where: Where = None,
        systems: Names = None,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """Tukey's HSD at 5%: criterion, <factor>, n, mean, sd, group. A shared letter is a homogeneous subset."""
        selection, tests = self._tukey(criteria, factor, where, systems, options)
        rows = [
            (criterion, *group, letters)
            for criterion, test in tests.items()
            for group, letters in zip(test.groups.itertuples(), test.letters(), strict=True)
        ]
        return selection.finish(
            pd.DataFrame(rows, columns=with_fields(["criterion"], factor, ["n", "mean", "sd", "group"]))
        )

    def tukey_pairs(
        self,
        criteria: Names = None,
        factor: str = "system",
        where: Where = None,
        systems: Names = None,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """The comparisons behind `tukey`: criterion, a, b, delta, low, high, p_adjusted."""
        selection, tests = self._tukey(criteria, factor, where, systems, options)
        rows = [
            (name, *pair) for name, test in tests.items() for pair in test.pairs().itertuples(index=False)
        ]
        return selection.finish(
            pd.DataFrame(rows, columns=["criterion", "a", "b", "delta", "low", "high", "p_adjusted"])
        )

    def _counted_ratings(
        self, criteria: Names, where: Where, systems: Names, options: Options
    ) -> tuple[Selection, pd.DataFrame]:
        work = self._work()
        known = list(work.ratings["measure"].unique())
        if unexpected := [name for name in as_list(criteria) if name not in known]:
            raise unknown("criterion", unexpected[0], known)
        ratings = (
            work.ratings
            if criteria is None
            else work.ratings[work.ratings["measure"].isin(as_list(criteria))]
        )
        selection, ratings = self._counted(work, ratings, None, where, systems, options)
        if relative := ", ".join(ratings.loc[ratings["kind"] == "relative", "measure"].unique()):
            selection.notes.append(
                f"{relative}: the share of the other outputs in a comparison that an output beat."
            )
        return selection, ratings

    def _single_ratings(
        self, criteria: Names, where: Where, systems: Names, options: Options
    ) -> tuple[Selection, pd.DataFrame]:
        selection, ratings = self._counted_ratings(criteria, where, systems, options)
        selection.notes.append(_INDEPENDENT)
        if self._work().per_output(ratings).groupby("measure")["weight"].nunique().max() > 1:
            selection.warn(
                "This method ignores that the outputs were drawn with unequal chances. The mean ratings do not."
            )
        return selection, final(ratings, [*OUTPUT, "measure"])

    def _tukey(
        self, criteria: Names, factor: str, where: Where, systems: Names, options: Options
    ) -> tuple[Selection, dict[Any, Tukey]]:
        selection, ratings = self._single_ratings(criteria, where, systems, options)
        groups = ratings.groupby("measure", sort=False)
        return selection, {name: Tukey(_grouped(selection, own, factor)) for name, own in groups}


def _grouped(selection: Selection, ratings: pd.DataFrame, factor: str) -> Any:
    if factor in ("system", "annotator"):
        return ratings.groupby(factor)["score"]
    fields = selection.study.fields.table
    if factor not in fields:
        raise unknown("factor", factor, ["system", "annotator", *fields.columns])
    placed = ratings[ratings["position"] >= 0]
    return placed["score"].groupby(fields[factor].to_numpy()[placed["position"]])
