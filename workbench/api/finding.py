"""Where systems do unusually badly."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, Unpack

import numpy as np
import pandas as pd

from workbench.analysis.fields import Positions, spelling
from workbench.analysis.intervals import Resampling
from workbench.analysis.scores import Scored
from workbench.api.base import Names, Options, Selection, Where, resampling
from workbench.api.reading import Reading
from workbench.arguments import as_list, is_whole_number
from workbench.errors import WorkbenchError
from workbench.scorer import RecordedScorer
from workbench.views.findings import sentence

_FLAG_RATES = ("omission-rate", "hallucination-rate")
_COLUMNS = "system slice metric n score expected effect low high p_adjusted finding where merged".split()
_SHARED_FINDINGS = 3


class Findings(Reading):
    def findings(
        self,
        metrics: Names = None,
        where: Where = None,
        systems: Names = None,
        limit: int = 20,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """The `limit` worst weaknesses of single systems, then up to three that every system shares.

        system, slice, metric, n, score, expected, effect, low, high, p_adjusted, finding, where, merged.
        By default it searches chrF++, and the flag rates once all these outputs are flagged.
        """
        selection = self._select(where, systems, options)
        draws = resampling(options)
        if not draws.resamples:
            raise WorkbenchError("Findings need intervals, so `resamples` cannot be 0.")
        if not is_whole_number(limit) or limit < 1:
            raise WorkbenchError(f"The limit is a whole number from 1, not {limit!r}.")
        names = self._searched_metrics(selection, options) if metrics is None else metrics
        chosen = self._metrics(selection, names, options)
        if aimless := [metric.label for metric in chosen if metric.higher_is_better is None]:
            raise WorkbenchError(f"{aimless[0]} has no better or worse direction, so it has no findings.")
        scored = [self._scored(selection, metric, options) for metric in chosen]
        positions = np.flatnonzero(np.all([each.shared for each in scored], axis=0))

        def search() -> tuple[list[dict[str, Any]], int]:
            return _search(selection, scored, positions, limit, draws)

        if all(
            each.is_complete(positions) and not isinstance(each.metric.scorer, RecordedScorer)
            for each in scored
        ):
            keys = tuple((metric.name, metric.scorer.key) for metric in chosen)
            key = ("findings", keys, *selection.systems, positions.tobytes(), limit, draws)
            rows, slices = selection.study.remember(key, search)
        else:
            rows, slices = search()
        table = pd.DataFrame(rows, columns=_COLUMNS).astype({"system": "str", "finding": "str"})
        table["where"] = pd.Series([_narrowed(where, each) for each in table["where"]], dtype=object)
        table.attrs["slices"] = slices
        return selection.finish(table)

    def hard_inputs(
        self,
        metric: str | None = None,
        where: Where = None,
        systems: Names = None,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """Inputs that every system fails, by the best score that any reaches: input_id, value, worst first."""
        metric = metric or self.main_metric
        return self.examples(where, systems, "hardest", metric, **options)

    @property
    def main_metric(self) -> str:
        """What single outputs are judged by unless a metric is named."""
        usual = self.default_metrics
        return "chrf++" if "chrf++" in usual else usual[0] if usual else _FLAG_RATES[0]

    def _searched_metrics(self, selection: Selection, options: Options) -> list[str]:
        if not self.applies(_FLAG_RATES[0]):
            return [self.main_metric]
        method = self._method(selection.study, options)
        unflagged = (selection.study.pending(method, selection.systems) & selection.inputs).any()
        if self.default_metrics:
            return [self.main_metric, *([] if unflagged else _FLAG_RATES)]
        if unflagged and options.get("compute", True):
            raise WorkbenchError(
                "Without references, findings need flags. Flag the outputs first, or name the metric omission-rate."
            )
        return list(_FLAG_RATES)


def _search(
    selection: Selection, scored: list[Scored], positions: Positions, limit: int, draws: Resampling
) -> tuple[list[dict[str, Any]], int]:
    """The rows, and how many slices were searched."""
    from workbench.analysis import findings
    from workbench.analysis.candidates import candidates

    # A system that is scored on only some of these inputs takes no part.
    complete = np.all([each.on(positions)[1] for each in scored], axis=0)
    if not complete.any():
        return [], 0
    systems = [name for name, whole in zip(selection.systems, complete, strict=True) if whole]
    rows_kept = np.flatnonzero(complete).tolist()
    searched = [
        (each.metric, np.stack([each.statistics[row][positions] for row in rows_kept], axis=1))
        for each in scored
    ]
    slices = candidates(selection.study.fields, positions)
    found = findings.search(searched, slices, limit)
    effects = {metric.name: findings.Effects(metric, values, draws) for metric, values in searched if found}

    def rows(shared: bool) -> Iterator[dict[str, Any]]:
        for finding in found:
            if (finding.system is None) == shared and (effect := effects[finding.metric.name].of(finding)):
                row = {
                    "system": None if finding.system is None else systems[finding.system],
                    "slice": slices.words(finding.slice),
                    "metric": finding.metric.name,
                    "n": len(finding.members),
                    **vars(effect),
                    "effect": effect.score - effect.expected,
                    "p_adjusted": finding.p_adjusted,
                    "where": slices.where(finding.slice),
                    "merged": len(finding.merged),
                }
                yield {**row, "finding": sentence(row, finding.metric, finding.also, len(systems))}

    return [*islice(rows(False), limit), *islice(rows(True), _SHARED_FINDINGS)], len(slices.conditions)


def _narrowed(where: Where, further: dict[str, list[Any]]) -> dict[str, Any]:
    narrowed = dict(where or {})
    for key, values in further.items():
        given = as_list(narrowed.get(key))
        if key == "all_predicates":
            narrowed[key] = list(dict.fromkeys([*given, *values]))
        else:
            narrowed[key] = [
                value for value in values if not given or spelling(value) in map(spelling, given)
            ]
    return narrowed
