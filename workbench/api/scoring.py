"""Scores, leaderboards and comparisons."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
import pandas as pd

from workbench import jobs
from workbench.analysis.fields import Positions
from workbench.analysis.intervals import MIN_INPUTS
from workbench.analysis.scores import Scored, slice_difference, slice_scores, standings, text_scores
from workbench.analysis.significance import holm
from workbench.api.base import Names, Options, Selection, Where, resampling
from workbench.api.filtering import Filtering, check_applies, lacking
from workbench.arguments import as_list
from workbench.errors import CoverageWarning, WorkbenchError
from workbench.faithfulness import Method
from workbench.metrics import DEFAULT_METRICS
from workbench.scorer import Metric, RecordedScorer


@dataclass(frozen=True)
class Cell:
    """One metric on one slice."""

    labels: dict[str, Any]
    scored: Scored
    positions: Positions


class Scoring(Filtering):
    def scores(
        self,
        metrics: Names = None,
        by: Names = None,
        where: Where = None,
        systems: Names = None,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """Corpus scores with 95% intervals: system, <by>, metric, n, score, low, high, signature."""
        selection = self._select(where, systems, options)
        return self._score_table(selection, metrics, as_list(by), options, lambda cell: {})

    def leaderboard(
        self, metrics: Names = None, where: Where = None, systems: Names = None, **options: Unpack[Options]
    ) -> pd.DataFrame:
        """`scores` with `rank` and `group`, best first. Systems that share a letter cannot be told apart."""
        selection = self._select(where, systems, options)
        seed = resampling(options).seed
        table = self._score_table(
            selection, metrics, [], options, lambda cell: self._remembered(selection, cell, standings, seed)
        )
        if table.empty:
            return table.assign(rank=0, group="")
        first = table[table["metric"] == table["metric"].iloc[0]].set_index("system")["rank"]
        order = np.argsort(table["system"].map(first).to_numpy(dtype=float, na_value=np.inf), kind="stable")
        return table.iloc[order].astype({"rank": "Int64"}).reset_index(drop=True)

    def compare(
        self,
        a: str,
        b: str,
        metrics: Names = None,
        by: Names = None,
        where: Where = None,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """`a` minus `b` on the inputs they share: <by>, metric, n, delta, low, high, p, p_adjusted.

        `p_adjusted` is Holm's correction over all the rows.
        """
        selection = self._select(where, [a, b], options)
        if selection.systems != list(dict.fromkeys([a, b])):
            raise WorkbenchError("A comparison takes exactly two systems, and no `system` filter.")
        selection.systems[:] = [a, b]
        draws = resampling(options)
        cells = self._cells(selection, metrics, as_list(by), options)
        rows = [
            {**cell.labels, **self._remembered(selection, cell, slice_difference, draws)} for cell in cells
        ]
        table = pd.DataFrame(rows, columns=[*as_list(by), "metric", "n", "delta", "low", "high", "p"])
        table["p_adjusted"] = holm(table["p"].to_numpy(dtype=float))
        _note_small_slices(selection, table, "delta")
        signatures = (f"{cell.scored.metric.label}: {_signature(selection, cell)}" for cell in cells)
        selection.caption.extend([f"delta is {a} minus {b}.", *dict.fromkeys(signatures)])
        return selection.finish(table)

    def output_scores(
        self, metrics: Names = None, where: Where = None, systems: Names = None, **options: Unpack[Options]
    ) -> pd.DataFrame:
        """Each output's own score: system, input_id, metric, score. Their mean is not the corpus score."""
        selection = self._select(where, systems, options)
        rows, positions = selection.cells()
        tables = []
        for metric in self._metrics(selection, metrics, options):
            self._ensure(selection, metric.scorer, selection.outputs, metric.label, options)
            scores = text_scores(metric, selection.study.statistics(metric.scorer, selection.systems))
            tables.append(selection.table(rows, positions, metric=metric.name, score=scores[rows, positions]))
        return selection.finish(pd.concat(tables, ignore_index=True))

    def progress(
        self, metric: str, where: Where = None, systems: Names = None, **options: Unpack[Options]
    ) -> tuple[int, int]:
        """How many outputs have the metric stored, and how many could."""
        selection = self._select(where, systems, {**options, "compute": False})
        study, scorer = selection.study, self._metric(selection.study, metric, options).scorer
        done = int((study.measured(scorer, selection.systems) & selection.outputs).sum())
        return done, done + int((study.pending(scorer, selection.systems) & selection.outputs).sum())

    def start(
        self, metric: str, where: Where = None, systems: Names = None, **options: Unpack[Options]
    ) -> jobs.Job:
        """Computes a metric in a background thread. Any flag rate computes the flags."""
        if options.get("scheduler"):
            raise WorkbenchError("A background run computes on this machine. Give the scheduler to `scores`.")
        selection = self._select(where, systems, {**options, "compute": False})
        chosen = self._metric(selection.study, metric, options)
        label = "Flags" if isinstance(chosen.scorer, Method) else chosen.label
        check_applies(selection.study, chosen.scorer, label)
        return jobs.start(selection.study, chosen.scorer, selection.systems, selection.outputs, label)

    def jobs(self) -> list[jobs.Job]:
        """This process's latest background run of each scorer."""
        return jobs.of_dataset(self._study().row.id)

    def prefer(self, where: Where) -> None:
        """Has the background runs do these inputs next."""
        if running := [job for job in self.jobs() if job.running]:
            inputs = self._select(where, None, {"compute": False}).inputs
            for job in running:
                job.prefer(inputs)

    @property
    def default_metrics(self) -> list[str]:
        """BLEU, chrF++ and TER, or none where there are no references."""
        return [name for name in DEFAULT_METRICS if self.applies(name)]

    def applies(self, metric: str) -> bool:
        """Whether the dataset has the references or facts that the metric needs."""
        study = self._study()
        return not lacking(study, self._metric(study, metric, {}).scorer)

    def _metrics(self, selection: Selection, names: Names, options: Options) -> list[Metric]:
        chosen = (self.default_metrics or DEFAULT_METRICS) if names is None else as_list(names)
        if not chosen:
            raise WorkbenchError("Name at least one metric.")
        metrics = [self._metric(selection.study, name, options) for name in chosen]
        selection.metrics.update((metric.name, metric) for metric in metrics)
        return list(selection.metrics.values())

    def _scored(self, selection: Selection, metric: Metric, options: Options) -> Scored:
        study, systems, scorer = selection.study, selection.systems, metric.scorer
        check_applies(study, scorer, metric.label)
        eligible = (study.measured if isinstance(scorer, RecordedScorer) else study.scorable)(scorer, systems)
        _leave_out_rare_references(selection, eligible)
        applies = np.asarray(eligible.any(axis=1))
        shared = eligible[applies].all(axis=0) & selection.inputs & applies.any()
        for note in _coverage_notes(selection, metric, eligible, int(shared.sum())):
            selection.warn(note, CoverageWarning)
        self._ensure(selection, scorer, eligible & shared, metric.label, options)
        statistics = [
            values if yes else np.broadcast_to(np.nan, values.shape)
            for values, yes in zip(study.statistics(scorer, systems), applies, strict=True)
        ]
        return Scored(metric, statistics, applies, shared)

    def _cells(self, selection: Selection, metrics: Names, by: list[str], options: Options) -> list[Cell]:
        slices = selection.study.fields.crossed(by, selection.inputs)
        chosen = self._metrics(selection, metrics, options)
        scored = [self._scored(selection, metric, options) for metric in chosen] if selection.systems else []
        return [
            Cell(
                {**dict(zip(by, values, strict=True)), "metric": each.metric.name},
                each,
                members[each.shared[members]],
            )
            for values, members in slices
            for each in scored
        ]

    def _score_table(
        self,
        selection: Selection,
        metrics: Names,
        by: list[str],
        options: Options,
        further: Callable[[Cell], Mapping[str, Any]],
    ) -> pd.DataFrame:
        draws = resampling(options)
        count = len(selection.systems)
        columns: dict[str, list[Any]] = {
            name: [] for name in ("system", *by, "metric", "n", "score", "low", "high", "signature")
        }
        cells = self._cells(selection, metrics, by, options)
        for cell in cells:
            labels = {**cell.labels, "signature": _signature(selection, cell)}
            constant = {name: [value] * count for name, value in labels.items()}
            scores = self._remembered(selection, cell, slice_scores, draws)
            for name, values in {"system": selection.systems, **constant, **scores, **further(cell)}.items():
                columns.setdefault(name, []).extend(values)
        by_system = np.arange(len(cells) * count).reshape(len(cells), count).T.ravel()
        table = pd.DataFrame(columns).iloc[by_system].reset_index(drop=True)
        if draws.resamples:
            _note_small_slices(selection, table, "score")
        return selection.finish(table)

    def _remembered(
        self, selection: Selection, cell: Cell, analyse: Callable[..., Any], setting: object
    ) -> Any:
        """Pages ask for the same slices again and again."""
        scored, scorer = cell.scored, cell.scored.metric.scorer
        if not scored.is_complete(cell.positions) or isinstance(scorer, RecordedScorer):
            return analyse(scored, cell.positions, setting)
        key = (analyse, scored.metric.name, scorer.key, *selection.systems, cell.positions.tobytes(), setting)
        return selection.study.remember(key, lambda: analyse(scored, cell.positions, setting))


def _signature(selection: Selection, cell: Cell) -> str:
    study, scorer = selection.study, cell.scored.metric.scorer
    references = np.unique(study.reference_counts[cell.positions]).tolist() or [0]
    return study.remember(("signature", scorer.key, *references), lambda: scorer.signature(references))


def _leave_out_rare_references(selection: Selection, eligible: np.ndarray) -> None:
    """Few inputs have a fifth reference, and every system would be scored on those alone."""
    names = selection.systems
    rows = [names.index(name) for name in selection.study.reference_systems if name in names]
    for row in rows[1:]:
        if (eligible[rows[0]] & ~eligible[row] & selection.inputs).any():
            eligible[row] = False
            selection.warn(
                "References that only some of these inputs have get no score. Filter by n_references."
            )


def _coverage_notes(selection: Selection, metric: Metric, eligible: np.ndarray, shared: int) -> Iterator[str]:
    chosen = int(selection.inputs.sum())
    covered = (eligible & selection.inputs).sum(axis=1)
    applies = np.asarray(eligible.any(axis=1))
    if not applies.all():
        names = ", ".join(name for name, yes in zip(selection.systems, applies, strict=True) if not yes)
        yield f"{metric.label} has no score for {names}."
    anyone = int((eligible.any(axis=0) & selection.inputs).sum())
    if shared < anyone:
        partial = [(name, n) for name, n, yes in zip(selection.systems, covered, applies, strict=True) if yes]
        listed = ", ".join(f"{name} has {n:,}" for name, n in partial if n < anyone)
        yield (
            f"The systems cover different inputs ({listed} of {anyone:,}), "
            f"so all are scored on the {shared:,} they share."
            + " Choose fewer systems to keep more inputs."
            * (2 * shared < anyone)
        )
    if applies.any() and anyone < chosen:
        study = selection.study
        if isinstance(metric.scorer, RecordedScorer):
            yield f"{metric.label} is recorded for {anyone:,} of {chosen:,} inputs."
        else:
            no_output = not study.present(selection.systems)[:, selection.inputs].any(axis=0).all()
            causes = [*(["outputs"] if no_output else []), *metric.scorer.needs]
            yield f"{chosen - anyone:,} of {chosen:,} inputs are left out for lack of {' or '.join(causes)}."


def _note_small_slices(selection: Selection, table: pd.DataFrame, estimate: str) -> None:
    if (table[estimate].notna() & table["low"].isna() & (table["n"] < MIN_INPUTS)).any():
        selection.notes.append(f"Slices of fewer than {MIN_INPUTS} inputs are too small for an interval.")
