"""One campaign, as its organiser sees it."""

import json
from typing import TYPE_CHECKING, Any

import pandas as pd

from workbench.analysis.agreement import training_table
from workbench.annotation.sampling import describe
from workbench.annotation.work import REVIEW, TRAINING, is_among
from workbench.errors import WorkbenchError, unknown
from workbench.store import people

if TYPE_CHECKING:
    from workbench.api.judging import Judging

DEFAULT_ADDRESS = "http://127.0.0.1:8501"


class Campaign:
    def __init__(self, dataset: "Judging", name: str) -> None:
        self._dataset, self._database = dataset, dataset._database
        self.name = name

    @property
    def design(self) -> dict[str, Any]:
        """sample, overlap, types, criteria, screening, instructions, blind, id, time."""
        designs = self._dataset._work().designs
        if self.name not in designs:
            raise unknown("campaign", self.name, designs)
        return json.loads(json.dumps(designs[self.name], default=str))

    @property
    def annotators(self) -> list[str]:
        return list(self.assignments()["annotator"].unique())

    def assignments(self) -> pd.DataFrame:
        """annotator, place, stage, system, input_id, stratum, probability, done, stale."""
        work = self._dataset._work()
        table = work.assignments[work.assignments["campaign"] == self.name]
        done = is_among(table, work.reviews, REVIEW)
        columns = [
            "annotator",
            "place",
            "stage",
            "system",
            "input_id",
            "stratum",
            "probability",
            "done",
            "stale",
        ]
        return table.assign(done=done)[columns].reset_index(drop=True)

    def progress(self) -> pd.DataFrame:
        """annotator, status, done, assigned."""
        counts = self.assignments().groupby("annotator", sort=False)["done"].agg(done="sum", assigned="size")
        passed = {row["annotator"]: row["passed"] for row in self._screenings()}

        def status(name: object, done: int, assigned: int) -> str:
            if not passed.get(name, True):
                return "screened out"
            return "finished" if done == assigned else "under way" if done else "not started"

        counts.insert(0, "status", [status(*row) for row in counts.itertuples()])
        return counts.reset_index()

    def links(self, address: str = DEFAULT_ADDRESS) -> pd.DataFrame:
        """annotator, link. `address` is where `workbench serve` says that it listens. A link is a secret."""
        names = self.annotators
        tokens = people.tokens(self._database, self._dataset._study().row.id, self.design["id"], names)
        return pd.DataFrame(
            {"annotator": names, "link": [f"{address.rstrip('/')}/annotate/{tokens[n]}" for n in names]}
        )

    def renew_link(self, annotator: str) -> None:
        """The annotator's link stops working, and `links` has a new one. Their work stays."""
        people.revoke_token(
            self._database, self._dataset._study().row.id, self.design["id"], self._known(annotator)
        )

    def screening(self) -> pd.DataFrame:
        """annotator, question, answer, expected, passed."""
        questions = self.design["screening"]
        rows = [
            (row["annotator"], question["question"], answer, question["answer"], row["passed"])
            for row in self._screenings()
            for question, answer in zip(questions, json.loads(row["answers"]), strict=False)
        ]
        return pd.DataFrame(rows, columns=["annotator", "question", "answer", "expected", "passed"])

    def admit(self, annotator: str) -> None:
        """Lets an annotator start, whatever their answers to the screening questions."""
        row = {"campaign": self.name, "annotator": self._known(annotator), "answers": "[]"}
        row = next((each for each in self._screenings() if each["annotator"] == annotator), row)
        people.append(self._database, "screening", self._dataset.name, [people.revised(row, passed=True)])

    def training(self) -> pd.DataFrame:
        """measure, annotator, n, kappa, kappa_without, verdict: who brings Fleiss' kappa below 0.7 in training."""
        work = self._dataset._work()
        judgements = pd.concat([work.ratings.assign(measure=work.ratings["criterion"]), work.verdicts])
        return training_table(
            judgements[(judgements["campaign"] == self.name) & (judgements["stage"] == TRAINING)]
        )

    def delete(self) -> None:
        """Removes a campaign in which nobody has judged anything yet."""
        database, dataset = self._database, self._dataset.name
        with database.write():
            for table in ("tag", "rating"):
                if any(
                    not row["deleted"]
                    for row in people.latest(database, table, dataset, campaign=[self.name])
                ):
                    raise WorkbenchError(
                        f"People have worked on '{self.name}', so it stays. Their links can be renewed."
                    )
            for annotator in self.annotators:
                self.renew_link(annotator)
            for table in ("campaign", "assignment", "screening"):
                rows = people.latest(database, table, dataset, campaign=[self.name])
                people.append(database, table, dataset, [people.revised(row, deleted=True) for row in rows])

    def __repr__(self) -> str:
        return f"<Campaign {self.name!r}: {describe(self.design['sample'])}>"

    def _screenings(self) -> list[people.Row]:
        rows = people.latest(self._database, "screening", self._dataset.name, campaign=[self.name])
        return [row for row in rows if not row["deleted"]]

    def _known(self, annotator: str) -> str:
        if annotator not in self.annotators:
            raise unknown("annotator", annotator, self.annotators)
        return annotator
