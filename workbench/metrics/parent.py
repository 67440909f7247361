"""PARENT (Dhingra et al. 2019): n-gram overlap that also credits, and asks for, what the facts contain.

It follows the authors' word-overlap model and their script's defaults.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from workbench.metrics.arithmetic import countable, mean_of
from workbench.metrics.bleu import Bleu
from workbench.metrics.ngrams import count_ngrams
from workbench.metrics.options import Options
from workbench.records import Case
from workbench.scorer import Measurements, Metric, Scorer

ORDERS = range(1, 5)
# Stands in for a zero, which would wipe out a geometric mean.
SMOOTHING = 1e-5

Ngrams = Counter[tuple[str, ...]]


def metric(options: Options, part: str = "f1") -> Metric:
    name = f"parent-{part}".removesuffix("-f1")
    return Metric(
        name, f"PARENT {part.upper()}", Parent(options), mean_of(("p", "r", "f1").index(part)), decimals=3
    )


class Parent(Scorer):
    """Statistics: precision, recall and F1 against the reference with the best F1, and 1."""

    needs = ("references", "triples")
    batch_size = 8000
    width = 4

    def __init__(self, options: Options) -> None:
        self._bleu = Bleu(options)

    @cached_property
    def key(self) -> str:
        return f"parent|entailment:overlap|lambda:0.5|case:lc|tok:{self._bleu.original.tokenizer_signature}"

    def measure(self, cases: Sequence[Case]) -> Measurements:
        return countable([row for case in cases for row in self._measure_case(case)], self.width)

    def _split(self, text: str) -> list[str]:
        return self._bleu.original.tokenizer(text.lower().replace("_", " ")).split()

    def _measure_case(self, case: Case) -> list[tuple[float, float, float]]:
        # The quotes round a literal are markup, which a text need not repeat.
        facts = [
            self._split(subject.strip('"')) + self._split(value.strip('"'))
            for subject, _, value in case.input.triples
        ]
        table = _Table(facts)
        references = [table.weigh(self._split(reference)) for reference in case.input.references]
        rows = []
        for words in map(self._split, case.texts):
            output, table_recall = table.weigh(words), table.recall(words)
            scores = (_scores(output, reference, table_recall) for reference in references)
            rows.append(max(scores, key=lambda row: row[2]))
        return rows


class _Weighed:
    """A text's n-grams of one order, each with the share of its words that the facts contain."""

    def __init__(self, counts: Ngrams, known: set[str]) -> None:
        self.counts = counts
        self.weights = {ngram: sum(map(known.__contains__, ngram)) / len(ngram) for ngram in counts}
        self.total = counts.total()
        self.entailed = sum(count * self.weights[ngram] for ngram, count in counts.items())


class _Table:
    def __init__(self, facts: Sequence[list[str]]) -> None:
        self._facts = [fact for fact in facts if fact]
        self._words = {word for fact in facts for word in fact}

    def weigh(self, words: Sequence[str]) -> list[_Weighed]:
        return [_Weighed(count_ngrams(words, order), self._words) for order in ORDERS]

    def recall(self, words: Sequence[str]) -> float:
        """The mean share of a fact's subject and object that a text has, in their order."""
        mentioned = [word for word in words if word in self._words]
        shares = [_common_subsequence(fact, mentioned) / len(fact) for fact in self._facts]
        return sum(shares) / len(shares) if shares else 1.0


def _scores(
    output: list[_Weighed], reference: list[_Weighed], table_recall: float
) -> tuple[float, float, float]:
    precisions, recalls = [], []
    for written, wanted in zip(output, reference, strict=True):
        shared = written.counts & wanted.counts
        shared_entailed = sum(count * written.weights[ngram] for ngram, count in shared.items())
        correct = shared.total() + written.entailed - shared_entailed
        precisions.append(correct / written.total if written.total else 0.0)
        recalls.append(shared_entailed / wanted.entailed if wanted.entailed else 1.0)
    precision = _geometric_mean(precisions)
    recall = math.sqrt((_geometric_mean(recalls) or SMOOTHING) * (table_recall or SMOOTHING))
    return precision, recall, 2 * precision * recall / (precision + recall + 1e-8)


def _geometric_mean(values: Sequence[float]) -> float:
    """Every order but the first is smoothed."""
    return (values[0] * math.prod(value or SMOOTHING for value in values[1:])) ** (1 / len(values))


def _common_subsequence(first: Sequence[str], second: Sequence[str]) -> int:
    lengths = [0] * (len(first) + 1)
    for word in second:
        diagonal = 0
        for j, other in enumerate(first, 1):
            diagonal, lengths[j] = (
                lengths[j],
                diagonal + 1 if word == other else max(lengths[j], lengths[j - 1]),
            )
    return lengths[-1]
