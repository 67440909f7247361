"""The datasets of a store."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from workbench.api.base import checked_name
from workbench.api.dataset import Dataset
from workbench.errors import unknown
from workbench.readers import read_dataset
from workbench.store import catalog
from workbench.store.database import open_database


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

    def add_dataset(self, name: str, source: Any, references: Any = None, lang: str = "en") -> Dataset:
        """Imports a test set, all or nothing."""
        found = read_dataset(source, references=references, lang=lang)
        catalog.add_dataset(
            self._database, checked_name("dataset", name), found.inputs, lang=lang, task="rdf-to-text"
        )
        return self[name]
