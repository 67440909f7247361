"""Adding, renaming and removing a dataset's systems."""

from typing import Any

import pandas as pd

from workbench.api.base import warn
from workbench.api.extras import Extras
from workbench.api.repairing import Repairing
from workbench.arguments import checked_name
from workbench.errors import AlignmentWarning
from workbench.intake import Intake
from workbench.readers import Columns
from workbench.store import catalog, changes
from workbench.store.keys import text_key
from workbench.study import Study


class Importing(Repairing, Extras):
    def add_system(
        self,
        name: str,
        outputs: Any,
        *,
        columns: Columns | None = None,
        ids: Any = None,
        replace: bool = False,
    ) -> None:
        """`outputs` is a path, a list of strings or a table. `ids` says which input each of its lines is for."""
        if ids is None:
            self.add_systems({name: outputs}, columns=columns, replace=replace)
        else:
            self.repair(name, outputs, ids=ids, columns=columns, replace=replace).accept()

    def add_systems(
        self, systems: Any, *, columns: Columns | None = None, replace: bool = False
    ) -> list[str]:
        """Adds all of the systems or, if one is faulty, none, and returns their names.

        `systems` maps names to outputs, or is a list of files, a folder, or a table that names its systems.
        """
        study = self._study()
        intake = self._intake(study)
        intake.add_all(systems, columns)
        return self._store_systems(study, intake, replace)

    def preview_systems(self, systems: Any, *, columns: Columns | None = None) -> pd.DataFrame:
        """What `add_systems` would add, storing nothing: system, outputs, empty, problem, first_output."""
        intake = self._intake(self._study())
        intake.add_all(systems, columns)
        return intake.system_table()

    def list_systems(self) -> pd.DataFrame:
        """system, its numbers of outputs and of empty ones, and its note."""
        study = self._study()
        names = list(study.systems)
        return pd.DataFrame(
            {
                "system": pd.array(names, dtype="str"),
                "outputs": study.present(names).sum(axis=1),
                "empty": (study.text_keys(names) == text_key("")).sum(axis=1),
                "note": pd.array([system.note or "" for system in study.systems.values()], dtype="str"),
            }
        )

    def rename_system(self, old: str, new: str) -> None:
        """Its tags, ratings and scores follow."""
        changes.rename_system(self._database, self.name, old, checked_name("system", new))

    def remove_system(self, name: str) -> None:
        """Its tags and ratings stay in the store, and stand again if the same texts return under its name."""
        changes.remove_system(self._database, self.name, name)

    def _store_systems(self, study: Study, intake: Intake, replace: bool) -> list[str]:
        names = [checked_name("system", name) for name in intake.systems]
        catalog.add_systems(self._database, study.row, intake.systems, replace=replace)
        warn_of_misalignment(intake)
        return names


def warn_of_misalignment(intake: Intake) -> None:
    for name, doubt in intake.doubts.items():
        warn(
            f"The outputs of {name} seem misaligned, which would make its scores wrong: {doubt}. It is imported "
            "and marked. See a repair with `ds.repair`, `workbench repair` or on the Data page.",
            AlignmentWarning,
        )
