"""A store, as users see it."""

import os
from collections.abc import Callable
from functools import partial
from os import PathLike
from pathlib import Path

import pandas as pd

from workbench.api.citing import Citing
from workbench.api.dataset import Dataset
from workbench.errors import WorkbenchError
from workbench.store import views

DEFAULT_STORE = "workbench.duckdb"
STORE_VARIABLE = "WORKBENCH_STORE"

# Views that hold only what is stored: a query never starts a computation.
_DERIVED_VIEWS: dict[str, Callable[[Dataset], pd.DataFrame]] = {
    "inputs": lambda dataset: dataset.inputs().drop(columns=["triples", "references"]),
    "output_scores": lambda dataset: dataset.stored_scores(),
    "flags": lambda dataset: dataset.stored_flags(),
    "tags": lambda dataset: dataset.tags(),
    "reviews": lambda dataset: dataset.reviews(),
    "ratings": lambda dataset: dataset.ratings(),
}


def store_path(path: str | PathLike[str] | None, default: str | None = None) -> Path:
    return Path(path or os.environ.get(STORE_VARIABLE) or default or DEFAULT_STORE).expanduser()


class Workbench(Citing):
    """A store of datasets, outputs, scores, flags and tags. Other processes can use it at the same time."""

    def __init__(self, path: str | PathLike[str] | None = None) -> None:
        super().__init__(store_path(path))

    def sql(self, query: str) -> pd.DataFrame:
        """Runs a read-only query over the documented views."""
        derived = {name: partial(self._across_datasets, build) for name, build in _DERIVED_VIEWS.items()}
        return views.query(self._database, query, derived)

    def backup(self, path: str | PathLike[str]) -> None:
        """Copies the store to a new file, safely while others write."""
        target = Path(path).expanduser()
        if target.exists():
            raise WorkbenchError(f"{target} already exists. A backup never overwrites a file.")
        if not target.parent.is_dir():
            raise WorkbenchError(f"Cannot write the backup: there is no folder {target.parent}.")
        self._database.backup(target)

    def __repr__(self) -> str:
        return f"<Workbench {str(self.path)!r}: {', '.join(self.datasets) or 'no datasets'}>"

    def _across_datasets(self, build: Callable[[Dataset], pd.DataFrame]) -> pd.DataFrame:
        tables = {name: build(self[name]) for name in self.datasets}
        if not tables:
            return pd.DataFrame({"dataset": pd.array([], dtype="str")})
        named = [table.rename(columns={"dataset": "source_dataset"}) for table in tables.values()]
        return pd.concat(named, keys=list(tables), names=["dataset"]).reset_index("dataset")
