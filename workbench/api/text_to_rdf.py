"""Datasets whose input is a text, and whose outputs are sets of triples."""

from dataclasses import fields
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import pandas as pd

from workbench.analysis.fields import Mask
from workbench.analysis.scores import Scored
from workbench.api.base import Names, Options, Selection, Where
from workbench.api.human import HumanEvaluation
from workbench.api.reading import Reading
from workbench.arguments import as_list
from workbench.errors import WorkbenchError, unknown
from workbench.faithfulness import Method
from workbench.intake import TEXT_TO_RDF
from workbench.metrics import registered_names
from workbench.metrics.triple_pair import MATCHINGS
from workbench.metrics.triple_sets import F1S, match_triples
from workbench.metrics.triples import DEFAULT_TRIPLE_METRICS, STATISTICS, TRIPLE_METRICS, TripleScorer
from workbench.scorer import Metric, Scorer
from workbench.study import Study

if TYPE_CHECKING:
    from workbench.views.side_by_side import SideBySide


class TextToRdf(HumanEvaluation, Reading):
    def triple_matches(
        self, where: Where = None, systems: Names = None, **options: Unpack[Options]
    ) -> pd.DataFrame:
        """system, input_id, status, fact, gold, candidate, and the pair's four F1s.

        `status` is matched, partly matched, missed, spurious or malformed.
        """
        selection = self._select(where, systems, options)
        if selection.study.row.task != TEXT_TO_RDF:
            raise other_task(selection.study, "Matching triples")
        rows, positions = selection.cells()
        records = [
            (
                *(selection.systems[row], item.id, match.status, match.fact),
                None if match.fact is None else " | ".join(item.triples[match.fact]),
                *(match.line, *match.scores[F1S]),
            )
            for row, position, text in zip(
                rows, positions, self._texts_of(selection, rows, positions), strict=True
            )
            for item in [selection.study.inputs[position]]
            for match in match_triples(item.triples, text)
        ]
        columns = ["system", "input_id", "status", "fact", "gold", "candidate"]
        table = pd.DataFrame(records, columns=[*columns, *(f"f1_{matching}" for matching in MATCHINGS)])
        return selection.finish(table.astype({"fact": "Int64"}))

    def show(self, input_id: str, systems: Names = None, **settings: Any) -> "SideBySide":
        """The side-by-side view; for text-to-RDF, each output's triples against the gold ones.

        `graph=True` draws the facts as a graph, and `grid=True` adds a fact x system grid. `against` is a system
        or `reference-1`, to show word differences from.
        """
        view = super().show(input_id, systems, **settings)
        if self.task != TEXT_TO_RDF:
            return view
        from workbench.views.triple_matches import TripleMatches

        return TripleMatches(**{each.name: getattr(view, each.name) for each in fields(view) if each.init})

    @property
    def built_in_systems(self) -> list[str]:
        """The references and the template baseline, which stand as systems when named in `systems`."""
        return [] if self.task == TEXT_TO_RDF else super().built_in_systems

    @property
    def default_metrics(self) -> list[str]:
        """BLEU, chrF++ and TER, or none where there are no references. For text-to-RDF, the four F1s."""
        return list(DEFAULT_TRIPLE_METRICS) if self.task == TEXT_TO_RDF else super().default_metrics

    def applies(self, metric: str) -> bool:
        """Whether the metric is for this task, and the dataset has the references or facts that it needs."""
        return not self._is_for_other_task(self._study(), metric) and super().applies(metric)

    @property
    def _computed_metrics(self) -> list[str]:
        if self.task == TEXT_TO_RDF:
            return [*TRIPLE_METRICS, *registered_names()]
        return super()._computed_metrics

    def _is_for_other_task(self, study: Study, name: object) -> bool:
        if not isinstance(name, str):
            return False
        if study.row.task != TEXT_TO_RDF:
            return name.lower() in TRIPLE_METRICS and name not in self._own_metrics(study)
        if name.lower() in TRIPLE_METRICS or name in registered_names() or name in self._own_metrics(study):
            return False
        super()._metric(study, name, {})  # refuses a name that is no metric at all
        return True

    def _metric(self, study: Study, name: str, options: Options) -> Metric:
        if self._is_for_other_task(study, name):
            raise other_task(study, f"The metric {name}")
        if study.row.task == TEXT_TO_RDF and isinstance(name, str) and name.lower() in TRIPLE_METRICS:
            return TRIPLE_METRICS[name.lower()]
        return super()._metric(study, name, options)

    def _systems(self, study: Study, names: Names) -> list[str]:
        names = None if names is None else as_list(names)
        if study.row.task == TEXT_TO_RDF and (absent := [n for n in names or [] if n not in study.systems]):
            raise unknown("system", absent[0], study.systems)
        return super()._systems(study, names)

    def _ensure(
        self, selection: Selection, scorer: Scorer, wanted: Mask, label: str, options: Options
    ) -> None:
        if selection.study.row.task == TEXT_TO_RDF and isinstance(scorer, Method):
            raise other_task(selection.study, "Flagging")
        super()._ensure(selection, scorer, wanted, label, options)

    def _scored(self, selection: Selection, metric: Metric, options: Options) -> Scored:
        scored = super()._scored(selection, metric, options)
        if isinstance(metric.scorer, TripleScorer):
            column = STATISTICS.index("malformed")
            for system, statistics in zip(selection.systems, scored.statistics, strict=True):
                if len(faulty := np.flatnonzero((statistics[:, column] > 0) & scored.shared)):
                    count = int(statistics[faulty, column].sum())
                    selection.warn(
                        f"{system} has {count:,} malformed triple{'s' * (count > 1)}, counted as wrong, the first "
                        f"for the input {selection.study.inputs[faulty[0]].id}. `triple_matches` "
                        "(`workbench triples --status malformed`) lists them."
                    )
        return scored


def other_task(study: Study, what: str) -> WorkbenchError:
    if study.row.task == TEXT_TO_RDF:
        return WorkbenchError(
            f"{what} does not apply: it is for texts, and the outputs of the text-to-RDF dataset "
            f"'{study.row.name}' are triples. Their metrics are {', '.join(TRIPLE_METRICS)}."
        )
    return WorkbenchError(
        f"{what} does not apply: it is for text-to-RDF, and the outputs of the dataset '{study.row.name}' are "
        'texts. Import a text-to-RDF dataset with task="text-to-rdf" (--task text-to-rdf).'
    )
