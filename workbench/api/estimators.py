"""The quality estimators of a store."""

from os import PathLike
from pathlib import Path

import pandas as pd

from workbench.api.managing import Managing
from workbench.arguments import checked_name
from workbench.errors import unknown
from workbench.quality.estimator import PREFIX, Estimator
from workbench.quality.stored import keep, stored
from workbench.readers.files import read_bytes
from workbench.store import estimators

_LISTED = ["estimator", "metric", "learnt_from", "lang", "ratings", "preferences", "time"]


class Estimators(Managing):
    def estimators(self) -> pd.DataFrame:
        """estimator, metric, learnt_from, lang, its numbers of ratings and preferences, and time."""
        rows = [
            (name, PREFIX + name, ", ".join(about["learnt_from"]), *map(about.get, _LISTED[3:6]), time)
            for name, (_, about, time) in estimators.listed(self._database).items()
        ]
        table = pd.DataFrame(rows, columns=_LISTED)
        return table.assign(time=pd.to_datetime(table["time"], utc=True))

    def estimator(self, name: str) -> Estimator:
        """One that `Dataset.train_estimator` made, or that was loaded."""
        known = stored(self._database)
        if (found := known.get(name) or known.get(str(name).removeprefix(PREFIX))) is None:
            raise unknown("estimator", name, known)
        return found

    def load_estimator(
        self, path: str | PathLike[str], name: str | None = None, *, replace: bool = False
    ) -> Estimator:
        """Adds the file that `Estimator.save` wrote. The default name is the file's stem."""
        file = Path(path).expanduser()
        found = Estimator.from_file(checked_name("estimator", name or file.stem), read_bytes(file), file)
        keep(self._database, found, replace=replace)
        return found

    def remove_estimator(self, name: str) -> None:
        """Snapshots that used it keep their own copy."""
        estimators.remove(self._database, self.estimator(name).name)
