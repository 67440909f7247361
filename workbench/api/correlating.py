"""Correlations among metrics and rating criteria."""

from itertools import combinations
from typing import Any, Unpack

import numpy as np
import pandas as pd

from workbench.analysis.fields import Mask
from workbench.analysis.ratings import METHODS, correlation
from workbench.analysis.scores import text_scores
from workbench.api.base import Names, Options, Selection, Where, resampling
from workbench.api.judging import locate
from workbench.api.rating_statistics import RatingStatistics
from workbench.api.reading import Reading
from workbench.arguments import as_list
from workbench.errors import WorkbenchError, unknown
from workbench.scorer import Floats, Metric

LEVELS = ("output", "system")
_METHODS = {
    "output": "unweighted. Intervals resample inputs; p takes outputs as independent.",
    "system": "with metrics as corpus scores of the rated outputs. Intervals are Fisher's, over systems.",
}


class Correlating(RatingStatistics, Reading):
    def correlations(
        self,
        metrics: Names = None,
        level: str = "output",
        kind: str = "pearson",
        where: Where = None,
        systems: Names = None,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """Among metrics and criteria (by default BLEU, chrF++, TER and every criterion): a, b, n, r, low, high, p.

        Over the rated outputs: their own scores, or by `system` the corpus scores. `kind` may be spearman.
        """
        for what, given, allowed in (("level", level, LEVELS), ("correlation", kind, METHODS)):
            if given not in allowed:
                raise unknown(what, given, allowed)
        work = self._work()
        known = list(work.ratings["measure"].unique())
        names = list(dict.fromkeys([*self.default_metrics, *known] if metrics is None else as_list(metrics)))
        if len(names) < 2:
            raise WorkbenchError(
                "A correlation takes at least two metrics or criteria; name both kinds as metrics."
            )
        criteria = [name for name in names if name in known]
        selection, ratings = self._counted_ratings(criteria, where, systems, options)
        outputs = work.per_output(ratings[~ratings["stale"]])
        values = _by_output(selection, outputs, criteria)
        chosen = {
            name: self._metric(selection.study, name, options) for name in names if name not in criteria
        }
        for name, metric in chosen.items():
            self._ensure(selection, metric.scorer, _cells(selection, values), metric.label, options)
            values[name] = _own_scores(selection, metric, values)

        def by_system(name: str, other: str) -> pd.Series:
            if name in criteria:
                own = outputs[outputs["measure"] == name]
                return (own["score"] * own["weight"]).groupby(own["system"]).sum() / own.groupby("system")[
                    "weight"
                ].sum()
            # Beside a criterion, a metric covers the outputs that were rated on that one.
            return _corpus_scores(
                selection, chosen[name], values[values[other].notna()] if other in criteria else values
            )

        inputs = values.index.get_level_values("position").to_numpy() if level == "output" else None
        rows = []
        for a, b in combinations(names, 2):
            x, y = (values[a], values[b]) if level == "output" else by_system(a, b).align(by_system(b, a))
            rows.append({"a": a, "b": b, **correlation(x, y, kind, inputs, resampling(options))})
        selection.notes.append(f"{kind.title()}'s correlation by {level}, {_METHODS[level]}")
        return selection.finish(pd.DataFrame(rows, columns=["a", "b", "n", "r", "low", "high", "p"]))

    def correlation_matrix(self, *arguments: Any, **settings: Any) -> pd.DataFrame:
        """`correlations` as a square table of r."""
        pairs = self.correlations(*arguments, **{**settings, "resamples": 0})
        names = list(dict.fromkeys([*pairs["a"], *pairs["b"]]))
        matrix = pd.DataFrame(np.eye(len(names)), names, names)
        for a, b, r in zip(pairs["a"], pairs["b"], pairs["r"], strict=True):
            matrix.loc[a, b] = matrix.loc[b, a] = r
        table = matrix.rename_axis("measure").reset_index(allow_duplicates=True)
        counts = " to ".join(f"{n:,}" for n in sorted({pairs["n"].min(), pairs["n"].max()}))
        table.attrs["notes"] = [note.partition(" Intervals ")[0] for note in pairs.attrs["notes"]] + [
            f"n = {counts}."
        ]
        return table


def _by_output(selection: Selection, outputs: pd.DataFrame, criteria: list[str]) -> pd.DataFrame:
    """A row for each rated output or, with no criteria, for each output."""
    if criteria:
        return outputs.pivot(index=["system", "position"], columns="measure", values="score").reindex(
            columns=criteria
        )
    rows, positions = selection.cells()
    cells = [np.array(selection.systems)[rows], positions]
    return pd.DataFrame(index=pd.MultiIndex.from_arrays(cells, names=["system", "position"]))


def _cells(selection: Selection, values: pd.DataFrame) -> Mask:
    rows, positions = locate(selection, values.index.to_frame(index=False))
    cells = np.zeros_like(selection.outputs)
    cells[rows[rows >= 0], positions[rows >= 0]] = True
    return cells


def _own_scores(selection: Selection, metric: Metric, values: pd.DataFrame) -> Floats:
    rows, positions = locate(selection, values.index.to_frame(index=False))
    scores = text_scores(metric, selection.study.statistics(metric.scorer, selection.systems))
    found = np.full(len(values), np.nan)
    found[rows >= 0] = scores[rows[rows >= 0], positions[rows >= 0]]
    return found


def _corpus_scores(selection: Selection, metric: Metric, values: pd.DataFrame) -> pd.Series:
    """A system that is only partly scored has no score."""
    study, systems = selection.study, selection.systems
    eligible = _cells(selection, values) & (
        study.measured(metric.scorer, systems) | study.pending(metric.scorer, systems)
    )
    scores = {
        system: float(metric.score(own[kept].sum(axis=0)))
        for system, own, kept in zip(systems, study.statistics(metric.scorer, systems), eligible, strict=True)
        if kept.any() and not np.isnan(own[kept]).any()
    }
    return pd.Series(scores, dtype=float)
