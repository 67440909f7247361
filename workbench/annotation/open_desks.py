"""The researcher's own queues: any outputs, flags to confirm or reject, and disagreements to settle."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from workbench.annotation import taxonomies
from workbench.annotation.desk import Desk, Message, output_of, shown
from workbench.annotation.marks import judged_outputs
from workbench.annotation.work import (
    CASUAL,
    FLAG_REVIEW,
    MAIN,
    SETTLED,
    TRAINING,
    WHOSE,
    error_types,
    is_among,
)
from workbench.faithfulness import Judgement, Method
from workbench.store import people
from workbench.store.database import Database
from workbench.store.keys import content_key
from workbench.store.people import Row
from workbench.study import Study


class OpenDesk(Desk):
    """Each change carries the text that was on screen, so that it can be saved whatever has happened since."""

    mode = "tag"
    kinds = ("error", "reviewed", "confirmed", "rejected")
    campaign, stage = CASUAL, MAIN

    def __init__(self, database: Database, dataset: str, queue: pd.DataFrame, annotator: str) -> None:
        """`queue` has the columns system and input_id."""
        super().__init__(database, dataset)
        self.queue, self.annotator = queue.reset_index(drop=True), annotator
        self.start = 0

    def start_at(self, input_id: str, system: str = "") -> None:
        matches = self.queue[self.queue["input_id"] == input_id]
        self.start = int(next(iter([*matches.index[matches["system"] == system], *matches.index]), 0))

    @property
    def outbox(self) -> str:
        return f"{content_key([str(self.database.path), self.dataset]):x}"

    def opening(self) -> Message:
        work = self.work()
        return {
            "annotator": self.annotator,
            "count": len(self.queue),
            "start": self.start,
            "types": self.types(work, self.campaign),
            "criteria": self.criteria(work, self.campaign),
        }

    def items(self, indices: range) -> list[Message]:
        study = self.work().study
        entries = self.queue.iloc[indices.start : max(indices.stop, 0)]
        outputs = self.outputs(study, entries)
        standing = self.standing(entries["input_id"].tolist())
        items = []
        for index, output in zip(indices, outputs, strict=False):
            rows = [row for row in standing[output_of(output)] if row["facts_key"] == output["facts_key"]]
            own = [row for row in rows if self.is_own(row)]
            position = study.positions.get(output["input_id"])
            item = {
                "index": index,
                "ref": {name: output[name] for name in ("system", "input_id", "text", "triples")}
                | {"campaign": self.campaign, "stage": self.stage, "annotator": self.annotator},
                **{name: output[name] for name in ("system", "input_id", "text")},
                "facts": json.loads(output["triples"]),
                "source": self.source(study, output["input_id"]),
                "references": [] if position is None else study.inputs[position].references,
                **shown(own, [row for row in rows if not self.is_own(row) and self.is_shown(row)]),
            }
            items.append(item)
        return items

    def outputs(self, study: Study, entries: pd.DataFrame) -> list[Row]:
        pairs = list(zip(entries["system"], map(study.position, entries["input_id"]), strict=True))
        judged = judged_outputs(study, pairs)
        return [judged[pair] for pair in pairs]

    def is_own(self, row: Row) -> bool:
        return (row["campaign"], row["stage"], row["annotator"]) == (
            self.campaign,
            self.stage,
            self.annotator,
        )

    def is_shown(self, row: Row) -> bool:
        return row["stage"] != TRAINING and "criterion" not in row

    def resolve(self, reference: Any) -> Row:
        if not all(isinstance(reference[name], str) for name in (*WHOSE, "text")):
            raise TypeError(reference)
        judged = people.judged(
            reference["system"], reference["input_id"], json.loads(reference["triples"]), reference["text"]
        )
        return judged | {name: reference[name] for name in WHOSE}


class FlagDesk(OpenDesk):
    """The queue also has the columns `flag` and `score`."""

    mode = "flags"
    campaign = FLAG_REVIEW

    def __init__(
        self, database: Database, dataset: str, queue: pd.DataFrame, annotator: str, method: Method
    ) -> None:
        super().__init__(database, dataset, queue, annotator)
        self._method = method

    def opening(self) -> Message:
        marks = self.work().marks
        own = marks[
            marks["kind"].isin(["confirmed", "rejected"])
            & (marks["annotator"] == self.annotator)
            & ~marks["stale"]
        ]
        is_done = is_among(self.queue, own.rename(columns={"type": "flag"}), ["system", "input_id", "flag"])
        return {**super().opening(), "start": int(is_done.argmin()), "done": is_done.nonzero()[0].tolist()}

    def items(self, indices: range) -> list[Message]:
        items = super().items(indices)
        study = self.work().study
        entries = self.queue.iloc[[item["index"] for item in items]]
        rows, systems = pd.factorize(entries["system"])
        positions = np.array([study.position(each) for each in entries["input_id"]], dtype=np.intp)
        details = study.details(self._method, list(systems), rows, positions)
        for item, flag, score, detail in zip(items, entries["flag"], entries["score"], details, strict=True):
            # With no detail, the output has been replaced since the queue was made.
            findings = _findings(Judgement.from_json(detail), flag, error_types(study)) if detail else []
            item["flag"] = {"name": flag, "score": score, "findings": findings}
        return items


def _findings(judgement: Judgement, flag: str, types: Sequence[taxonomies.ErrorType]) -> list[Message]:
    """What confirming the flag would tag, with the evidence."""

    def type_for(preferred: str) -> str | None:
        fitting = [each for each in types if each["counts_as"] in (flag, "both")]
        found = taxonomies.find(types, preferred) or taxonomies.find(types, flag) or next(iter(fitting), None)
        return found["type"] if found else None

    if flag == "omission":
        return [
            {
                "type": type_for("omission" if fact.status == "omitted" else "intrinsic-hallucination"),
                "fact": index,
            }
            | {"what": fact.status, "evidence": fact.evidence}
            for index, fact in enumerate(judgement.facts)
            if fact.status != "said"
        ]
    spans = [
        {"type": type_for(f"{span.kind}-hallucination"), "start": span.start, "end": span.end}
        | {"what": span.kind, "evidence": span.evidence}
        for span in judgement.unsupported
    ]
    return spans or [
        {"type": type_for("hallucination"), "what": "unsupported", "evidence": judgement.evidence}
    ]


class SettlingDesk(OpenDesk):
    """The queue also has `text_key`. A settlement is a further judgement: the originals stay as they are."""

    mode = "settle"
    stage = SETTLED

    def __init__(
        self, database: Database, dataset: str, queue: pd.DataFrame, annotator: str, campaign: str
    ) -> None:
        super().__init__(database, dataset, queue, annotator)
        self.campaign = campaign

    def opening(self) -> Message:
        reviews = self.work().reviews
        settled = reviews[(reviews["campaign"] == self.campaign) & (reviews["stage"] == SETTLED)]
        keys = ["system", "input_id", "text_key"]
        is_done = is_among(self.queue, settled, keys)
        opening = super().opening()
        criteria = [{**each, "before_data": False} for each in opening["criteria"]]
        return {
            **opening,
            "criteria": criteria,
            "start": int(is_done.argmin()),
            "done": is_done.nonzero()[0].tolist(),
        }

    def outputs(self, study: Study, entries: pd.DataFrame) -> list[Row]:
        standing = self.standing(entries["input_id"].tolist(), campaign=[self.campaign])
        return [
            standing[output_of(entry)][0]
            for entry in entries.to_dict("records")
            if standing[output_of(entry)]
        ]

    def is_shown(self, row: Row) -> bool:
        return row["campaign"] == self.campaign and row["stage"] != TRAINING
