"""Adding systems to a dataset."""

from collections.abc import Mapping
from typing import Any

from workbench.api.base import DatasetBase, checked_name
from workbench.readers import read_outputs
from workbench.store import catalog


class Importing(DatasetBase):
    def add_system(self, name: str, outputs: Any, *, replace: bool = False) -> None:
        """`outputs` is a path, a list of strings or a DataFrame."""
        self.add_systems({name: outputs}, replace=replace)

    def add_systems(self, systems: Mapping[str, Any], *, replace: bool = False) -> None:
        """Adds all of the systems or, if one is faulty, none."""
        study = self._study()
        texts = {
            checked_name("system", name): read_outputs(source, study.inputs)
            for name, source in systems.items()
        }
        catalog.add_systems(self._database, study.row, texts, notes={}, replace=replace)
