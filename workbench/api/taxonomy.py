"""A dataset's error types. Renaming and merging them keeps the tags, and can be undone."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from workbench.annotation import taxonomies
from workbench.annotation.taxonomies import ErrorType
from workbench.annotation.work import error_types
from workbench.api.judging import Judging
from workbench.arguments import as_list
from workbench.errors import WorkbenchError, unknown
from workbench.store import catalog, people
from workbench.study import Study


class Taxonomy(Judging):
    @property
    def taxonomy(self) -> dict[str, str]:
        """The error types, with their descriptions."""
        return {each["type"]: each["description"] for each in error_types(self._study())}

    def error_types(self) -> pd.DataFrame:
        """type, description, counts_as, and the number of its tags."""
        work = self._work()
        table = pd.DataFrame(error_types(work.study), columns=["type", "description", "counts_as"])
        return table.assign(tags=table["type"].map(work.tags["type"].value_counts()).fillna(0).astype(int))

    def set_taxonomy(self, types: Any, renamed: Mapping[str, str] | None = None) -> None:
        """Takes a built-in's name (faithfulness, rel2text, accuracy), a file, a table, a list or a mapping.

        `renamed` moves the tags of old types to new ones. Other types that are in use stay, after the new ones.
        """
        new = _read_taxonomy(types)
        with self._database.write():
            study = self._study()
            old = error_types(study)
            targets = {each["type"]: each["type"] for each in old if taxonomies.find(new, each["type"])}
            targets |= {self._tag_type(name, study): to for name, to in (renamed or {}).items()}
            moves = {name: _named(new, to) for name, to in targets.items()}
            tags = people.latest(self._database, "tag", self.name, kind=["error"])
            campaigns = people.latest(self._database, "campaign", self.name)
            offered = {row["id"]: json.loads(row["design"])["types"] for row in campaigns}
            used = {row["type"] for row in tags if not row["deleted"]}.union(*offered.values())
            kept = [each for each in old if each["type"] in used - moves.keys()]
            moved = {
                row["id"]: row["type"] for row in tags if moves.get(row["type"], row["type"]) != row["type"]
            }
            self._apply(
                study,
                {
                    "types": [*new, *kept],
                    "tags": {identifier: moves[name] for identifier, name in moved.items()},
                    "campaigns": {
                        identifier: list(dict.fromkeys(moves.get(name, name) for name in names))
                        for identifier, names in offered.items()
                    },
                },
                undo={"types": old, "tags": moved, "campaigns": offered, "moves": moves},
            )

    def rename_type(self, old: str, new: str) -> None:
        study = self._study()
        old = self._tag_type(old, study)
        if (taken := taxonomies.find(error_types(study), new)) and taken["type"] != old:
            raise WorkbenchError(
                f"There is already an error type '{taken['type']}'. To join them, merge them."
            )
        self.merge_types([old], new)

    def merge_types(self, types: Iterable[str], into: str) -> None:
        """Gives these types' tags to `into`, which may be one of them, another type or a new name."""
        study = self._study()
        names = [self._tag_type(name, study) for name in as_list(types)]
        if not names:
            raise WorkbenchError("Name at least one error type to merge.")
        existing = taxonomies.find(error_types(study), into)
        survivor = existing["type"] if existing else names[0]
        new = [
            {**each, "type": into} if each["type"] == survivor else each
            for each in error_types(study)
            if each["type"] == survivor or each["type"] not in names
        ]
        self.set_taxonomy(new, dict.fromkeys(names, into))

    def undo_taxonomy_change(self) -> None:
        """Takes back the last change to the taxonomy, a merge too."""
        with self._database.write():
            study = self._study()
            before = study.setting("taxonomy_before", None)
            if before is None:
                raise WorkbenchError("There is no change to the taxonomy to undo.")
            # Tags made since under a new name follow it back, where it stood for a single type.
            sources = list(before["moves"].values())
            back = {to: name for name, to in before["moves"].items() if sources.count(to) == 1}
            tags = people.latest(self._database, "tag", self.name, kind=["error"])
            types = {
                row["id"]: before["tags"].get(row["id"], back.get(row["type"], row["type"])) for row in tags
            }
            offered = {
                row["id"]: before["campaigns"].get(row["id"])
                or [back.get(name, name) for name in json.loads(row["design"])["types"]]
                for row in people.latest(self._database, "campaign", self.name)
            }
            used = {types[row["id"]] for row in tags if not row["deleted"]}.union(*offered.values())
            used -= {each["type"] for each in before["types"]}
            kept = [each for each in error_types(study) if each["type"] in used]
            self._apply(
                study, {"types": [*before["types"], *kept], "tags": types, "campaigns": offered}, undo=None
            )

    def _apply(self, study: Study, state: Mapping[str, Any], undo: object) -> None:
        tags = [
            people.revised(row, type=state["tags"][row["id"]])
            for row in people.latest(self._database, "tag", self.name, id=list(state["tags"]))
            if row["type"] != state["tags"][row["id"]]
        ]
        campaigns = [
            people.revised(row, design=json.dumps({**design, "types": state["campaigns"][row["id"]]}))
            for row in people.latest(self._database, "campaign", self.name)
            if (design := json.loads(row["design"]))["types"] != state["campaigns"][row["id"]]
        ]
        people.append(self._database, "tag", self.name, tags)
        people.append(self._database, "campaign", self.name, campaigns)
        catalog.set_setting(self._database, study.row.id, "taxonomy", state["types"])
        catalog.set_setting(self._database, study.row.id, "taxonomy_before", undo)

    def _add_types(self, wanted: Iterable[str | ErrorType]) -> list[str]:
        """The taxonomy's names for these types, after adding those that it lacks."""
        with self._database.write():
            study = self._study()
            types, names = list(error_types(study)), []
            for each in wanted:
                entry = taxonomies.described(each) if isinstance(each, str) else each
                if not taxonomies.find(types, entry["type"]):
                    types.append(entry)
                names.append(_named(types, entry["type"]))
            if len(types) > len(error_types(study)):
                catalog.set_setting(self._database, study.row.id, "taxonomy", types)
        return names

    def _tag_type(self, name: object, study: Study) -> str:
        return _named(error_types(study), name)


def _named(types: list[ErrorType], name: object) -> str:
    if found := taxonomies.find(types, name):
        return found["type"]
    raise unknown("error type", name, [each["type"] for each in types])


def _read_taxonomy(source: Any) -> list[ErrorType]:
    from workbench.readers.files import as_path
    from workbench.readers.sources import read_table

    path = as_path(source)
    if path and (source in taxonomies.BUILT_IN or not path.suffix):
        return taxonomies.built_in(str(source))
    if path or isinstance(source, pd.DataFrame):
        table = read_table(source)
        columns = {"type": table.columns["text"]} if table.bare else table.columns
        columns = {name.casefold(): values for name, values in columns.items()}
        if "type" not in columns:
            raise WorkbenchError(f"{table.source} has no column 'type'. {table.list_columns()}")
        source = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return taxonomies.checked(source)
