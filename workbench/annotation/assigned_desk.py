"""An annotator's assignment. It trusts nothing that the browser sends, and sends nothing that would unblind."""

import json
from collections.abc import Mapping
from functools import partial
from typing import Any

from workbench.annotation.desk import JUDGED, Desk, Message, output_of, shown
from workbench.annotation.saving import Refusals
from workbench.errors import WorkbenchError
from workbench.store import people
from workbench.store.database import Database
from workbench.store.keys import content_key
from workbench.store.people import Row


class AssignedDesk(Desk):
    mode = "campaign"
    kinds = ("error", "reviewed", "revealed")

    def __init__(self, database: Database, dataset: str, campaign: str, annotator: str) -> None:
        super().__init__(database, dataset)
        self._among = {"campaign": [campaign], "annotator": [annotator]}
        self._campaign, self._annotator = campaign, annotator
        work = self.work()
        self._design = work.designs[campaign]
        self._first = [each["name"] for each in self._design["criteria"] if each["before_data"]]
        self._tasks = work.kept(f"tasks {campaign!r} {annotator!r}", ["assignment"], self._read_tasks)

    def _read_tasks(self) -> list[Row]:
        rows = people.latest(self.database, "assignment", self.dataset, **self._among)
        return sorted((row for row in rows if not row["deleted"]), key=lambda row: row["place"])

    @property
    def outbox(self) -> str:
        return f"{content_key([self._design['id'], self._annotator]):x}"

    def answer(self, request: Any) -> Message:
        operation = request.get("op") if isinstance(request, Mapping) else None
        if operation == "outbox":
            return {"outbox": self.outbox}
        if operation == "screen":
            self._screen(request.get("answers"))
            return {}
        passed = self._passed()
        if passed:
            return super().answer(request)
        if operation != "open":
            raise WorkbenchError("The screening questions come first.")
        questions = [
            {"question": each["question"], "options": each["options"]} for each in self._design["screening"]
        ]
        return {
            **self._greeting(),
            "screening": questions if passed is None else [],
            "closed": passed is False,
        }

    def opening(self) -> Message:
        marks = people.latest(self.database, "tag", self.dataset, kind=["reviewed"], **self._among)
        finished = {output_of(row) for row in marks if not row["deleted"]}
        done = [index for index, task in enumerate(self._tasks) if output_of(task) in finished]
        return {
            **self._greeting(),
            "count": len(self._tasks),
            "start": min(set(range(len(self._tasks))) - set(done), default=len(self._tasks) - 1),
            "done": done,
            "types": self.types(self.work(), self._campaign),
            "criteria": self._design["criteria"],
        }

    def items(self, indices: range) -> list[Message]:
        tasks = dict(zip(indices, self._tasks[indices.start : max(indices.stop, 0)], strict=False))
        is_blind = self._design["blind"]
        among = self._among if is_blind else {"campaign": [self._campaign]}
        standing = self.standing([task["input_id"] for task in tasks.values()], **among)
        study, items = self.work().study, []
        for index, task in tasks.items():
            rows = [row for row in standing[output_of(task)] if row["stage"] == task["stage"]]
            own = [row for row in rows if row["annotator"] == self._annotator]
            is_revealed = not self._first or any(row["kind"] == "revealed" for row in own)
            items.append(
                {
                    "index": index,
                    "ref": index,
                    "stage": task["stage"],
                    "text": task["text"],
                    "facts": json.loads(task["triples"]) if is_revealed else None,
                    "source": self.source(study, task["input_id"]) if is_revealed else None,
                    **({} if is_blind else {"system": task["system"], "input_id": task["input_id"]}),
                    **shown(own, [row for row in rows if row["annotator"] != self._annotator]),
                }
            )
        return items

    def resolve(self, reference: Any) -> Row:
        if type(reference) is not int or not 0 <= reference < len(self._tasks):
            raise WorkbenchError("That output is not part of this assignment.")
        return {name: self._tasks[reference][name] for name in JUDGED}

    def events(self, request: Any) -> list[Any] | None:
        return super().events(request) if self._passed() else None

    def receipt(self, events: list[Any], refused: Refusals) -> Message:
        """With the facts that the annotator may now see."""
        saved = [e for e in events if isinstance(e, Mapping) and str(e.get("change")) not in refused]
        revealed = {e["ref"] for e in saved if "criterion" not in e and e["mark"]["kind"] == "revealed"}
        items = [item for index in revealed for item in self.items(range(index, index + 1))]
        return {"refused": refused, **({"revealed": items} if items else {})}

    def check(self, row: Row, own: Mapping[str, Row]) -> None:
        standing = [each for each in own.values() if not each["deleted"]]
        is_revealed = any(each["kind"] == "revealed" for each in own.values())
        if row.get("criterion") in self._first and is_revealed:
            raise WorkbenchError(
                f"{row['criterion']} is judged before the data is shown, and cannot be changed now."
            )
        if row["kind"] == "revealed" and not {each.get("criterion") for each in standing} >= set(self._first):
            raise WorkbenchError(f"Rate {' and '.join(self._first)} before looking at the data.")
        if row["kind"] == "reviewed" and not row["deleted"]:
            rated = {each.get("criterion") for each in standing}
            if missing := [each["name"] for each in self._design["criteria"] if each["name"] not in rated]:
                raise WorkbenchError(f"Rate {' and '.join(missing)} before going on.")
        if row["kind"] == "revealed" and row["deleted"]:
            raise WorkbenchError("That cannot be taken back.")

    def _greeting(self) -> Message:
        return {"annotator": self._annotator, "instructions": self._design["instructions"]}

    def _passed(self) -> bool | None:
        """None before the screening questions are answered."""
        if not self._design["screening"]:
            return True
        read = partial(people.latest, self.database, "screening", self.dataset, **self._among)
        rows = self.work().kept(f"screening {self._among}", ["screening"], read)
        return next((row["passed"] for row in rows if not row["deleted"]), None)

    def _screen(self, answers: Any) -> None:
        questions = self._design["screening"]
        is_complete = isinstance(answers, list) and len(answers) == len(questions)
        if not is_complete or any(a not in q["options"] for a, q in zip(answers, questions, strict=True)):
            raise WorkbenchError("Answer every question.")
        passed = all(q["answer"] in (None, a) for a, q in zip(answers, questions, strict=True))
        row = {
            "campaign": self._campaign,
            "annotator": self._annotator,
            "answers": json.dumps(answers),
            "passed": passed,
        }
        with self.database.write():
            # The first answers stand: there is no second guess.
            if self._passed() is None:
                people.append(self.database, "screening", self.dataset, [row])
