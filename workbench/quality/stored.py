"""A store's estimators, each read only once."""

from functools import lru_cache

from workbench.quality.estimator import Estimator
from workbench.store import estimators
from workbench.store.database import Database


def stored(database: Database) -> dict[str, Estimator]:
    return {name: _read(database, name, row[0]) for name, row in estimators.listed(database).items()}


def keep(database: Database, estimator: Estimator, *, replace: bool) -> None:
    estimators.add(
        database, estimator.name, estimator.id, estimator.about, estimator.content, replace=replace
    )


@lru_cache(maxsize=32)
def _read(database: Database, name: str, identifier: str) -> Estimator:
    return Estimator(name, estimators.content(database, identifier))
