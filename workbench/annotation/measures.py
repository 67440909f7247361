"""Ratings and tags as metrics, so that they slice and compare like any other."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.analysis.weighted import effective_weights, weighted_mean
from workbench.annotation.work import CASUAL, Work
from workbench.scorer import Floats, Metric, RecordedScorer
from workbench.study import Study

RATES = ("tag", "yes-no", "label")
NO_SAMPLE = "These outputs were not drawn as a sample, so their rates describe them alone, not the corpus."


class Judged(RecordedScorer):
    """For each output that people judged: its weight times its mean judgement, and its weight."""

    width = 2

    def __init__(self, study: Study, outputs: pd.DataFrame, key: str, caveat: str | None) -> None:
        self._inputs = len(study.inputs)
        self._outputs = outputs[~outputs["stale"] & (outputs["text_key"] != 0)]
        self._key = key
        self._last: tuple[list[str], Floats] | None = None
        self.caveat = caveat
        # A tag's chip already says this of a single output.
        self.summary_only = outputs["kind"].iloc[0] == "tag"

    @property
    def key(self) -> str:
        return self._key

    def recorded(self, systems: Sequence[str]) -> Floats:
        last = self._last
        if last is None or last[0] != list(systems):
            values = np.full((len(systems), self._inputs, 2), np.nan)
            members = self._outputs.groupby("system").indices
            columns = [self._outputs[name].to_numpy() for name in ("position", "score", "weight")]
            for row, system in enumerate(systems):
                if system in members:
                    positions, scores, weights = (column[members[system]] for column in columns)
                    weights = effective_weights(weights)
                    values[row, positions] = np.column_stack([weights * scores, weights])
            last = self._last = (list(systems), values)
        return last[1]


def rating_metrics(work: Work) -> dict[str, Metric]:
    def build() -> dict[str, Metric]:
        metrics = {}
        for name, outputs in work.per_output(work.ratings).groupby("measure", sort=False):
            kind, campaign = outputs["kind"].iloc[0], outputs["campaign"].iloc[0]
            how = "share of comparisons won" if kind == "relative" else "mean of outputs' mean ratings"
            scorer = Judged(work.study, outputs, f"human|{campaign}|{name}|{how}", _caveat(work, outputs))
            label = f"{name} (share won)" if kind == "relative" else str(name)
            metrics[str(name)] = _metric(str(name), label, scorer, kind, None if kind == "label" else True)
        return metrics

    return (
        work.kept(
            "rating metrics", ["rating", "assignment", *(["tag"] if work.has("assignment") else [])], build
        )
        if work.has("rating")
        else {}
    )


def tag_metrics(work: Work) -> dict[str, Metric]:
    """Named `tagged:omission` for casual tags, and `<campaign>:tagged:omission` for a campaign's."""

    def build() -> dict[str, Metric]:
        metrics = {}
        for (campaign, kind), outputs in work.per_output(work.verdicts).groupby(
            ["campaign", "measure"], sort=False
        ):
            name = f"tagged:{kind}" if campaign == CASUAL else f"{campaign}:tagged:{kind}"
            sampled = work.is_sample(str(campaign))
            basis = (
                str(campaign) if sampled else "no sample" if campaign == CASUAL else f"{campaign}, no sample"
            )
            caveat = _caveat(work, outputs) if sampled else NO_SAMPLE
            scorer = Judged(work.study, outputs, f"human|{basis}|share of outputs tagged {kind}", caveat)
            metrics[name] = _metric(name, f"Tagged {kind} ({basis})", scorer, "tag", False)
        return metrics

    return work.kept("tag metrics", ["tag", "campaign", "assignment"], build) if work.has("tag") else {}


def _caveat(work: Work, outputs: pd.DataFrame) -> str | None:
    caveats = []
    if systems := ", ".join(outputs.loc[outputs["stale"], "system"].unique()):
        caveats.append(
            f"Some judged outputs of {systems} have changed since. Only the unchanged ones count here."
        )
    campaign = outputs["campaign"].iloc[0]
    if work.is_sample(campaign) and outputs.groupby("input_id").size().min() < outputs["system"].nunique():
        caveats.append(
            f"'{campaign}' judged the systems on different inputs. `tag_rates`, `rating_means` and the "
            "Human results page use all of each system's."
        )
    return " ".join(caveats) or None


def _metric(name: str, label: str, scorer: Judged, kind: str, higher_is_better: bool | None) -> Metric:
    rate = (0, 1) if kind in RATES else None
    decimals = 3 if rate or kind == "relative" else 2
    return Metric(name, label, scorer, weighted_mean, higher_is_better, rate, decimals=decimals)
