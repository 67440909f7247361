"""Error rates from tags, and how the flags stand against them."""

import json
from typing import Unpack

import numpy as np
import pandas as pd

from workbench.analysis.intervals import rate_interval
from workbench.analysis.weighted import corrected_rate, effective_weights, sample_rate
from workbench.annotation.measures import NO_SAMPLE
from workbench.annotation.sampling import describe
from workbench.annotation.work import FLAG_REVIEW, FLAGS, MAIN, TRAINING, Work, error_types
from workbench.api.base import Names, Options, Selection, Where
from workbench.api.judging import Judging, locate, sliced, with_fields
from workbench.arguments import as_list
from workbench.errors import WorkbenchError
from workbench.faithfulness import STATISTICS
from workbench.scorer import Floats
from workbench.store import people


class ErrorRates(Judging):
    def tag_rates(
        self,
        by: Names = None,
        where: Where = None,
        systems: Names = None,
        campaign: str | None = None,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """The share of reviewed outputs with each error type: campaign, system, <by>, type, n, rate, low, high, basis.

        A campaign's outputs are weighted by how they were drawn. Casual tagging is `no sample`.
        """
        work = self._work()
        selection, counted = self._counted(work, work.verdicts, campaign, where, systems, options)
        outputs = work.per_output(counted)
        rows = [
            (
                *labels,
                len(own),
                *sample_rate(own["score"].to_numpy(), own["weight"].to_numpy()),
                _basis(work, labels[0]),
            )
            for labels, own in sliced(selection, outputs, as_list(by))
        ]
        columns = with_fields(["campaign", "system"], by, ["type", "n", "rate", "low", "high", "basis"])
        table = pd.DataFrame(rows, columns=columns)
        selection.notes.extend([NO_SAMPLE] if (table["basis"] == "no sample").any() else [])
        return selection.finish(table)

    def flag_accuracy(
        self,
        where: Where = None,
        systems: Names = None,
        campaign: str | None = None,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """The flags against people's tags: campaign, flag, measure (precision or recall), n, value, low, high, basis.

        The review queue shows only raised flags, so it gives a precision and no recall.
        """
        work = self._work()
        selection, counted = self._counted(work, _flag_truths(work), campaign, where, systems, options)
        outputs = work.per_output(counted)
        outputs = outputs[~outputs["stale"]]
        wanted = np.zeros_like(selection.outputs)
        wanted[locate(selection, outputs)] = True
        raised = self._raised(selection, wanted, options) if len(outputs) else {}
        rows = []
        for (name, flag), own in outputs.groupby(["campaign", "measure"], sort=False):
            own = own.assign(raised=raised[str(flag)][locate(selection, own)]).dropna(subset="raised")
            trials = {"precision": own["raised"], **({} if name == FLAG_REVIEW else {"recall": own["score"]})}
            for measure, tried in trials.items() if len(own) else ():
                estimate = _clustered_share(own["raised"] * own["score"], tried, own)
                rows.append((name, flag, measure, int((tried > 0).sum()), *estimate, _basis(work, name)))
        table = pd.DataFrame(
            rows, columns=["campaign", "flag", "measure", "n", "value", "low", "high", "basis"]
        )
        selection.notes.extend([NO_SAMPLE] if (table["basis"] == "no sample").any() else [])
        return selection.finish(table)

    def corrected_rates(
        self, campaign: str, where: Where = None, systems: Names = None, **options: Unpack[Options]
    ) -> pd.DataFrame:
        """The share of all outputs with an omission, or a hallucination: the flags, corrected by a campaign's tags.

        system, flag, n, outputs, flag_rate, sample_rate, sample_low, sample_high, rate, low, high.
        """
        work = self._work()
        selection, counted = self._counted(work, _flag_truths(work), campaign, where, systems, options)
        outputs = work.per_output(counted)
        if not work.is_sample(campaign):
            raise WorkbenchError(
                f"'{campaign}' is no sample, so it cannot correct the flags. Draw one for a campaign."
            )
        (row,) = (
            r
            for r in people.latest(self._database, "campaign", self.name, campaign=[campaign])
            if not r["deleted"]
        )
        frame = selection.study.fields.table["input_id"].isin(json.loads(row["frame"])).to_numpy()
        judged = np.isin(selection.systems, outputs["system"].unique())[:, None]
        corpus = selection.outputs & frame & judged & (selection.study.sizes > 0)
        raised = self._raised(selection, corpus, options) if len(outputs) else {}
        rows = []
        for (system, flag), own in outputs.groupby(["system", "measure"], sort=False):
            scores, weights = own["score"].to_numpy(), own["weight"].to_numpy()
            corrected = [0, np.nan, np.nan, np.nan, np.nan]
            # Flags of today's texts say nothing about those that were judged.
            if not own["stale"].any():
                at = selection.systems.index(str(system))
                flags = raised[str(flag)][at]
                rate = float(flags[corpus[at]].mean()) if corpus[at].any() else np.nan
                corrected[:2] = int(corpus[at].sum()), rate
                if not np.isnan(rate):
                    corrected[2:] = corrected_rate(scores, weights, flags[own["position"]] == 1, rate)
            rows.append(
                (system, flag, len(own), *corrected[:2], *sample_rate(scores, weights), *corrected[2:])
            )
        columns = "system flag n outputs flag_rate sample_rate sample_low sample_high rate low high".split()
        return selection.finish(pd.DataFrame(rows, columns=columns))

    def _raised(self, selection: Selection, wanted: np.ndarray, options: Options) -> dict[str, Floats]:
        """For each flag, shape (systems, inputs): 1, 0, or NaN where the output is not flagged yet."""
        method = self._method(selection.study, options)
        self._ensure(selection, method, wanted, "Flags", options)
        statistics = selection.study.statistics(method, selection.systems)
        return {
            flag: np.array([values[:, STATISTICS.index(flag)] for values in statistics]) for flag in FLAGS
        }

    def _counted(
        self,
        work: Work,
        judgements: pd.DataFrame,
        campaign: str | None,
        where: Where,
        systems: Names,
        options: Options,
    ) -> tuple[Selection, pd.DataFrame]:
        """A sample stays whole when outputs change, since what is left of it would be no sample."""
        selection, table = self._within(
            self._of_campaign(work, judgements, campaign), where, systems, options
        )
        table = table[table["stage"] != TRAINING]
        samples = [name for name in table["campaign"].unique() if work.is_sample(name)]
        sampled = table["campaign"].isin(samples)
        for kept, consequence in (
            (sampled, "describe the texts that were judged"),
            (~sampled, "leave them out"),
        ):
            if changed := ", ".join(table.loc[table["stale"] & kept, "system"].unique()):
                selection.warn(
                    f"Judged outputs of {changed} have changed since. These figures {consequence}."
                )
        for name in samples:
            selection.notes.append(f"'{name}' is a sample of {describe(work.designs[name]['sample'])}.")
            assigned, done = (
                len(each[(each["campaign"] == name) & (each["stage"] == MAIN)])
                for each in (work.assignments, work.reviews)
            )
            if done < assigned:
                selection.notes.append(
                    f"'{name}' is unfinished: {done:,} of {assigned:,} assignments are done."
                )
        return selection, table[sampled | ~table["stale"]]


def _basis(work: Work, campaign: object) -> str:
    return "sample" if work.is_sample(str(campaign)) else "no sample"


def _flag_truths(work: Work) -> pd.DataFrame:
    """Whether people found an omission, and a hallucination, where they were asked to look for one."""
    meanings = {each["type"]: each["counts_as"] for each in error_types(work.study)}
    marks = work.marks[work.marks["kind"].isin(["confirmed", "rejected"])]
    parts = [marks.assign(measure=marks["type"], score=(marks["kind"] == "confirmed").astype(float))]
    for campaign, reviews in work.reviews.groupby("campaign", sort=False):
        looked_for = {meanings.get(name) for name in work.offered(str(campaign))}
        parts += [
            reviews.assign(measure=flag, score=reviews[flag].astype(float))
            for flag in FLAGS
            if looked_for & {flag, "both"}
        ]
    return pd.concat(parts, ignore_index=True).assign(kind="tag")


def _clustered_share(
    events: pd.Series, trials: pd.Series, outputs: pd.DataFrame
) -> tuple[float, float, float]:
    """Systems tend to fail on the same inputs, so inputs are the units."""
    counted = trials > 0
    if not counted.any():
        return np.nan, np.nan, np.nan
    weights = effective_weights(outputs.loc[counted, "weight"].to_numpy())
    sums = (
        pd.concat([events[counted], trials[counted]], axis=1)
        .mul(weights, axis=0)
        .groupby(outputs["input_id"])
        .sum()
    )
    hits, total = sums.to_numpy().T
    low, high = rate_interval(hits, total)
    return float(hits.sum() / total.sum()), float(low), float(high)
