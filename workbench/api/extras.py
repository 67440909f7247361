"""What was worked out elsewhere: fields to slice by, and scores of outputs."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from typing import Any
from uuid import uuid4

import numpy as np

from workbench.api.base import DatasetBase, warn
from workbench.arguments import checked_name
from workbench.errors import CoverageWarning, WorkbenchError, unknown
from workbench.metrics.arithmetic import mean_of
from workbench.readers import Columns, read_fields, read_scores
from workbench.readers.files import as_path
from workbench.records import Scalar
from workbench.scorer import Floats, Metric, RecordedScorer
from workbench.store import catalog, changes, imported_scores
from workbench.store.catalog import ADDED_FIELDS, IMPORTED_METRICS
from workbench.study import Study


class ImportedScorer(RecordedScorer):
    """A slice's score is the mean of its outputs' scores."""

    width = 2

    def __init__(self, study: Study, name: str) -> None:
        self._study, self._name = study, name

    @property
    def key(self) -> str:
        return f"imported:{self._name}|mean of the outputs' scores"

    def recorded(self, systems: Sequence[str]) -> Floats:
        scores = self._study.remember(self.key, self._load)
        none = np.full(len(self._study.inputs), np.nan)
        values = np.reshape([scores.get(name, none) for name in systems], (len(systems), len(none)))
        return np.stack([values, np.where(np.isnan(values), np.nan, 1)], axis=-1)

    def _load(self) -> dict[str, Floats]:
        study = self._study
        identifiers = [system.id for system in study.row.systems]
        found = imported_scores.load(study.database, self._name, identifiers)
        keys = study.text_keys(list(study.systems))
        cells = np.searchsorted(identifiers, found["system_id"]), found["position"]
        scores = np.full(keys.shape, np.nan)
        scores[cells] = np.where(keys[cells] == found["text_key"], found["score"], np.nan)
        return dict(zip(study.systems, scores, strict=True))


class Extras(DatasetBase):
    def add_fields(
        self, source: Any, name: str | None = None, *, columns: Columns | None = None, replace: bool = False
    ) -> list[str]:
        """Adds fields to slice by, from a table or a mapping by id, or a list in order. Returns their names.

        `name` names a lone field (by default the file's stem), or chooses one of several columns.
        """
        study = self._study()
        fields = _named(read_fields(source, study.inputs, columns=columns), name, source, "field")
        for field, values in fields.items():
            present = [item.fields.get(field) for item in study.inputs]
            if not replace and present != values and any(value is not None for value in present):
                raise WorkbenchError(
                    f"The dataset '{self.name}' already has other values for the field '{field}'. Choose "
                    "another name, or replace them (replace=True, or --replace)."
                )
        self._set_fields(study, fields, {*study.setting(ADDED_FIELDS, []), *fields})
        known = self.fields
        return [f"source_{field}" if f"source_{field}" in known else field for field in fields]

    @property
    def added_fields(self) -> list[str]:
        return self._study().setting(ADDED_FIELDS, [])

    def remove_field(self, name: str) -> None:
        """Removes one of `added_fields`."""
        study = self._study()
        added = study.setting(ADDED_FIELDS, [])
        field = name if name in added else name.removeprefix("source_")
        if field not in added:
            raise unknown("added field", name, added)
        self._set_fields(study, {field: [None] * len(study.inputs)}, set(added) - {field})

    def add_scores(
        self,
        source: Any,
        metric: str | None = None,
        system: str | None = None,
        *,
        higher_is_better: bool | None = None,
        columns: Columns | None = None,
        replace: bool = False,
    ) -> list[str]:
        """Adds scores of the outputs as they are now, which then act as metrics. Returns their names.

        `metric` and `system` name what the source does not, or choose among what it does. Higher is better
        for a new metric, unless said otherwise.
        """
        study = self._study()
        found = read_scores(source, study.inputs, columns=columns, outputs_of=_outputs_of(study, system))
        # An exported table also holds the inputs' size and such.
        found = {name: found[name] for name in found if name == metric or name not in self.fields} or found
        scores = {}
        for name, by_system in _named(found, metric, source, "metric").items():
            scores[self._free_metric_name(study, name)] = _score_array(study, by_system, system)
        for name, (systems, values) in scores.items():
            stored = ImportedScorer(study, name).recorded(systems)[..., 0]
            if not replace and (~np.isnan(stored) & (stored != values)).any():
                raise WorkbenchError(
                    f"Some of these outputs already have other {name} scores. Choose another name, or replace "
                    "them (replace=True, or --replace)."
                )
        with self._database.write():
            catalog.unchanged(self._database, study.row, study.row.systems)
            metrics = self._study().setting(IMPORTED_METRICS, {})
            for name, (systems, values) in scores.items():
                identifiers = [study.systems[each].id for each in systems]
                imported_scores.save(self._database, name, identifiers, study.text_keys(systems), values)
                usual = metrics.get(name, {}).get("higher_is_better", True)
                direction = usual if higher_is_better is None else bool(higher_is_better)
                # The version tells every process that what it has cached is stale.
                metrics[name] = {"higher_is_better": direction, "version": uuid4().hex}
            catalog.set_setting(self._database, study.row.id, IMPORTED_METRICS, metrics)
        return list(scores)

    @property
    def imported_metrics(self) -> list[str]:
        return list(self._study().setting(IMPORTED_METRICS, {}))

    def remove_scores(self, metric: str) -> None:
        """Removes one of `imported_metrics`."""
        with self._database.write():
            study = self._study()
            metrics = study.setting(IMPORTED_METRICS, {})
            if metrics.pop(metric, None) is None:
                raise unknown("imported metric", metric, metrics)
            imported_scores.remove(self._database, metric, [system.id for system in study.row.systems])
            catalog.set_setting(self._database, study.row.id, IMPORTED_METRICS, metrics)

    def _own_metrics(self, study: Study) -> dict[str, Metric]:
        return super()._own_metrics(study) | {
            name: Metric(
                name, name, ImportedScorer(study, name), mean_of(0), about["higher_is_better"], decimals=3
            )
            for name, about in study.setting(IMPORTED_METRICS, {}).items()
        }

    def _free_metric_name(self, study: Study, name: str) -> str:
        """Scores from elsewhere must never pass for the workbench's own."""
        imported = study.setting(IMPORTED_METRICS, {})
        if name.casefold() not in {each.casefold() for each in self.metrics if each not in imported}:
            return name
        warn(f"The workbench has its own metric '{name}', so these scores are named '{name}-imported'.")
        return f"{name}-imported"

    def _set_fields(self, study: Study, fields: Mapping[str, list[Scalar | None]], added: set[str]) -> None:
        inputs = []
        for position, item in enumerate(study.inputs):
            merged = {**item.fields, **{name: values[position] for name, values in fields.items()}}
            kept = {name: value for name, value in merged.items() if value is not None}
            inputs.append(dataclasses.replace(item, fields=kept))
        with self._database.write():
            changes.set_fields(self._database, study.row, inputs)
            catalog.set_setting(self._database, study.row.id, ADDED_FIELDS, sorted(added))


def _named(found: dict[str, Any], name: str | None, source: Any, kind: str) -> dict[str, Any]:
    if name is not None:
        if len(found) > 1 and name not in found:
            raise unknown(f"{kind} in the table called", name, found)
        found = {name: found.get(name) or next(iter(found.values()))}
    elif "" in found:
        if not (path := as_path(source)):
            raise WorkbenchError(f"Give the {kind} a name.")
        found = {path.stem: found[""]}
    return {checked_name(kind, each): values for each, values in found.items()}


def _outputs_of(study: Study, chosen: str | None) -> Callable[[str], list[str | None] | None]:
    def outputs(named: str) -> list[str | None] | None:
        name = named or chosen
        return (
            study.texts([name], np.arange(len(study.inputs)))[0].tolist() if name in study.systems else None
        )

    return outputs


def _score_array(
    study: Study, by_system: Mapping[str, list[float | None]], chosen: str | None
) -> tuple[list[str], Floats]:
    """The systems, and their scores with NaN for none."""
    if "" in by_system:
        if chosen is None and len(study.systems) != 1:
            raise WorkbenchError("Say which system the scores are of (system=, or --system).")
        by_system = {chosen or next(iter(study.systems)): by_system[""]}
    elif chosen is not None:
        if chosen not in by_system:
            raise unknown("system in the table called", chosen, by_system)
        by_system = {chosen: by_system[chosen]}
    systems = list(by_system)
    for name in systems:
        if name not in study.systems:
            raise unknown("system", name, study.systems)
    values = np.array(list(by_system.values()), dtype=float)
    if stray := int((~np.isnan(values) & ~study.present(systems)).sum()):
        warn(
            f"{stray:,} scores are left out, since their system has no output for that input.",
            CoverageWarning,
        )
    return systems, np.where(study.present(systems), values, np.nan)
