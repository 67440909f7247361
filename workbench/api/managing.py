"""The datasets of a store."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.api.base import warn
from workbench.api.dataset import Dataset
from workbench.api.importing import warn_of_misalignment
from workbench.arguments import checked_name
from workbench.carrying import carry_over, counterparts
from workbench.errors import CoverageWarning, unknown
from workbench.intake import RDF_TO_TEXT, Intake
from workbench.readers import Columns
from workbench.store import catalog, changes
from workbench.store.database import open_database
from workbench.study import current_study


class Managing:
    def __init__(self, path: str | PathLike[str]) -> None:
        self._database = open_database(Path(path))

    @property
    def path(self) -> Path:
        return self._database.path

    @property
    def datasets(self) -> list[str]:
        return catalog.dataset_names(self._database)

    def __getitem__(self, name: str) -> Dataset:
        if name not in self.datasets:
            raise unknown("dataset", name, self.datasets)
        return Dataset(self._database, name)

    def __iter__(self) -> Iterator[str]:
        return iter(self.datasets)

    def add_dataset(
        self,
        name: str,
        source: Any = None,
        references: Any = None,
        lang: str = "en",
        *,
        systems: Any = None,
        columns: Columns | None = None,
        task: str = RDF_TO_TEXT,
        replace: bool = False,
    ) -> Dataset:
        """Imports a test set, with any systems that it holds or that `systems` gives, all or nothing.

        A dataset that is replaced keeps its systems' outputs for the inputs that are still the same.
        """
        checked_name("dataset", name)
        if not replace:
            catalog.check_dataset_name_is_free(self._database, name)
        intake = Intake.of_dataset(source, references, lang, columns, task)
        if systems is not None:
            intake.add_all(systems)
        return self._store_dataset(name, intake, replace)

    def preview_dataset(
        self,
        source: Any = None,
        references: Any = None,
        lang: str = "en",
        *,
        columns: Columns | None = None,
        task: str = RDF_TO_TEXT,
        replacing: str | None = None,
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The inputs and the systems that `add_dataset` would give, storing nothing. `replacing` is a name."""
        intake = Intake.of_dataset(source, references, lang, columns, task)
        old = None if replacing is None else current_study(self._database, replacing)
        loss = old and carry_over(old, intake, counterparts(old, intake))
        systems = intake.system_table()
        systems.attrs["notes"] = [*intake.notes, *filter(None, [loss])]
        return intake.input_table(), systems

    def list_datasets(self) -> pd.DataFrame:
        """dataset, task, lang, and its numbers of inputs and systems."""
        return catalog.summary(self._database)

    def rename_dataset(self, old: str, new: str) -> Dataset:
        """Its tags and ratings follow."""
        changes.rename_dataset(self._database, old, checked_name("dataset", new))
        return self[new]

    def remove_dataset(self, name: str) -> None:
        """Its tags and ratings stay in the store, and stand again if it returns under its name."""
        changes.remove_dataset(self._database, name)

    def _store_dataset(self, name: str, intake: Intake, replace: bool) -> Dataset:
        checked_name("dataset", name)
        for system in intake.systems:
            checked_name("system", system)
        if replace and name in self.datasets:
            self._replace_dataset(name, intake)
        else:
            catalog.add_dataset(
                self._database, name, intake.inputs, intake.systems, lang=intake.lang, task=intake.task
            )
        for note in intake.notes:
            warn(note)
        warn_of_misalignment(intake)
        return self[name]

    def _replace_dataset(self, name: str, intake: Intake) -> None:
        old = current_study(self._database, name)
        moves = counterparts(old, intake)
        loss = carry_over(old, intake, moves)
        # A score from elsewhere may depend on the references.
        same = {
            before: after
            for before, after in moves.items()
            if old.inputs[before].references == intake.inputs[after].references
            and old.inputs[before].triples == intake.inputs[after].triples
        }
        changes.replace_dataset(
            self._database, old.row, intake.inputs, intake.systems, same, lang=intake.lang, task=intake.task
        )
        if loss:
            warn(f"{loss} Tags are kept.", CoverageWarning)
