"""What every part of `Dataset` shares: finding its study, its systems and its metrics."""

import inspect
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from workbench.analysis.fields import Mask, Positions
from workbench.analysis.flag_rates import FLAG_RATES, flag_rate
from workbench.analysis.intervals import Resampling
from workbench.arguments import as_list, is_whole_number
from workbench.errors import WorkbenchError, WorkbenchWarning, unknown
from workbench.faithfulness import Method, get_method
from workbench.metrics import get_metric, metric_names
from workbench.scorer import Metric
from workbench.store.database import Database
from workbench.study import Study, current_study

Where = Mapping[str, Any] | None
Names = str | Iterable[str] | None


class Options(TypedDict, total=False):
    """Keyword arguments of every method that scores or flags."""

    # sacrebleu's options.
    lowercase: bool
    tokenize: str | None
    # How outputs are flagged.
    method: str
    resamples: int
    seed: int
    # False uses only what is stored: what is not scored yet is then missing.
    compute: bool
    # The address of a Dask scheduler that computes what is missing.
    scheduler: str | None


@dataclass(frozen=True)
class Selection:
    """What a filter keeps. Masks have one row for each system and one column for each input."""

    study: Study
    systems: list[str]
    inputs: Mask
    outputs: Mask
    notes: list[str] = field(default_factory=list)
    # What an exported table says of itself, which a page already shows.
    caption: list[str] = field(default_factory=list)
    # The metrics used, so that a table can say how to print them.
    metrics: dict[str, Metric] = field(default_factory=dict)

    def cells(self, kept: Mask | None = None) -> tuple[Positions, Positions]:
        """The rows and positions of the outputs."""
        rows, positions = (self.outputs if kept is None else self.outputs & kept).nonzero()
        return rows, positions

    def table(self, rows: Positions, positions: Positions, **columns: Any) -> pd.DataFrame:
        """One row for each pair of a system's row and a position."""
        systems = pd.array(self.systems, dtype="str")[rows]
        identifiers = self.study.fields.table["input_id"].array[positions]
        return pd.DataFrame({"system": systems, "input_id": identifiers, **columns})

    def finish(self, table: pd.DataFrame) -> pd.DataFrame:
        """Attaches what a reader of the table must know. Systems with a lasting remark get a `note` column."""
        stored = self.study.systems
        marked = {name: stored[name].note for name in self.systems if name in stored and stored[name].note}
        if marked and "system" in table:
            table["system_note" if "note" in table else "note"] = table["system"].map(marked).fillna("")
        elif marked:
            table["note"] = "; ".join(f"{name}: {note}" for name, note in marked.items())
        table.attrs["notes"] = list(
            dict.fromkeys([*self.notes, *(f"{n}: {note}" for n, note in marked.items())])
        )
        table.attrs["caption"] = list(self.caption)
        table.attrs["metrics"] = {
            name: {
                "label": metric.label,
                "higher_is_better": metric.higher_is_better,
                "decimals": metric.decimals,
            }
            for name, metric in self.metrics.items()
        }
        return table

    def warn(self, message: str, category: type[Warning] = WorkbenchWarning) -> None:
        if message not in self.notes:
            self.notes.append(message)
            warn(message, category)


def warn(message: str, category: type[Warning] = WorkbenchWarning) -> None:
    """Warns from the caller's own line, however deep in the package the doubt arose."""
    package = str(Path(__file__).parents[1])
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def resampling(options: Options) -> Resampling:
    chosen = Resampling(options.get("resamples", Resampling.resamples), options.get("seed", Resampling.seed))
    if not is_whole_number(chosen.seed) or chosen.seed < 0:
        raise WorkbenchError(f"The seed is a whole number from 0, not {chosen.seed!r}.")
    if not is_whole_number(chosen.resamples) or (chosen.resamples != 0 and chosen.resamples < 100):
        raise WorkbenchError(f"Use at least 100 resamples, or 0 for no intervals, not {chosen.resamples!r}.")
    return chosen


class DatasetBase:
    def __init__(self, database: Database, name: str) -> None:
        self._database = database
        self.name = name

    @property
    def lang(self) -> str:
        return self._study().row.lang

    @property
    def task(self) -> str:
        return self._study().row.task

    @property
    def systems(self) -> list[str]:
        """The imported systems, in the order they were added."""
        return list(self._study().systems)

    @property
    def built_in_systems(self) -> list[str]:
        """The references and the template baseline, which stand as systems when named in `systems`."""
        return self._study().built_in_systems

    @property
    def fields(self) -> list[str]:
        """What the inputs can be sliced and filtered by."""
        return self._study().fields.names

    def values(self, name: str) -> dict[Any, int]:
        """A field's values, with the number of inputs that have each."""
        return {value: len(positions) for value, positions in self._study().fields.slices(name).items()}

    @property
    def metrics(self) -> list[str]:
        """The metrics that can be asked for."""
        return [*self._computed_metrics, *self._own_metrics(self._study())]

    def metric(self, name: str) -> Metric:
        """A metric's label, direction and scorer."""
        return self._metric(self._study(), name, {})

    def __len__(self) -> int:
        return len(self._study().inputs)

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {len(self)} inputs, {len(self.systems)} systems>"

    @property
    def _computed_metrics(self) -> list[str]:
        return [*metric_names(), *FLAG_RATES]

    def _study(self) -> Study:
        return current_study(self._database, self.name)

    def _systems(self, study: Study, names: Names) -> list[str]:
        if names is None:
            return list(study.systems)
        chosen = []
        for name in as_list(names):
            if name in study.systems or name in study.built_in_systems:
                chosen.append(name)
            elif name == "references" and study.reference_systems:
                chosen += study.reference_systems
            else:
                raise unknown("system", name, study.systems)
        return list(dict.fromkeys(chosen))

    def _method(self, study: Study, options: Options) -> Method:
        templates = study.setting("templates", {})
        return get_method(options.get("method", "default"), lang=study.row.lang, templates=templates)

    def _own_metrics(self, study: Study) -> dict[str, Metric]:
        """Metrics made of what this dataset has recorded. Each topic adds its own to `super()`'s."""
        return {}

    def _metric(self, study: Study, name: str, options: Options) -> Metric:
        if not isinstance(name, str):
            raise WorkbenchError(f"Metrics are chosen by name, not as {name!r}.")
        if name in FLAG_RATES:
            return flag_rate(name, self._method(study, options))
        if name not in metric_names() and name in (own := self._own_metrics(study)):
            return own[name]
        try:
            return get_metric(
                name,
                lang=study.row.lang,
                lowercase=options.get("lowercase", False),
                tokenize=options.get("tokenize"),
            )
        except WorkbenchError as error:
            if str(error).startswith("There is no metric"):
                raise unknown("metric", name, self.metrics) from None
            raise

    def _texts_of(self, selection: Selection, rows: Positions, positions: Positions) -> Sequence[str]:
        distinct, columns = np.unique(positions, return_inverse=True)
        return list(selection.study.texts(selection.systems, distinct)[rows, columns])
