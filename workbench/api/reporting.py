"""A whole study in one HTML file."""

from collections.abc import Iterator
from os import PathLike
from typing import Any, Unpack

import pandas as pd

from workbench.analysis.flag_rates import FLAG_RATES
from workbench.api.base import Names, Options, Where, resampling
from workbench.api.human import HumanEvaluation
from workbench.api.showing import Showing
from workbench.arguments import as_list
from workbench.errors import WorkbenchError
from workbench.saving import write_file
from workbench.views.report import Report

_RATES = list(FLAG_RATES)[:3]
_FINDINGS = 10
_SYSTEMS_SHOWN = 4


class Reporting(HumanEvaluation, Showing):
    def report(
        self,
        path: str | PathLike[str],
        metrics: Names = None,
        by: Names = None,
        where: Where = None,
        systems: Names = None,
        **options: Unpack[Options],
    ) -> None:
        """Writes one HTML file that opens offline. Flags are in it once they are complete; it starts no flagging."""
        selection = self._select(where, systems, options)
        if not (selection.outputs.any()):
            raise WorkbenchError("There is nothing to report: no system has an output that the filter keeps.")
        query: dict[str, Any] = {"where": where, "systems": selection.systems, **options}
        names = as_list(metrics) or self.default_metrics or ["length"]
        leaderboard = self.leaderboard(names, **query)
        done, total = self.progress(_RATES[0], **query) if self.applies(_RATES[0]) else (0, 0)
        flagged = 0 < total == done
        directed = [name for name in names if self.metric(name).higher_is_better is not None]
        searched = [self.main_metric] if self.main_metric in directed else directed[:1]
        searched += _RATES[:2] if flagged else []
        findings = self.findings(searched, limit=_FINDINGS, **query) if searched else pd.DataFrame()
        fields = as_list(by) or [name for name in ("category", "size") if name in self.fields]
        report = Report(
            dataset=self.name,
            lang=self.lang,
            inputs=int(selection.inputs.sum()),
            where=where or {},
            colours=self.colours,
            resampling=resampling(options),
            leaderboard=leaderboard,
            breakdowns=[self.scores(names, field, **query) for field in fields],
            findings=findings,
            finding_examples=list(self._finding_examples(findings, selection.systems, options)),
            flag_progress=(done, total),
            flag_rates=self.leaderboard(_RATES, **query) if flagged else None,
            tag_rates=self.tag_rates(where=where, systems=selection.systems),
            examples=[
                self.show(input_id, selection.systems, **options)
                for input_id in self.examples(
                    sort="disagreement" if len(selection.systems) > 1 else "worst", metric=names[0], **query
                )["input_id"][:3]
            ],
        )
        write_file(report.html(), path)

    def _finding_examples(
        self, findings: pd.DataFrame, systems: list[str], options: Options
    ) -> Iterator[list[Any]]:
        for row in findings.to_dict("records"):
            own = [row["system"]] if isinstance(row["system"], str) else []
            chosen = self.examples(
                row["where"], own or systems, "worst" if own else "hardest", row["metric"], **options
            )
            shown = [*own, *(name for name in systems if name not in own)][:_SYSTEMS_SHOWN]
            yield [self.show(input_id, shown, **options) for input_id in chosen["input_id"][:2]]
