"""Snapshots and archives of a store."""

from os import PathLike
from pathlib import Path

import pandas as pd

from workbench.api.estimators import Estimators
from workbench.api.verifying import verify
from workbench.errors import WorkbenchError, unknown
from workbench.export.archive import read_archive, write_archive
from workbench.snapshots import parts
from workbench.snapshots.snapshot import Snapshot
from workbench.store import snapshots
from workbench.study import current_study

_LISTED = ["id", "title", "dataset", "systems", "metrics", "licence", "time"]


class Citing(Estimators):
    """What a store offers of them."""

    def snapshots(self) -> pd.DataFrame:
        """id, title, dataset, systems, metrics, licence and time, newest first."""
        rows = [
            (
                *(each.id, each.title, each.content["dataset"]["name"], len(each.content["systems"])),
                ", ".join(metric["name"] for metric in each.content["metrics"]),
                *(each.content["licence"], each.time),
            )
            for each in map(Snapshot.from_row, snapshots.starting_with(self._database, ""))
        ]
        return pd.DataFrame(rows, columns=_LISTED)

    def snapshot(self, id: str) -> Snapshot:
        """A snapshot that `Dataset.snapshot` took, by its identifier or the start of it."""
        prefix = str(id).rpartition(":")[2].strip()
        found = snapshots.starting_with(self._database, prefix) if prefix else []
        if len(found) > 1:
            raise WorkbenchError(
                f"Several snapshots start with '{id}': {', '.join(row[0] for row in found)}."
            )
        if not found:
            raise unknown("snapshot", id, self.snapshots()["id"])
        return Snapshot.from_row(found[0])

    def verify_snapshot(self, snapshot: str | PathLike[str] | Snapshot) -> pd.DataFrame:
        """Recomputes a snapshot, using no stored score: check, of, status (ok, differs or not checked), detail.

        Give its identifier, or its .json export; this store must then hold the same inputs and outputs.
        `attrs["verified"]` is true if every check is ok.
        """
        if not isinstance(snapshot, Snapshot):
            path = Path(snapshot).expanduser()
            snapshot = Snapshot.from_file(path) if path.suffix else self.snapshot(str(snapshot))
        return verify(snapshot, self._parts_of(snapshot))

    def changes_since(self, id: str) -> list[str]:
        """How the store's dataset now differs from the one in a snapshot, in sentences."""
        content = self.snapshot(id).content
        if (name := content["dataset"]["name"]) not in self.datasets:
            return [f"The dataset {name} has been removed or renamed."]
        return self[name]._changes_since(content)

    def remove_snapshot(self, id: str) -> None:
        """Deletes a snapshot and its copy of the data, for good."""
        snapshots.remove(self._database, self.snapshot(id).id)

    def export_archive(self, path: str | PathLike[str]) -> None:
        """Saves the whole store as one ZIP file of Parquet tables, without annotators' secret links."""
        write_archive(self._database, Path(path).expanduser())

    def import_archive(self, path: str | PathLike[str]) -> list[str]:
        """Adds everything in an archive to this store, all or nothing, and returns its datasets' names."""
        return read_archive(self._database, Path(path).expanduser())

    def _parts_of(self, snapshot: Snapshot) -> dict[str, bytes]:
        """Its own copies or else, whatever their names, the same data among the datasets."""
        content = snapshot.content
        try:
            described = [content["dataset"], *content["systems"], *content["metrics"]]
            wanted = {each["sha256"] for each in described} - {None}
            frozen, metrics = ([each["name"] for each in content[kind]] for kind in ("systems", "metrics"))
        except (KeyError, TypeError):
            return {}
        found = snapshots.parts(self._database, list(wanted))
        for name in self.datasets if wanted - found.keys() else []:
            study = current_study(self._database, name)
            systems = [*study.systems, *study.built_in_systems]
            for part in (parts.of_inputs(study), *(parts.of_outputs(study, system) for system in systems)):
                if (digest := parts.checksum(part)) in wanted:
                    found.setdefault(digest, part)
            if set(frozen) <= set(systems):
                for part in (self[name]._current_basis(metric, frozen) for metric in metrics):
                    found.setdefault(parts.checksum(part), part)
        return found
