"""Inputs, outputs and single examples."""

from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd

from workbench.analysis.scores import text_scores
from workbench.api.base import Names, Options, Selection, Where
from workbench.api.flagging import Flagging
from workbench.api.scoring import Scoring
from workbench.api.tagging import Tagging
from workbench.errors import WorkbenchError, unknown
from workbench.example import Example, Output
from workbench.faithfulness import Judgement, align
from workbench.scorer import Floats, Metric, RecordedScorer
from workbench.store import results

if TYPE_CHECKING:
    from workbench.views.side_by_side import SideBySide

SORTS = ("worst", "best", "gap", "disagreement", "hardest")


class Reading(Scoring, Flagging, Tagging):
    def inputs(self, where: Where = None, **options: Unpack[Options]) -> pd.DataFrame:
        """input_id, triples, references, and the fields."""
        selection = self._select(where, None, options)
        items = [selection.study.inputs[position] for position in np.flatnonzero(selection.inputs)]
        table = selection.study.fields.table[selection.inputs].reset_index(drop=True)
        table.insert(1, "triples", pd.Series([list(item.triples) for item in items], dtype=object))
        table.insert(2, "references", pd.Series([list(item.references) for item in items], dtype=object))
        return table

    def outputs(self, where: Where = None, systems: Names = None, **options: Unpack[Options]) -> pd.DataFrame:
        """system, input_id, text, and the input's fields. An input with no output has no row."""
        selection = self._select(where, systems, options)
        rows, positions = selection.cells()
        table = selection.table(
            rows, positions, text=pd.array(self._texts_of(selection, rows, positions), dtype="str")
        )
        fields = selection.study.fields.table.drop(columns="input_id").iloc[positions].reset_index(drop=True)
        return selection.finish(pd.concat([table, fields], axis=1))

    def examples(
        self,
        where: Where = None,
        systems: Names = None,
        sort: str | None = None,
        metric: str | None = None,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """The inputs that a filter keeps: input_id and, if sorted, the `value` they are sorted by.

        `worst` and `best` go by the systems' mean score, `gap` by how far the first system is behind the
        second, `disagreement` by the standard deviation of their scores, and `hardest` by the best of them.
        """
        selection = self._select(where, systems, options)
        positions = np.flatnonzero(selection.inputs)
        table = pd.DataFrame({"input_id": selection.study.fields.table["input_id"].array[positions]})
        if sort is not None:
            chosen = self._metrics(selection, metric, options)[0]
            value, sign = _sort_values(
                sort, chosen, self._text_scores(selection, chosen, options)[:, positions]
            )
            table = (
                table.assign(value=value).iloc[np.argsort(sign * value, kind="stable")].reset_index(drop=True)
            )
        return selection.finish(table)

    def example(self, input_id: str, systems: Names = None, **options: Unpack[Options]) -> Example:
        """One input with its outputs and whatever scores, flags and tags are stored. It runs no model."""
        with self._database.read():
            selection = self._select(None, systems, options)
            study, names = selection.study, selection.systems
            position = study.position(input_id)
            at = np.array([position])
            texts = study.texts(names, at)[:, 0]
            method = self._method(study, options)
            details = study.details(method, names, np.arange(len(names)), at.repeat(len(names)))
        item = study.inputs[position]
        tags = self._standing_tags(study)
        tags = tags[(tags["input_id"] == item.id) & ~tags["stale"]]
        records = tags.astype(object).where(tags.notna(), None).to_dict("records")
        scores = {
            (metric.label, metric.decimals): text_scores(
                metric, [v[at] for v in study.statistics(metric.scorer, names)]
            )
            for metric in self._stored_metrics(selection)
            if metric.scorer.key != method.key and not metric.scorer.summary_only
        }
        outputs = []
        for row, (name, text, detail) in enumerate(zip(names, texts, details, strict=True)):
            stored = study.systems.get(name)
            judgement = Judgement.from_json(detail) if detail else None
            output = Output(
                name,
                stored.colour if stored else None,
                text,
                [fact.spans for fact in judgement.facts] if judgement else align(item.triples, text or ""),
                judgement,
                {
                    label: f"{s[row, 0]:.{places}f}"
                    for (label, places), s in scores.items()
                    if not np.isnan(s[row, 0])
                },
                [tag for tag in records if tag["system"] == name],
                stored.note if stored else None,
            )
            outputs.append(output)
        return Example(item, study.fields.of(position), outputs)

    def show(
        self,
        input_id: str,
        systems: Names = None,
        *,
        graph: bool = False,
        grid: bool = False,
        against: str | None = None,
        **options: Unpack[Options],
    ) -> "SideBySide":
        """The side-by-side view. `against` is a system or `reference-1`, to show word differences from."""
        from workbench.views.side_by_side import SideBySide

        base = self.example(input_id, [against], **options).outputs[0] if against else None
        return SideBySide(self.example(input_id, systems, **options), graph, grid, base)

    @property
    def colours(self) -> dict[str, int]:
        """Each system's place in the palette, which it keeps for as long as it is in the store."""
        return {name: system.colour for name, system in self._study().systems.items()}

    @property
    def stored_metrics(self) -> list[str]:
        """The metrics that some output already has."""
        return [metric.name for metric in self._stored_metrics(self._select(None, None, {}))]

    def stored_scores(self) -> pd.DataFrame:
        """`output_scores` for everything that is stored, computing nothing."""
        selection = self._select(None, None, {})
        tables = [
            selection.table(*selection.cells(np.zeros_like(selection.outputs)), metric="", score=np.nan)
        ]
        for metric in self._stored_metrics(selection):
            scores = text_scores(metric, selection.study.statistics(metric.scorer, selection.systems))
            rows, positions = selection.cells(~np.isnan(scores))
            tables.append(selection.table(rows, positions, metric=metric.name, score=scores[rows, positions]))
        return selection.finish(pd.concat(tables, ignore_index=True))

    def stored_flags(self) -> pd.DataFrame:
        """`flags` for the outputs that have them, computing nothing."""
        selection = self._select(None, None, {})
        return self._flag_table(selection, self._method(selection.study, {}))

    def _stored_metrics(self, selection: Selection) -> list[Metric]:
        study = selection.study
        saved = results.counts(self._database)
        computed = study.remember(
            ("metrics", *self._computed_metrics), lambda: self._buildable_metrics(selection)
        )
        return [
            metric
            for metric in [*computed, *self._own_metrics(study).values()]
            if isinstance(metric.scorer, RecordedScorer)
            or (metric.scorer.key in saved and study.measured(metric.scorer, selection.systems).any())
        ]

    def _buildable_metrics(self, selection: Selection) -> list[Metric]:
        metrics = []
        for name in self._computed_metrics:
            try:
                metrics.append(self._metric(selection.study, name, {}))
            except WorkbenchError:
                continue  # it does not exist for this language
        return metrics

    def _text_scores(self, selection: Selection, metric: Metric, options: Options) -> Floats:
        study, names = selection.study, selection.systems
        self._ensure(selection, metric.scorer, study.present(names) & selection.inputs, metric.label, options)
        return text_scores(metric, study.statistics(metric.scorer, names)).reshape(
            len(names), len(study.inputs)
        )


def _sort_values(sort: str, metric: Metric, scores: Floats) -> tuple[Floats, int]:
    """Each input's value, and the sign that puts the wanted ones first in ascending order."""
    if sort not in SORTS:
        raise unknown("order", sort, SORTS)
    better = -1 if metric.higher_is_better is False else 1
    if sort == "gap":
        if len(scores) < 2:
            raise WorkbenchError("Sorting by the gap takes two systems.")
        return scores[0] - scores[1], better
    known = np.ma.masked_invalid(scores)
    if sort == "disagreement":
        return known.std(axis=0).filled(np.nan), -1
    if sort == "hardest":
        return better * (better * known).max(axis=0).filled(np.nan), better
    return known.mean(axis=0).filled(np.nan), better if sort == "worst" else -better
