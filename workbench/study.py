"""A dataset as it is at one moment, held in memory. Outputs' texts stay in the store until asked for."""

import json
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from workbench.analysis.fields import Fields, Mask, Positions
from workbench.errors import unknown
from workbench.faithfulness import verbalise
from workbench.records import Input
from workbench.scorer import Floats, RecordedScorer, Scorer
from workbench.store import catalog, results, texts
from workbench.store.catalog import DatasetRow
from workbench.store.database import Database
from workbench.store.keys import content_key, text_key
from workbench.store.results import Keys

TEMPLATE_BASELINE = "template-baseline"
# The key that stands for no output.
ABSENT = 0

Result = TypeVar("Result")


def current_study(database: Database, dataset: str) -> "Study":
    # One view of the store, so that what is cached under a version belongs to it.
    return database.cached(("study", dataset), lambda: _study(database, catalog.dataset(database, dataset)))


@lru_cache(maxsize=4)
def _study(database: Database, row: DatasetRow) -> "Study":
    return Study(database, row)


@lru_cache(maxsize=4)
def _inputs(database: Database, dataset_id: str, version: str) -> tuple[list[Input], Fields]:
    inputs = texts.inputs(database, dataset_id)
    return inputs, Fields(inputs)


class Study:
    """Arrays here have one row for each system asked for, and one column for each input."""

    def __init__(self, database: Database, row: DatasetRow) -> None:
        self.database = database
        self.row = row
        self.inputs, self.fields = _inputs(database, row.id, row.version)
        self.systems = {system.name: system for system in row.systems}
        self._keys = self._stored_keys()
        self._contexts: dict[Hashable, Keys] = {}
        self._remembered: dict[Hashable, Any] = {}
        # By scorer and system: the scorer's result count when read (None once complete), and the statistics.
        self._statistics: dict[tuple[str, str], tuple[int | None, Floats]] = {}

    def setting(self, name: str, default: Any) -> Any:
        return next((json.loads(value) for key, value in self.row.settings if key == name), default)

    @cached_property
    def reference_systems(self) -> list[str]:
        """The names under which each input's first, second, ... reference can stand as a system."""
        names = (f"reference-{number + 1}" for number in range(self.reference_counts.max()))
        return [name for name in names if name not in self.systems]

    @property
    def built_in_systems(self) -> list[str]:
        has_baseline = self.sizes.any() and TEMPLATE_BASELINE not in self.systems
        return [*self.reference_systems, *([TEMPLATE_BASELINE] if has_baseline else [])]

    @cached_property
    def reference_counts(self) -> NDArray[np.intp]:
        return np.array([len(item.references) for item in self.inputs])

    @cached_property
    def sizes(self) -> NDArray[np.intp]:
        return np.array([len(item.triples) for item in self.inputs])

    @cached_property
    def positions(self) -> dict[str, int]:
        return {item.id: position for position, item in enumerate(self.inputs)}

    def position(self, input_id: object) -> int:
        if str(input_id) not in self.positions:
            raise unknown("input", input_id, self.positions)
        return self.positions[str(input_id)]

    def text_keys(self, systems: Sequence[str]) -> Keys:
        for name in systems:
            if name not in self._keys:
                made = self._built_in_texts(name, np.arange(len(self.inputs)))
                self._keys[name] = np.array([ABSENT if text is None else text_key(text) for text in made])
        return np.array([self._keys[name] for name in systems], dtype=np.int64).reshape(-1, len(self.inputs))

    def present(self, systems: Sequence[str]) -> Mask:
        return self.text_keys(systems) != ABSENT

    def texts(self, systems: Sequence[str], positions: Positions) -> NDArray[np.object_]:
        """Shape (systems, positions): None where there is no output."""
        found = np.full((len(systems), len(positions)), None, dtype=object)
        stored = {self.systems[name].id: row for row, name in enumerate(systems) if name in self.systems}
        if stored and len(positions):
            table = texts.outputs(self.database, list(stored), positions)
            column = np.zeros(len(self.inputs), dtype=np.intp)
            column[positions] = np.arange(len(positions))
            rows = _translate(table["system_id"].to_numpy(), stored)
            found[rows, column[table["position"].to_numpy()]] = table["text"].to_numpy()
        for row, name in enumerate(systems):
            if name not in self.systems:
                found[row] = self._built_in_texts(name, positions)
        return found

    def search(self, systems: Sequence[str], phrase: str) -> Mask:
        """The outputs that hold the phrase, or whose input's facts or references do. Case is ignored."""
        phrase = phrase.lower()
        found = np.tile([phrase in text for text in self._searchable_inputs], (len(systems), 1))
        stored = {self.systems[name].id: row for row, name in enumerate(systems) if name in self.systems}
        hits = texts.search(self.database, list(stored), phrase)
        found[_translate(hits["system_id"], stored), hits["position"]] = True
        for row, name in enumerate(systems):
            if name not in self.systems:
                made = self._built_in_texts(name, np.arange(len(self.inputs)))
                found[row] |= [phrase in (text or "").lower() for text in made]
        return found

    def scorable(self, scorer: Scorer, systems: Sequence[str]) -> Mask:
        """The outputs that the scorer applies to."""
        scorable = self.present(systems)
        if "triples" in scorer.needs:
            scorable &= self.sizes > 0
        if "references" in scorer.needs:
            # A reference would be scored against itself.
            scorable[[name in self.reference_systems for name in systems]] = False
            scorable &= self.reference_counts > 0
        return scorable

    def context_keys(self, scorer: Scorer) -> Keys:
        # Scorers that need the same parts of an input share their keys.
        owner = scorer.needs if type(scorer).context is Scorer.context else scorer.key
        if owner not in self._contexts:
            self._contexts[owner] = np.array([content_key(scorer.context(item)) for item in self.inputs])
        return self._contexts[owner]

    def statistics(self, scorer: Scorer, systems: Sequence[str]) -> list[Floats]:
        """For each system, shape (inputs, width): NaN where the scorer has no result."""
        if isinstance(scorer, RecordedScorer):
            return list(scorer.recorded(systems))
        key = scorer.key
        read_at = {name: self._statistics.get((key, name), (-1,))[0] for name in systems}
        if any(count is not None for count in read_at.values()):
            saved = results.counts(self.database).get(key, 0)
            if outdated := [name for name, count in read_at.items() if count not in (None, saved)]:
                self._read_statistics(scorer, outdated, saved)
        return [self._statistics[key, name][1] for name in systems]

    def measured(self, scorer: Scorer, systems: Sequence[str]) -> Mask:
        columns = [~np.isnan(values[:, 0]) for values in self.statistics(scorer, systems)]
        return np.array(columns, dtype=bool).reshape(-1, len(self.inputs))

    def pending(self, scorer: Scorer, systems: Sequence[str]) -> Mask:
        """The outputs that could be measured and have not been."""
        if isinstance(scorer, RecordedScorer):
            return np.zeros((len(systems), len(self.inputs)), dtype=bool)
        return self.scorable(scorer, systems) & ~self.measured(scorer, systems)

    def details(
        self, scorer: Scorer, systems: Sequence[str], rows: Positions, positions: Positions
    ) -> list[str | None]:
        """The stored evidence for each pair of a row of `systems` and a position."""
        if scorer.key not in results.counts(self.database):
            return [None] * len(rows)
        keys = self.text_keys(systems)[rows, positions]
        return results.details(self.database, scorer.key, self.context_keys(scorer)[positions], keys)

    def facts_not_said(self, method: Scorer, systems: Sequence[str], positions: Positions) -> Floats:
        """Shape (systems, all the facts of these inputs): 1 or 0, or NaN where the output is not flagged."""
        sizes = self.sizes[positions]
        contexts = np.tile(self.context_keys(method)[positions], len(systems))
        keys = self.text_keys(systems)[:, positions].ravel()
        slots, values = results.facts_not_said(self.database, method.key, contexts, keys)
        all_sizes = np.tile(sizes, len(systems))
        found = np.full(all_sizes.sum(), np.nan)
        found[np.repeat(np.isin(np.arange(len(keys)), slots), all_sizes)] = values
        return found.reshape(len(systems), sizes.sum())

    def remember(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """For results that depend on nothing but this state of the dataset and the key."""
        if len(self._remembered) > 20_000:
            self._remembered = {}
        remembered = self._remembered
        if key not in remembered:
            remembered[key] = compute()
        return remembered[key]

    def _read_statistics(self, scorer: Scorer, systems: list[str], saved: int) -> None:
        scorable = self.scorable(scorer, systems)
        shape = (*scorable.shape, scorer.width)
        if saved:
            contexts = np.tile(self.context_keys(scorer), len(systems))
            keys = np.where(scorable, self.text_keys(systems), ABSENT).ravel()
            values = results.statistics(self.database, scorer.key, scorer.width, contexts, keys).reshape(
                shape
            )
        else:
            values = np.broadcast_to(np.nan, shape)
        for name, wanted, found in zip(systems, scorable, values, strict=True):
            complete = not np.isnan(found[wanted, 0]).any()
            self._statistics[scorer.key, name] = (None if complete else saved, found)

    def _stored_keys(self) -> dict[str, Keys]:
        rows = {system.id: row for row, system in enumerate(self.row.systems)}
        found = texts.output_keys(self.database, list(rows))
        keys = np.full((len(rows), len(self.inputs)), ABSENT, dtype=np.int64)
        keys[_translate(found["system_id"], rows), found["position"]] = found["text_key"]
        return dict(zip(self.systems, keys, strict=True))

    def _built_in_texts(self, name: str, positions: Positions) -> list[str | None]:
        items = [self.inputs[position] for position in positions]
        if name in self.reference_systems:
            index = int(name.rpartition("-")[2]) - 1
            return [item.references[index] if index < len(item.references) else None for item in items]
        if name not in self.built_in_systems:
            raise unknown("system", name, self.systems)
        templates = self.setting("templates", {})
        return [" ".join(verbalise(triple, templates) for triple in item.triples) or None for item in items]

    @cached_property
    def _searchable_inputs(self) -> list[str]:
        values = ([part for triple in item.triples for part in triple] for item in self.inputs)
        return [
            "\n".join([*parts, *(part.replace("_", " ") for part in parts), *item.references]).lower()
            for parts, item in zip(values, self.inputs, strict=True)
        ]


def _translate(identifiers: NDArray, rows: dict[int, int]) -> Positions:
    lookup = np.zeros(max(rows, default=0) + 1, dtype=np.intp)
    lookup[list(rows)] = list(rows.values())
    return lookup[identifiers]
