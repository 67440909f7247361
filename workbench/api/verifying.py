"""Checking a snapshot by computing it afresh, in a store that holds nothing else."""

import json
import math
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.api.base import Options
from workbench.api.freezing import Freezing
from workbench.errors import WorkbenchError, WorkbenchWarning
from workbench.metrics.arithmetic import mean_of
from workbench.quality.estimator import PREFIX, Estimator
from workbench.quality.metric import estimator_metric
from workbench.scorer import Floats, Metric, RecordedScorer
from workbench.snapshots import parts
from workbench.snapshots.snapshot import Snapshot, identifier_of
from workbench.store import catalog
from workbench.store.database import Database, open_database
from workbench.study import Study

OK, DIFFERS, UNCHECKED = "ok", "differs", "not checked"
# What was checked, of what, the status, and why.
Check = tuple[str, str, str, str]
_NUMBERS = ("n", "score", "low", "high", "rank", "group")


def verify(snapshot: Snapshot, available: Mapping[str, bytes]) -> pd.DataFrame:
    """`available` holds data by its supposed checksum."""
    intact = identifier_of(snapshot.content) == snapshot.id
    detail = "" if intact else "The content was changed after the snapshot was taken."
    checks = [("identifier", snapshot.id, OK if intact else DIFFERS, detail)]
    if intact:
        checks += _check_content(snapshot.content, available)
    table = pd.DataFrame(checks, columns=["check", "of", "status", "detail"])
    table.attrs["verified"] = bool((table["status"] == OK).all())
    return table


def _check_content(content: dict[str, Any], available: Mapping[str, bytes]) -> Iterator[Check]:
    data = [("inputs", content["dataset"]), *(("outputs", system) for system in content["systems"])]
    found = [(kind, each["name"], *_check_part(each["sha256"], available)) for kind, each in data]
    yield from found
    if any(status != OK for _, _, status, _ in found):
        yield from (
            ("results", each["name"], UNCHECKED, "Its data is lacking.") for each in content["metrics"]
        )
        return
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        # The snapshot holds the notes that were given when it was taken.
        warnings.simplefilter("ignore", WorkbenchWarning)
        replica = _Replica(open_database(Path(folder) / "replica.duckdb"), content, available)
        for metric in content["metrics"]:
            status, detail = _check_part(metric["sha256"], available) if metric["sha256"] else (OK, "")
            yield "results", metric["name"], *(replica.check(metric) if status == OK else (status, detail))


def _check_part(digest: str, available: Mapping[str, bytes]) -> tuple[str, str]:
    if digest not in available:
        return UNCHECKED, f"This store has no data with the checksum {digest[:12]}…."
    if parts.checksum(available[digest]) != digest:
        return DIFFERS, "The store's copy of the data does not have its checksum."
    return OK, ""


class _FrozenJudgements(RecordedScorer):
    width = 2

    def __init__(self, statistics: Floats, signature: str) -> None:
        self._statistics, self._signature = statistics, signature

    @property
    def key(self) -> str:
        return self._signature

    def recorded(self, systems: Sequence[str]) -> Floats:
        return self._statistics


class _Replica(Freezing):
    """The dataset as it was frozen, with no stored result."""

    def __init__(self, database: Database, content: dict[str, Any], available: Mapping[str, bytes]) -> None:
        about = content["dataset"]
        super().__init__(database, about["name"])
        self._content, self._available = content, available
        inputs = parts.as_inputs(available[about["sha256"]])
        catalog.add_dataset(database, self.name, inputs, {}, lang=about["lang"], task=about["task"])
        study = self._study()
        catalog.set_setting(database, study.row.id, "templates", content["settings"]["templates"])
        systems = {
            each["name"]: catalog.NewSystem(json.loads(available[each["sha256"]]), None, 0)
            for each in content["systems"]
            # References stay built in, so that they are not scored against themselves.
            if each["name"] not in study.reference_systems
            or parts.of_outputs(study, each["name"]) != available[each["sha256"]]
        }
        catalog.add_systems(database, study.row, systems, replace=False)

    def check(self, metric: dict[str, Any]) -> tuple[str, str]:
        content, name = self._content, metric["name"]
        try:
            fresh = self._frozen_results(
                [name], [each["name"] for each in content["systems"]], content["settings"]
            )
        except WorkbenchError as error:
            return UNCHECKED, str(error)
        # A model's arithmetic differs a little between processors.
        tolerance = 1e-4 if metric["models"] else 1e-8
        count = 0
        for table in filter(fresh.get, fresh):
            before, after = _cells(content[table], name), _cells(fresh[table], name)
            count += len(before)
            if difference := next(_differences(before, after, tolerance), None):
                return DIFFERS, difference
        basis = "the frozen judgements" if metric["recorded"] else "the texts"
        return OK, f"{count:,} score{'s' * (count > 1)} recomputed from {basis}."

    def _metric(self, study: Study, name: str, options: Options) -> Metric:
        about = next(each for each in self._content["metrics"] if each["name"] == name)
        if not about["sha256"]:
            return super()._metric(study, name, options)
        basis = self._available[about["sha256"]]
        if not about["recorded"]:
            return estimator_metric(Estimator(name.removeprefix(PREFIX), basis))
        (signature,) = {cell["signature"] for cell in _cells(self._content["leaderboard"], name).values()}
        scorer = _FrozenJudgements(parts.as_statistics(basis), signature)
        rate = tuple(about["rate"]) if about["rate"] else None
        return Metric(name, about["label"], scorer, mean_of(0), about["higher_is_better"], rate)


def _cells(table: dict[str, Any], metric: str) -> dict[str, dict[str, Any]]:
    """A metric's rows, by their system and slice."""
    labels = table["columns"].index("metric")
    return {
        ", ".join(map(str, row[:labels])): dict(zip(table["columns"], row, strict=True))
        for row in table["rows"]
        if row[labels] == metric
    }


def _differences(
    before: dict[str, dict[str, Any]], after: dict[str, dict[str, Any]], tolerance: float
) -> Iterator[str]:
    if before.keys() != after.keys():
        yield "The slices are not the same."
        return
    for column in ("signature", *_NUMBERS):
        for place, cell in before.items():
            old, new = cell.get(column), after[place].get(column)
            if (
                isinstance(old, float)
                and isinstance(new, float)
                and math.isclose(old, new, rel_tol=tolerance, abs_tol=tolerance)
            ):
                continue
            if old != new:
                yield f"{place}: {column} was {old}, and is now {new}."
