"""Storing what is done at desks. The browser sends each change, with an id of its own, until it is acknowledged."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple
from uuid import uuid4

from workbench.annotation.work import WHOSE, Work
from workbench.errors import WorkbenchError
from workbench.store import people
from workbench.store.people import Row

if TYPE_CHECKING:
    from workbench.annotation.desk import Desk

# The reason for each change that can never be saved, by its id.
Refusals = dict[str, str]


class _Change(NamedTuple):
    desk: "Desk"
    table: str
    row: Row
    refused: Refusals


def save_together(batch: Sequence[tuple["Desk", list[Any]]]) -> list[Refusals]:
    """One transaction for all these desks' events, which costs little more than one for a single event.

    An event that is refused does not hold up the rest.
    """
    refusals: list[Refusals] = [{} for _ in batch]
    for dataset, first in {desk.dataset: desk for desk, _ in batch}.items():
        with first.database.write():
            work, changes = first.work(), []
            for (desk, events), refused in zip(batch, refusals, strict=True):
                for event in events if desk.dataset == dataset else ():
                    name = str(event.get("change") if isinstance(event, Mapping) else None)
                    try:
                        changes.append(_Change(desk, *desk.change(work, event), refused))
                    except WorkbenchError as error:
                        refused[name] = str(error)
                    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
                        refused[name] = "The change is malformed."
            accepted = _accepted(work, changes)
            for table in ("tag", "rating"):
                people.append(
                    first.database, table, dataset, [each.row for each in accepted if each.table == table]
                )
    return refusals


def _accepted(work: Work, changes: list[_Change]) -> list[_Change]:
    """Those that are new, and that their desks allow after what came before them."""
    database, dataset = work.study.database, work.study.row.name
    inputs = list({each.row["input_id"] for each in changes})
    earlier = people.bearing_on(
        database, dataset, inputs, [each.row["id"] for each in changes if each.table == "tag"]
    )
    if any(each.desk.criteria(work, each.row["campaign"]) for each in changes):
        earlier += people.history(
            database,
            "rating",
            dataset,
            input_id=inputs,
            annotator=list({each.row["annotator"] for each in changes}),
        )
    stored, taken = ({row[name] for row in earlier} for name in ("change", "id"))
    by_judging: dict[tuple[Any, ...], dict[str, Row]] = defaultdict(dict)
    for row in earlier:
        by_judging[_judging(row)][row["id"]] = row
    accepted = []
    for change in changes:
        row, own = change.row, by_judging[_judging(change.row)]
        if row["change"] in stored:
            continue
        if change.table == "rating":
            # One rating an output and annotator, from however many tabs.
            same = (each["id"] for each in own.values() if each.get("criterion") == row["criterion"])
            row["id"] = next(same, uuid4().hex)
        try:
            if row["id"] in taken and own.get(row["id"], {}).get("kind") != row["kind"]:
                raise WorkbenchError("That is not a mark of yours on this output.")
            change.desk.check(row, own)
        except WorkbenchError as error:
            change.refused[row["change"]] = str(error)
            continue
        stored.add(row["change"])
        taken.add(row["id"])
        own[row["id"]] = row
        accepted.append(change)
    return accepted


def _judging(row: Row) -> tuple[Any, ...]:
    return (*(row[name] for name in WHOSE), row["text_key"])
