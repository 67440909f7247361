"""Taking in error tags that were made elsewhere."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from workbench.annotation import taxonomies
from workbench.annotation.marks import checked_remarks, checked_target, judged_outputs
from workbench.annotation.spans import Review, read_reviews
from workbench.annotation.taxonomies import ErrorType
from workbench.annotation.work import IMPORTED, MAIN
from workbench.api.base import warn
from workbench.api.rating import Rating, as_judged, content_id
from workbench.errors import WorkbenchError
from workbench.readers.sources import read_table
from workbench.store import people
from workbench.store.people import Row


class ImportingTags(Rating):
    def add_tags(
        self,
        source: Any,
        *,
        campaign: str = IMPORTED,
        system: str | None = None,
        systems: Mapping[str, str] | None = None,
        columns: Mapping[str, str | None] | None = None,
    ) -> int:
        """Imports tags from a file or a table, all or nothing, and returns how many are new.

        A row is a tag, or an output with a list of `spans`. One with neither was reviewed and has no errors.
        """
        reviews = read_reviews(read_table(source, columns), self._study().inputs, system)
        return self._add_reviews(reviews, [], campaign, systems or {})

    def remove_tags(self, campaign: str = IMPORTED) -> int:
        """Deletes imported tags and reviews, and returns their number. Importing them again brings them back."""
        return self._remove_imported("tag", campaign)

    def _add_reviews(
        self, reviews: Sequence[Review], types: Sequence[ErrorType], campaign: str, renamed: Mapping[str, str]
    ) -> int:
        if not reviews:
            raise WorkbenchError("The source holds no tags.")
        self._check_importable(campaign)
        study = self._study()
        names = self._matched_systems(study, (each.system for each in reviews), renamed)
        stored = judged_outputs(study, ((names[each.system], each.position) for each in reviews))
        before = {
            row["id"]: row for row in people.latest(self._database, "tag", self.name, campaign=[campaign])
        }
        outputs = [stored[names[each.system], each.position] for each in reviews]
        rows = list(_planned_rows(reviews, outputs, campaign, before))
        self._doubt_texts(study, rows, stored.values())
        given = list(dict.fromkeys(row["type"] for row in rows if row["type"]))
        self._doubt_pooling(campaign, given, rows, before)
        with self._database.write():
            new = [row for row in rows if row["id"] not in before]
            revived = [before[row["id"]] for row in rows if before.get(row["id"], {}).get("deleted")]
            if not new and not revived:
                return 0
            offered = self._add_types([*types, *given, *(row["type"] for row in revived if row["type"])])
            spelled = dict(zip(given, offered[len(types) :], strict=False))
            self._offer(campaign, offered)
            changes = [row | {"type": spelled.get(row["type"]), "change": row["id"]} for row in new]
            changes += [people.revised(row, deleted=False) for row in revived]
            people.append(self._database, "tag", self.name, changes)
        return sum(row["kind"] == "error" for row in changes)

    def _doubt_pooling(
        self, campaign: str, types: list[str], rows: list[Row], before: Mapping[str, Row]
    ) -> None:
        """A campaign's files are pooled, as if each had looked for the types of all."""
        known = {row["id"] for row in rows}
        standing = [row for row in before.values() if row["kind"] == "error" and not row["deleted"]]
        own, others = (
            set(map(taxonomies.type_key, names)) for names in (types, (row["type"] for row in standing))
        )
        if own and others and own != others and not known <= before.keys():
            message = (
                f"These tags have other types than those already in '{campaign}', where every output counts as "
                "checked for them all. If other errors were looked for, give them another campaign (--campaign)."
            )
            if campaign == IMPORTED and own.isdisjoint(others):
                raise WorkbenchError(
                    f"{message} To pool the files, import all under one campaign of your own."
                )
            warn(message)
        judged = {(*_whose(row), before.get(row["id"], row)["text_key"]) for row in rows}
        if left := sum(
            (*_whose(row), row["text_key"]) in judged and row["id"] not in known for row in standing
        ):
            warn(
                f"{left:,} tags imported earlier for these outputs are not in this source, and still count. If it "
                "is a correction, take the earlier import back with `remove_tags`, and import again."
            )

    def _offer(self, campaign: str, types: list[str]) -> None:
        """Records what was looked for, so that no other type of the taxonomy gets a rate of zero."""
        rows = people.latest(self._database, "campaign", self.name, campaign=[campaign])
        blank = {"id": content_id(campaign), "campaign": campaign, "design": '{"types": []}', "frame": "[]"}
        row = next((each for each in rows if not each["deleted"]), blank)
        design = {"sample": None, "types": list(dict.fromkeys([*json.loads(row["design"])["types"], *types]))}
        people.append(self._database, "campaign", self.name, [people.revised(row, design=json.dumps(design))])


def _whose(row: Row) -> tuple[str, ...]:
    return row["system"], row["input_id"], row["annotator"]


def _planned_rows(
    reviews: Sequence[Review], outputs: Sequence[Row], campaign: str, before: Mapping[str, Row]
) -> Iterator[Row]:
    """A file that was imported before stays with the texts of that time. Any other judges today's texts."""
    earlier: dict[tuple[str, ...], dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    for row in before.values():
        earlier[_whose(row)][row["text_key"]].add(row["id"])
    systems: dict[str, dict[str, list[tuple[Review, Row]]]] = defaultdict(lambda: defaultdict(list))
    planned: dict[str, list[Row]] = {}
    for review, output in zip(reviews, outputs, strict=True):
        first_id = content_id(campaign, output["system"], output["input_id"], review.annotator, review.text)
        systems[output["system"]][first_id].append((review, output))
        planned[first_id] = []

    def about(first_id: str, group: list[tuple[Review, Row]], text_key: int) -> list[Row]:
        is_first = first_id not in before or before[first_id]["text_key"] == text_key
        return list(_rows(group, campaign, first_id if is_first else content_id(first_id, text_key)))

    for system, groups in systems.items():
        today, repeated = [], []
        for first_id, group in groups.items():
            review, output = group[0]
            today.append(about(first_id, group, as_judged(output, review.text)["text_key"]))
            stored = earlier[system, output["input_id"], review.annotator]
            forms = (today[-1], *(about(first_id, group, key) for key in stored))
            repeated.append(next((rows for rows in forms if {r["id"] for r in rows} in stored.values()), []))
        if all(repeated) and repeated != today:
            warn(
                f"These tags were imported for earlier texts of {system}, and stay with those. If they are a new "
                "judgement of its present texts, import them under another campaign."
            )
        planned.update(zip(groups, repeated if all(repeated) else today, strict=True))
    for rows in planned.values():
        yield from rows


def _rows(group: Sequence[tuple[Review, Row]], campaign: str, whose: str) -> Iterator[Row]:
    """One person's review of one output. Ids follow from the source, so that a file is taken in once."""
    turns: Counter[str] = Counter()
    for review, stored in group:
        judged = as_judged(stored, review.text) | {
            "campaign": campaign,
            "stage": MAIN,
            "annotator": review.annotator,
        }
        if judged["text"] is None:
            raise WorkbenchError(
                f"{review.place}: {judged['system']} has no output for '{judged['input_id']}'."
            )
        if not turns[whose]:
            turns[whose] += 1
            yield judged | {"id": whose, "kind": "reviewed", "type": None}
        for tag in review.tags:
            try:
                name = taxonomies.described(tag["type"])["type"]
                span = _span(tag, review.text or judged["text"], judged["text"])
                target = checked_target(judged["text"], len(json.loads(judged["triples"])), tag["fact"], span)
                remarks = checked_remarks(tag["severity"], tag["note"])
            except WorkbenchError as error:
                raise WorkbenchError(f"{review.place}: {error}") from None
            key = content_id(whose, taxonomies.type_key(name), tag["fact"], tag["start"], tag["end"])
            turns[key] += 1
            yield judged | target | remarks | {"id": f"{key}-{turns[key]}", "kind": "error", "type": name}


def _span(tag: Row, source: str, stored: str) -> tuple[Any, Any] | None:
    """The span in the stored text, which may differ from the source's by space at its ends."""
    start, end, quote = tag["start"], tag["end"], tag["quote"]
    if start is None or end is None:
        return None if start is None and end is None else (start, end)
    if quote and source[start:end].lower() != quote.lower():
        # Browsers count UTF-16 units.
        start = len(source.encode("utf-16-le")[: 2 * start].decode("utf-16-le", "ignore"))
        end = start + len(quote)
        if source[start:end].lower() != quote.lower():
            raise WorkbenchError(f"The text does not have {quote[:40]!r} at offset {tag['start']}.")
    if source == stored or end > len(source):
        return start, end
    shift = stored.index(source.strip()) - source.index(source.strip())
    return max(start + shift, 0), min(end + shift, len(stored))
