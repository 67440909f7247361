"""The server's half of the tagging component: a queue of outputs, and what may be done to them."""

import json
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from workbench.annotation import taxonomies
from workbench.annotation.criteria import Criterion, checked_value
from workbench.annotation.marks import checked_remarks, checked_target
from workbench.annotation.saving import Refusals, save_together
from workbench.annotation.work import FLAGS, WHOSE, Work, error_types
from workbench.arguments import is_whole_number
from workbench.errors import WorkbenchError
from workbench.intake import RDF_TO_TEXT
from workbench.store import people
from workbench.store.database import Database
from workbench.store.people import Row
from workbench.study import Study, current_study

Message = dict[str, Any]
JUDGED = (*WHOSE, "text", "text_key", "triples", "facts_key")
_SHOWN = ("id", "kind", "type", "fact", "start", "end", "severity", "note")
_MOST_ITEMS = 200


class Desk(ABC):
    # Which controls the browser shows: tag, flags, campaign or settle.
    mode: str
    # The kinds of mark that it may save.
    kinds: tuple[str, ...]

    def __init__(self, database: Database, dataset: str) -> None:
        self.database, self.dataset = database, dataset

    def answer(self, request: Any) -> Message:
        """A `WorkbenchError` means that nothing was saved, and that the browser should try again."""
        operation = request.get("op") if isinstance(request, Mapping) else None
        if operation == "open":
            return {"mode": self.mode, "severities": taxonomies.SEVERITIES, **self.opening()}
        if operation == "items" and all(is_whole_number(request.get(end)) for end in ("start", "stop")):
            start = max(request["start"], 0)
            return {"items": self.items(range(start, min(request["stop"], start + _MOST_ITEMS)))}
        if (events := self.events(request)) is not None:
            return self.receipt(events, *save_together([(self, events)]))
        raise WorkbenchError("This is not a request of the tagging page.")

    @property
    @abstractmethod
    def outbox(self) -> str:
        """The name under which a browser keeps the changes that are not saved yet."""

    @abstractmethod
    def opening(self) -> Message:
        """annotator, count, start, types and criteria."""

    @abstractmethod
    def items(self, indices: range) -> list[Message]:
        """Those of the outputs that the queue has."""

    @abstractmethod
    def resolve(self, reference: Any) -> Row:
        """The `JUDGED` columns of the output that an event is about."""

    def check(self, row: Row, own: Mapping[str, Row]) -> None:  # noqa: B027 (most desks refuse nothing)
        """Refuses a change, given the latest form of each of its author's marks and ratings on that output."""

    def source(self, study: Study, input_id: str) -> str | None:
        """In text-to-RDF, the text that the triples were to be taken from."""
        position = study.positions.get(input_id)
        return (
            None
            if study.row.task == RDF_TO_TEXT or position is None
            else study.inputs[position].references[0]
        )

    def work(self) -> Work:
        return Work(current_study(self.database, self.dataset))

    def types(self, work: Work, campaign: str) -> list[taxonomies.ErrorType]:
        types = error_types(work.study)
        return [taxonomies.find(types, name) or taxonomies.described(name) for name in work.offered(campaign)]

    def criteria(self, work: Work, campaign: str) -> list[Criterion]:
        return work.designs.get(campaign, {}).get("criteria", [])

    def standing(
        self, input_ids: Sequence[str], **among: Sequence[str]
    ) -> dict[tuple[str, str, int], list[Row]]:
        """The tags and ratings of these inputs, by system, input and text."""
        found = defaultdict(list)
        with self.database.read():
            for table in ("tag", "rating"):
                for row in people.latest(self.database, table, self.dataset, input_id=input_ids, **among):
                    if not row["deleted"]:
                        found[output_of(row)].append(row)
        return found

    def events(self, request: Any) -> list[Any] | None:
        """The changes to save, if that is what is asked."""
        is_saving = isinstance(request, Mapping) and request.get("op") == "save"
        return request["events"] if is_saving and isinstance(request.get("events"), list) else None

    def receipt(self, events: list[Any], refused: Refusals) -> Message:
        return {"refused": refused}

    def change(self, work: Work, event: Message) -> tuple[str, Row]:
        """The table and the row that an event asks for."""
        row = self.resolve(event["ref"]) | {"change": _identifier(event["change"])}
        if "criterion" not in event:
            return "tag", row | self._mark(work, row, event["mark"])
        criterion = {each["name"]: each for each in self.criteria(work, row["campaign"])}[event["criterion"]]
        is_cleared = event["value"] is None
        return "rating", row | {
            "criterion": criterion["name"],
            "kind": criterion["kind"],
            "value": 0.0 if is_cleared else checked_value(criterion, event["value"]),
            "deleted": is_cleared,
        }

    def _mark(self, work: Work, row: Row, mark: Message) -> Row:
        kind, name = mark["kind"], mark.get("type")
        if kind not in self.kinds or (kind in ("confirmed", "rejected") and name not in FLAGS):
            raise ValueError(kind)
        if kind == "error":
            # The type may have been renamed while this page was open.
            moves = (work.study.setting("taxonomy_before", None) or {}).get("moves", {})
            types = self.types(work, row["campaign"])
            found = taxonomies.find(types, name) or taxonomies.find(types, moves.get(name))
            if not found:
                raise WorkbenchError(f"There is no error type '{name}' any more. Reload the page.")
            name = found["type"]
        span = None if mark.get("start") is None else (mark["start"], mark["end"])
        target = checked_target(row["text"], len(json.loads(row["triples"])), mark.get("fact"), span)
        if span and row["text"][span[0] : span[1]] != mark["quote"]:
            raise WorkbenchError("The tagged words are not those at that place of the text.")
        return {
            "id": _identifier(mark["id"]),
            "kind": kind,
            "type": None if kind in ("reviewed", "revealed") else name,
            "deleted": bool(mark.get("deleted")),
            **target,
            **checked_remarks(mark.get("severity"), mark.get("note")),
        }


def output_of(row: Mapping[Any, Any]) -> tuple[str, str, int]:
    return row["system"], row["input_id"], row["text_key"]


def shown(own: Sequence[Row], others: Sequence[Row] = ()) -> Message:
    """Tags and ratings as the browser gets them."""
    panels: dict[str, list[Row]] = defaultdict(list)
    for row in others:
        if row["kind"] in ("error", "reviewed") or "criterion" in row:
            panels[row["annotator"]].append(row)
    return {
        "marks": [{name: row[name] for name in _SHOWN} for row in own if "criterion" not in row],
        "ratings": {row["criterion"]: row["value"] for row in own if "criterion" in row},
        "others": [{"annotator": name, **shown(rows)} for name, rows in sorted(panels.items())],
    }


def _identifier(value: Any) -> str:
    if not (isinstance(value, str) and 0 < len(value) <= 100 and value.isascii()):
        raise ValueError(value)
    return value
