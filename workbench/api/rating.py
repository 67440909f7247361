"""People's ratings."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, Unpack

import pandas as pd

from workbench.annotation.marks import judged_outputs
from workbench.annotation.measures import rating_metrics
from workbench.annotation.work import CASUAL, FLAG_REVIEW, IMPORTED, MAIN, TRAINING, Work
from workbench.api.base import Names, Options, Where, warn
from workbench.api.tagging import Tagging
from workbench.arguments import as_list, checked_name
from workbench.errors import CoverageWarning, WorkbenchError, unknown
from workbench.readers.ratings import read_ratings
from workbench.scorer import Metric
from workbench.store import people
from workbench.store.keys import text_key
from workbench.store.people import Row
from workbench.study import Study

_COLUMNS = "system input_id criterion value score annotator comparison text stale time campaign stage metric id".split()
_WHOSE = ("system", "input_id", "annotator", "criterion", "comparison")


class Rating(Tagging):
    def add_ratings(
        self,
        source: Any,
        *,
        criteria: Names = None,
        campaign: str = IMPORTED,
        system: str | None = None,
        systems: Mapping[str, str] | None = None,
        columns: Mapping[str, str | None] | None = None,
    ) -> int:
        """Imports ratings from a file, a folder or a table, all or nothing, and returns how many values are new.

        `criteria` are the columns to take, `system` names the one system of a source that names none, and
        `systems` maps the source's names to this dataset's. Each criterion becomes a metric.
        """
        settings = {"criteria": as_list(criteria), "columns": columns, "system": system}
        return self._add_ratings(campaign, self._rating_rows(source, campaign, systems or {}, **settings))

    def remove_ratings(self, campaign: str = IMPORTED, criteria: Names = None) -> int:
        """Deletes imported ratings, and returns their number. Importing them again brings them back."""
        among = {"criterion": as_list(criteria)} if criteria is not None else {}
        return self._remove_imported("rating", campaign, **among)

    def ratings(
        self,
        where: Where = None,
        systems: Names = None,
        campaign: str | None = None,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """system, input_id, criterion, value, score, annotator, comparison, text, stale, time, campaign, ...

        `value` is as given. So is `score`, unless the value only ranks the outputs of one `comparison`: it is
        then the share of the others that the output beat, with ties as halves. `metric` is the name to ask for.
        """
        work = self._work()
        table = self._of_campaign(work, work.ratings[work.ratings["stage"] != TRAINING], campaign)
        selection, table = self._within(table, where, systems, options)
        return selection.finish(table.rename(columns={"measure": "metric"})[_COLUMNS].reset_index(drop=True))

    @property
    def criteria(self) -> list[str]:
        """The metrics that are people's ratings."""
        return list(rating_metrics(self._work()))

    def _judged_metrics(self, work: Work) -> dict[str, Metric]:
        return {**rating_metrics(work), **super()._judged_metrics(work)}

    def _rating_rows(
        self, source: Any, campaign: str, renamed: Mapping[str, str], **settings: Any
    ) -> list[Row]:
        self._check_importable(campaign)
        study = self._study()
        found = read_ratings(source, study.inputs, **settings)
        names = self._matched_systems(study, (each.system for each in found), renamed)
        judged = judged_outputs(study, ((names[each.system], each.position) for each in found))
        rows = [
            as_judged(judged[names[each.system], each.position], each.text)
            | {
                name: getattr(each, name)
                for name in ("annotator", "criterion", "kind", "value", "comparison")
            }
            | {"campaign": campaign, "stage": MAIN}
            for each in found
        ]
        self._doubt_texts(study, rows, judged.values())
        return rows

    def _remove_imported(self, table: str, campaign: str, **among: list[str]) -> int:
        self._check_importable(campaign)
        with self._database.write():
            rows = people.latest(self._database, table, self.name, campaign=[campaign], **among)
            gone = [people.revised(row, deleted=True) for row in rows if not row["deleted"]]
            if not gone:
                raise WorkbenchError(f"The campaign '{campaign}' has no such {table}s.")
            return people.append(self._database, table, self.name, gone)

    def _check_importable(self, campaign: str) -> None:
        if self._work().is_sample(checked_name("campaign", campaign)) or campaign in (CASUAL, FLAG_REVIEW):
            raise WorkbenchError(
                f"'{campaign}' holds only work that was done here. Use another campaign's name."
            )

    def _matched_systems(
        self, study: Study, given: Iterable[str], renamed: Mapping[str, str]
    ) -> dict[str, str]:
        known = [*study.systems, *study.built_in_systems]
        for name in renamed.values():
            if name not in known:
                raise unknown("system", name, known)
        folded = Counter(name.casefold() for name in known)
        spellings = {name.casefold(): name for name in known if folded[name.casefold()] == 1}
        return {
            name: renamed.get(name) or spellings.get(name.casefold(), name) for name in dict.fromkeys(given)
        }

    def _doubt_texts(self, study: Study, rows: list[Row], stored: Iterable[Row]) -> None:
        current = {(row["system"], row["input_id"]): row["text"] for row in stored}
        texts = {(row["system"], row["input_id"], row["text"]) for row in rows}
        if all(text is None for text in current.values()):
            raise WorkbenchError(
                f"The dataset has none of the judged outputs, such as those of '{rows[0]['system']}'. Add the "
                f"systems first, or map their names with systems={{...}}. It has: {', '.join(study.systems) or 'none'}."
            )
        if absent := sorted({system for (system, _), text in current.items() if text is None}):
            warn(
                f"The dataset lacks judged outputs of {', '.join(absent)}. These judgements are kept, but "
                "cannot be shown beside a text or a score.",
                CoverageWarning,
            )
        if other := sum(current[system, input_id] not in (None, text) for system, input_id, text in texts):
            warn(
                f"{other:,} judged texts differ from the dataset's outputs. Their judgements are kept as stale."
            )

    def _add_ratings(self, campaign: str, rows: list[Row]) -> int:
        with self._database.write():
            stored = people.latest(self._database, "rating", self.name, campaign=[campaign])
            new, changed = _new_ratings(rows, stored)
            added = people.append(self._database, "rating", self.name, new)
        if changed:
            warn(
                f"{changed:,} ratings differ from those imported before, and replace them. An export has both."
            )
        return added


def content_id(*parts: object) -> str:
    """Two stores that import one file give its rows the same ids, so that merging them adds nothing."""
    # The letter stops a spreadsheet from reading it as a number.
    return f"i{text_key(json.dumps(parts)):x}"


def as_judged(stored: Row, text: str | None) -> Row:
    """The source's own text is what was judged, unless it differs only by space at its ends."""
    if text is None or (stored["text"] is not None and text.strip() == stored["text"].strip()):
        return stored
    return stored | {"text": text, "text_key": text_key(text)}


def _keyed(rows: Iterable[Row], columns: Iterable[str]) -> dict[tuple[Any, ...], Row]:
    """A rater who judged an output twice has a first and a second rating."""
    turns: Counter[tuple[Any, ...]] = Counter()
    keyed = {}
    for row in rows:
        key = tuple(row[column] for column in columns)
        turns[key] += 1
        keyed[*key, turns[key]] = row
    return keyed


def _new_ratings(rows: list[Row], stored: list[Row]) -> tuple[list[Row], int]:
    # A file that was imported before stays with the texts of that time, even if its system has been replaced.
    standing = (row for row in stored if not row["deleted"] and row["text"] is not None)
    same = _keyed(standing, (*_WHOSE, "value"))
    with_news = {
        key[0]
        for key, row in _keyed(rows, (*_WHOSE, "value")).items()
        if key not in same and row["text"] is not None
    }
    fresh = (row for row in rows if row["system"] in with_news or row["text"] is None)
    before = _keyed(stored, (*_WHOSE, "text_key"))
    taken = {row["id"] for row in stored}
    new, changed = [], 0
    for key, row in _keyed(fresh, (*_WHOSE, "text_key")).items():
        old = before.get(key) or before.get((*key[:-2], 0, key[-1]))
        if old is None:
            # An id is taken where a system has been renamed, and another has its name and its text.
            identifier = content_id(row["campaign"], *key)
            change = f"{identifier}:{row['value']}"
            new.append(row if identifier in taken else row | {"id": identifier, "change": change})
        elif old["deleted"] or (old["value"], old["text"]) != (row["value"], row["text"]):
            changed += not old["deleted"] and old["value"] != row["value"]
            new.append(people.revised(old, **row, deleted=False))
    return new, changed
