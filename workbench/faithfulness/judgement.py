"""What a flagging method says about one text, and the interface that methods implement."""

import json
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Literal, Self

import numpy as np

from workbench.records import Case
from workbench.scorer import Measurements, Scorer

# Code points, end exclusive.
Span = tuple[int, int]

STATISTICS = (
    "outputs",
    "omission",
    "hallucination",
    "entailed",
    "omission_score",
    "hallucination_score",
    "facts",
    "facts_not_said",
    "omission_probability",
    "hallucination_probability",
)


@dataclass(frozen=True)
class FactVerdict:
    status: Literal["said", "omitted", "distorted"]
    # The probability that the fact is correctly said.
    probability: float
    # The words that say it.
    spans: Sequence[Span] = ()
    repeated: bool = False
    # For people: the sentence tested, the model's verdict, the entity not found.
    evidence: str = ""


@dataclass(frozen=True)
class UnsupportedSpan:
    start: int
    end: int
    kind: Literal["intrinsic", "extrinsic"]
    evidence: str = ""


@dataclass(frozen=True)
class Judgement:
    facts: Sequence[FactVerdict]
    omission_score: float
    hallucination: bool
    hallucination_score: float
    unsupported: Sequence[UnsupportedSpan] = ()
    # Why the text was, or was not, found to hallucinate.
    evidence: str = ""
    # How certain it is that the text hallucinates. The score says how much it does.
    hallucination_probability: float = 0.0

    @classmethod
    def of_empty_text(cls, facts: int) -> Self:
        """It omits every fact and invents nothing."""
        evidence = "The text has no words."
        return cls([FactVerdict("omitted", 0.0, evidence=evidence)] * facts, 1.0, False, 0.0, [], evidence)

    @property
    def omission(self) -> bool:
        return any(fact.status != "said" for fact in self.facts)

    def statistics(self) -> list[float]:
        """In the order of `STATISTICS`."""
        return [
            1,
            self.omission,
            self.hallucination,
            not (self.omission or self.hallucination),
            self.omission_score,
            self.hallucination_score,
            len(self.facts),
            sum(fact.status != "said" for fact in self.facts),
            1 - min((fact.probability for fact in self.facts), default=1.0),
            self.hallucination_probability,
        ]

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> Self:
        values = json.loads(text)
        values["facts"] = [
            FactVerdict(**{**fact, "spans": [tuple(span) for span in fact["spans"]]})
            for fact in values["facts"]
        ]
        values["unsupported"] = [UnsupportedSpan(**span) for span in values["unsupported"]]
        return cls(**values)


class Method(Scorer):
    """A way of flagging omissions and hallucinations."""

    needs = ("triples",)
    width = len(STATISTICS)
    batch_size = 32

    @abstractmethod
    def judge(self, cases: Sequence[Case]) -> list[Judgement]:
        """One judgement for each text of each case, in order."""

    def measure(self, cases: Sequence[Case]) -> Measurements:
        judgements = self.judge(cases)
        statistics = np.array([judgement.statistics() for judgement in judgements], dtype=np.float64)
        return Measurements(statistics, [judgement.to_json() for judgement in judgements])
