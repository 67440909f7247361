"""Taking a snapshot of a dataset's evaluation."""

import json
from importlib.metadata import version
from typing import Any, Unpack

import numpy as np

from workbench.analysis.fields import spelling
from workbench.api.base import Names, Options, Selection, Where, resampling
from workbench.api.estimating import Estimating
from workbench.arguments import as_list, checked_name
from workbench.errors import WorkbenchError
from workbench.quality.metric import EstimatorScorer
from workbench.scorer import Metric, RecordedScorer
from workbench.snapshots import parts
from workbench.snapshots.snapshot import FORMAT, Snapshot, as_content, identifier_of
from workbench.store import snapshots
from workbench.study import Study

_PACKAGES = ("d2t-workbench", "sacrebleu", "nltk", "numpy", "scipy", "torch", "transformers")


class Freezing(Estimating):
    def snapshot(
        self,
        metrics: Names = None,
        by: Names = None,
        where: Where = None,
        systems: Names = None,
        *,
        licence: str | None = None,
        title: str | None = None,
        **options: Unpack[Options],
    ) -> Snapshot:
        """Freezes the leaderboard, and the scores `by` any fields. The same evaluation has the same `id`."""
        selection = self._select(where, systems, options)
        if not selection.systems or not selection.inputs.any():
            raise WorkbenchError("There is nothing to freeze: no system, or no input that the filters keep.")
        # The order in which systems were added is no part of an evaluation.
        names = sorted(selection.systems)
        chosen = self._metrics(selection, metrics, options)
        kept: dict[str, bytes] = {}

        def keep(part: bytes | None) -> str | None:
            if part is None:
                return None
            kept[digest := parts.checksum(part)] = part
            return digest

        study = selection.study
        content: dict[str, Any] = {
            "format": FORMAT,
            "title": None if title is None else checked_name("snapshot", title),
            "licence": None if licence is None else checked_name("licence", licence),
            "dataset": {
                **{"name": self.name, "task": study.row.task, "lang": study.row.lang},
                **{"inputs": len(study.inputs), "sha256": keep(parts.of_inputs(study))},
            },
            "systems": [
                {"name": name, "outputs": int(present.sum()), "sha256": keep(parts.of_outputs(study, name))}
                for name, present in zip(names, study.present(names), strict=True)
            ],
            "metrics": [{**_described(m), "sha256": keep(_basis(study, names, m))} for m in chosen],
            "settings": _settings(selection, as_list(by), where, options),
        }
        asked = [metric.name for metric in chosen]
        content |= self._frozen_results(asked, names, content["settings"], options.get("compute", True))

        if self._study().row != study.row or self._changes_since(content):
            raise WorkbenchError(f"The dataset '{self.name}' changed meanwhile. Take the snapshot again.")
        identifier = identifier_of(content)
        software = json.dumps({name: version(name) for name in _PACKAGES})
        snapshots.add(self._database, identifier, parts.canonical(content).decode(), software, kept)
        return Snapshot.from_row(snapshots.starting_with(self._database, identifier)[0])

    def _changes_since(self, content: dict[str, Any]) -> list[str]:
        frozen = {each["name"]: each["sha256"] for each in content["systems"]}
        inputs, systems = parts.current_checksums(self._study(), list(frozen))
        changes = (
            [] if inputs == content["dataset"]["sha256"] else ["The inputs or their fields have changed."]
        )
        changes += [
            f"{system} has been {'replaced' if system in systems else 'removed or renamed'}."
            for system, digest in frozen.items()
            if systems.get(system) != digest
        ]
        return changes or [
            f"What {metric['label']} rests on has changed."
            for metric in content["metrics"]
            if metric["sha256"]
            and parts.checksum(self._current_basis(metric["name"], list(frozen))) != metric["sha256"]
        ]

    def _current_basis(self, metric: str, systems: list[str]) -> bytes:
        """Empty if the dataset no longer has the metric."""
        study = self._study()
        found = self._own_metrics(study).get(metric)
        return (found and _basis(study, systems, found)) or b""

    def _frozen_results(
        self, metrics: list[str], systems: list[str], settings: dict[str, Any], compute: bool = True
    ) -> dict[str, Any]:
        """Checking a snapshot takes the same road, from the settings that it holds."""
        where = {"input_id": settings["input_ids"]} if settings["input_ids"] else None
        options = {**settings["options"], "compute": compute}
        board = self.leaderboard(metrics, where, systems, **options)
        if len(lacking := board[board["score"].isna() & (board["n"] > 0)]):
            raise WorkbenchError(
                f"{', '.join(lacking['metric'].unique())} is not computed for every output yet, so cannot be frozen."
            )
        slices = self.scores(metrics, settings["by"], where, systems, **options) if settings["by"] else None
        return {"leaderboard": as_content(board), "slices": None if slices is None else as_content(slices)}


def _described(metric: Metric) -> dict[str, Any]:
    return {
        **{key: getattr(metric, key) for key in ("name", "label", "higher_is_better", "decimals", "rate")},
        "recorded": isinstance(metric.scorer, RecordedScorer),
        "models": [model.identity for model in metric.scorer.models],
    }


def _basis(study: Study, systems: list[str], metric: Metric) -> bytes | None:
    """What the metric rests on besides the texts: people's judgements, imported scores or an estimator."""
    if isinstance(metric.scorer, RecordedScorer):
        return parts.of_statistics(study.statistics(metric.scorer, systems))
    return metric.scorer.estimator.content if isinstance(metric.scorer, EstimatorScorer) else None


def _settings(selection: Selection, by: list[str], where: Where, options: Options) -> dict[str, Any]:
    study, draws = selection.study, resampling(options)
    chosen = [study.inputs[position].id for position in np.flatnonzero(selection.inputs)]
    return {
        "by": by,
        "where": {
            key: sorted(map(spelling, [None] if values is None else as_list(values)))
            for key, values in (where or {}).items()
        },
        # A filter on tags or flags may keep other inputs tomorrow.
        "input_ids": None if selection.inputs.all() else chosen,
        "templates": study.setting("templates", {}),
        "options": {
            "lowercase": bool(options.get("lowercase", False)),
            "tokenize": options.get("tokenize"),
            "method": options.get("method", "default"),
            "resamples": int(draws.resamples),
            "seed": int(draws.seed),
        },
    }
