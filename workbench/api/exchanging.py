"""People's work in and out: without loss in our own files, and as factgenie campaigns."""

import json
from collections import defaultdict
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.annotation import factgenie, ledger, taxonomies
from workbench.annotation.spans import Review
from workbench.annotation.work import CASUAL, MAIN, REVIEW, error_types
from workbench.api.base import warn
from workbench.api.importing_tags import ImportingTags
from workbench.errors import WorkbenchError
from workbench.saving import write_file
from workbench.store import people
from workbench.store.people import Row


class Exchanging(ImportingTags):
    def export_judgements(self, path: str | PathLike[str], format: str | None = None) -> None:
        """Saves every tag, rating and campaign, with their history, as .jsonl or .csv. No link is in the file."""
        target = Path(path).expanduser()
        write_file(self._ledger(format or target.suffix.lower().removeprefix(".")), target)

    def import_judgements(self, path: str | PathLike[str]) -> int:
        """Takes in what `export_judgements` saved, all or nothing, and returns how many records are new."""
        source = Path(path).expanduser()
        records = ledger.read(source, ledger.layout(self._database))
        types: list[Any] = records.pop(ledger.TYPE)
        study = self._study()
        judged = {row["input_id"] for table in ("tag", "rating", "assignment") for row in records[table]}
        if judged and judged.isdisjoint(study.positions):
            raise WorkbenchError(f"{source} is about another dataset: '{self.name}' has none of its inputs.")
        with self._database.write():
            before = self._work()
            stale = int(before.tags["stale"].sum() + before.ratings["stale"].sum())
            self._refuse_namesakes(records)
            self._spell_types(records, types)
            added = sum(
                people.append(self._database, table, self.name, rows) for table, rows in records.items()
            )
        work = self._work()
        if (stale := int(work.tags["stale"].sum() + work.ratings["stale"].sum()) - stale) > 0:
            warn(
                f"{stale:,} tags and ratings are about texts that the dataset lacks. They are kept as stale."
            )
        return added

    def export_factgenie(self, folder: str | PathLike[str], campaign: str = CASUAL) -> None:
        """Writes the dataset, its outputs and a campaign's finished judgements into a new folder."""
        target = Path(folder).expanduser()
        if target.exists() and not (target.is_dir() and not any(target.iterdir())):
            raise WorkbenchError(
                f"{target} is not empty. Name a new folder, and copy from there into factgenie."
            )
        for name, content in self._factgenie_files(campaign).items():
            try:
                (target / name).parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise WorkbenchError(f"Cannot write {target}: {error.strerror}.") from error
            write_file(content, target / name)

    def import_factgenie(
        self,
        folder: str | PathLike[str],
        *,
        campaign: str | None = None,
        split: str | None = None,
        systems: Mapping[str, str] | None = None,
    ) -> int:
        """Imports a factgenie campaign's spans as tags and its answers as ratings, and returns how many are new.

        Its examples are this dataset's inputs, in order. Of several, `split` chooses one, as `dataset/split`.
        """
        study = self._study()
        found = factgenie.read_campaign(Path(folder).expanduser(), study.inputs, split)
        known = [*study.systems, *study.built_in_systems]
        slugs = [factgenie.slug(name) for name in known]
        names = {
            name: known[slugs.index(factgenie.slug(name))]
            for name in {review.system for review in found.reviews} - set(known)
            if slugs.count(factgenie.slug(name)) == 1
        } | dict(systems or {})
        campaign = campaign or f"factgenie-{found.name}"
        ratings = self._rating_rows(found.ratings, campaign, names) if found.ratings else []
        with self._database.write():
            added = self._add_reviews(found.reviews, found.types, campaign, names) if found.types else 0
            return added + self._add_ratings(campaign, ratings)

    def _ledger(self, format: str) -> bytes:
        with self._database.read():
            columns = ledger.layout(self._database)
            rows = {table: people.history(self._database, table, self.name) for table in people.TABLES}
            types = error_types(self._study())
        return ledger.render({ledger.TYPE: types, **rows}, columns, format)

    def _refuse_namesakes(self, records: Mapping[str, list[Row]]) -> None:
        """Two campaigns of one name would be analysed as one sample."""
        work = self._work()
        theirs = {row["id"]: row for row in sorted(records["campaign"], key=lambda row: row["revision"])}
        designed = {row["campaign"]: row for row in theirs.values() if not row["deleted"]}
        rated = set(work.ratings["campaign"])
        for name in {*designed, *(row["campaign"] for row in records["rating"])}:
            own, other = work.designs.get(name), designed.get(name)
            is_sample = work.is_sample(name) or (other and json.loads(other["design"])["sample"])
            if is_sample and (own or name in rated) and (own or {}).get("id") != (other or {}).get("id"):
                raise WorkbenchError(
                    f"'{self.name}' already has another campaign named '{name}'. Nothing was imported."
                )

    def _spell_types(self, records: dict[str, list[Row]], types: list[taxonomies.ErrorType]) -> None:
        """Adds the types that new records use, and spells them as this dataset does."""
        for table in ("tag", "campaign"):
            stored = {row["change"] for row in people.history(self._database, table, self.name)}
            records[table] = [row for row in records[table] if row["change"] not in stored]
        errors = [row for row in records["tag"] if row["kind"] == "error"]
        designs = [json.loads(row["design"]) for row in records["campaign"]]
        if not records["tag"] and not designs:
            return
        latest = {row["id"]: row for row in sorted(errors, key=lambda row: row["revision"])}
        self._add_types(
            [*types, *dict.fromkeys(row["type"] for row in latest.values() if not row["deleted"])]
        )
        own = {taxonomies.type_key(name): name for name in self.taxonomy}
        for row in errors:
            row["type"] = own.get(taxonomies.type_key(row["type"]), row["type"])
        for row, design in zip(records["campaign"], designs, strict=True):
            design["types"] = [own.get(taxonomies.type_key(name), name) for name in design["types"]]
            row["design"] = json.dumps(design)

    def _factgenie_files(self, campaign: str) -> dict[str, str]:
        work = self._work()
        study = work.study
        reviews, tags, ratings = (
            table[table["stage"] == MAIN]
            for table in (
                self._of_campaign(work, each, campaign) for each in (work.reviews, work.tags, work.ratings)
            )
        )
        if ratings["comparison"].notna().any():
            raise WorkbenchError(
                "factgenie has no place for ratings within comparisons. Export the judgements instead."
            )
        # To factgenie every record is a finished review, which must not be claimed of an output that was only rated.
        finished = reviews if len(reviews) else ratings.drop_duplicates(REVIEW)
        if stale := int(finished["stale"].sum()):
            warn(f"{stale:,} judgements are left out, since the dataset does not have their texts.")
        finished = finished[~finished["stale"]]
        if finished.empty:
            raise WorkbenchError(f"Nothing is finished in the campaign '{campaign}'.")
        own_tags, own_ratings = _by_judge(tags), _by_judge(ratings)
        judgements = [
            (Review(*whose, own[0]["text"], own_tags.get(whose, []), ""), own_ratings.pop(whose, []))
            for whose, own in _by_judge(finished).items()
        ]
        if own_ratings:
            warn(
                f"Ratings are left out of {len(own_ratings):,} outputs whose annotator has not reviewed them."
            )
        systems = list(dict.fromkeys([*study.systems, *finished["system"]]))
        outputs = dict(zip(systems, study.texts(systems, np.arange(len(study.inputs))), strict=True))
        offered = dict.fromkeys([*work.offered(campaign), *tags["type"]] if len(reviews) else [])
        types = [taxonomies.find(error_types(study), name) or taxonomies.described(name) for name in offered]
        return factgenie.files(self.name, campaign, study.inputs, outputs, types, judgements)


def _by_judge(table: pd.DataFrame) -> dict[tuple[str, int, str], list[Row]]:
    """The rows that are not stale, by system, position and annotator."""
    found: dict[tuple[str, int, str], list[Any]] = defaultdict(list)
    for row in table[~table["stale"]].astype(object).replace({np.nan: None}).to_dict("records"):
        found[row["system"], row["position"], row["annotator"]].append(row)
    return found
