"""The two graded scores of a text: weighted means of signals from the network and the aligner."""

from dataclasses import dataclass

import numpy as np

from workbench.faithfulness.alignment import Alignment
from workbench.faithfulness.mentions import terms_of
from workbench.faithfulness.reader import Reading
from workbench.faithfulness.values import Value
from workbench.faithfulness.words import likeness
from workbench.scorer import Floats

# Each score may draw only on signs of its own fault, though raters' marks for the two go together.
OMISSION_SIGNALS = (
    *("worst fact", "facts unsaid", "facts omitted"),
    *("names missing", "subjects missing", "predicates missing"),
)
HALLUCINATION_SIGNALS = (
    *("worst word", "words unsupported", "words extrinsic", "facts distorted"),
    *("words new", "subjects missing"),
)


@dataclass(frozen=True)
class Calibration:
    # The weight of each signal. Each set sums to 1.
    omission: dict[str, float]
    hallucination: dict[str, float]


def probability(log_odds: Floats) -> Floats:
    return (1 + np.tanh(log_odds / 2)) / 2


def signals(alignment: Alignment, reading: Reading) -> dict[str, float]:
    """Each runs from 0 for a faultless text to 1."""
    unsaid, distorted = probability(reading.facts).T
    unsupported, intrinsic = probability(reading.words).T
    # Flattened log-odds keep the network's lesser doubts, which raters share.
    fact_doubts, word_doubts = probability(reading.facts[:, 0] / 4), probability(reading.words[:, 0] / 4)
    content = [position for position, word in enumerate(alignment.words) if word.is_content]

    def coverage(value: Value) -> float:
        mentions = alignment.candidates.get(value)
        return 1.0 if mentions is None else max((mention.coverage for mention in mentions), default=0.0)

    names = np.array([coverage(value) for value in alignment.candidates] or [1.0])
    terms = {
        term
        for fact in alignment.facts
        for term in (*fact.terms, *terms_of(fact.subject.full_name), *terms_of(fact.object.full_name))
    }
    is_new = [
        n not in alignment.named and not any(likeness(term, alignment.words[n].key) for term in terms)
        for n in content
    ]
    found = {
        "worst fact": fact_doubts.max(),
        "facts unsaid": fact_doubts.mean(),
        "facts omitted": (unsaid * (1 - distorted)).mean(),
        "facts distorted": (unsaid * distorted).mean(),
        "worst word": word_doubts.max(),
        "words unsupported": np.mean(word_doubts[content] if content else word_doubts),
        "words extrinsic": (unsupported * (1 - intrinsic)).mean(),
        "words new": np.mean(is_new or [False]),
        "names missing": 1 - names.mean(),
        "subjects missing": 1 - np.mean([coverage(fact.subject) for fact in alignment.facts]),
        "predicates missing": np.mean([not fact.cues for fact in alignment.facts]),
    }
    return {name: float(np.clip(value, 0, 1)) for name, value in found.items()}
