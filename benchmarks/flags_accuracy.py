"""Both flagging methods against people's labels, on the half of the inputs that nothing was fitted to.

The published method runs on the first texts of each shuffled set (about half an hour on one core), and the
default on the same texts and on all. Judgements are cached, so a second run takes seconds.
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import flags_data
import numpy as np
from flags_cache import judged
from flags_data import Example

from workbench.faithfulness import Judgement, get_method
from workbench.faithfulness.words import split_words


def correlation(rows: np.ndarray) -> float:
    return np.corrcoef(rows.T)[0, 1]


def precision(counts: np.ndarray) -> float:
    hits, flagged, _, _ = counts.sum(0)
    return hits / flagged if flagged else np.nan


def recall(counts: np.ndarray) -> float:
    hits, _, labelled, _ = counts.sum(0)
    return hits / labelled if labelled else np.nan


def f1(counts: np.ndarray) -> float:
    hits, flagged, labelled, _ = counts.sum(0)
    return 2 * hits / (flagged + labelled) if flagged + labelled else np.nan


def agreement(counts: np.ndarray) -> float:
    hits, flagged, labelled, total = counts.sum(0)
    return 1 - (flagged + labelled - 2 * hits) / total


def count(flags: Sequence[bool], labels: Sequence[bool]) -> tuple[int, int, int, int]:
    hits = sum(flag and label for flag, label in zip(flags, labels, strict=True))
    return hits, sum(flags), sum(labels), len(labels)


def coverage(example: Example, judgement: Judgement) -> tuple:
    return -judgement.omission_score, example.labels["DataCoverage"]


def relevance(example: Example, judgement: Judgement) -> tuple:
    return -judgement.hallucination_score, example.labels["Relevance"]


def faulty_texts(example: Example, judgement: Judgement) -> tuple:
    return count([judgement.omission], [any(label in ("no", "no-lex") for label in example.labels["facts"])])


def faulty_facts(example: Example, judgement: Judgement) -> tuple:
    flags = [fact.status != "said" for fact in judgement.facts]
    return count(flags, [label in ("no", "no-lex") for label in example.labels["facts"]])


def marked_words(example: Example, judgement: Judgement) -> tuple:
    words = split_words(example.text)
    flagged, labelled = (
        [any(start < word.end and word.start < end for start, end in spans) for word in words]
        for spans in (_spans(example, judgement), example.labels["spans"])
    )
    return count(flagged, labelled)


def found_spans(example: Example, judgement: Judgement) -> tuple:
    """For recall: people's spans that a flagged span overlaps."""
    return _touching(example.labels["spans"], _spans(example, judgement))


def right_spans(example: Example, judgement: Judgement) -> tuple:
    """For precision: flagged spans that overlap one of people's."""
    return _touching(_spans(example, judgement), example.labels["spans"])


def _touching(spans: Sequence, others: Sequence) -> tuple:
    hits = sum(any(start < stop and begin < end for begin, stop in others) for start, end in spans)
    return hits, len(spans), len(spans), len(spans)


def _spans(example: Example, judgement: Judgement) -> list[tuple[int, int]]:
    """The published method names no words, so its flag marks the whole text."""
    spans = [(span.start, span.end) for span in judgement.unsupported]
    return spans or [(0, len(example.text))] * judgement.hallucination


def marked_texts(example: Example, judgement: Judgement) -> tuple:
    return count([judgement.hallucination], [bool(example.labels["spans"])])


def missing(example: Example, judgement: Judgement) -> tuple:
    return count([judgement.omission], [example.labels["missing"]])


def added(example: Example, judgement: Judgement) -> tuple:
    return count([judgement.hallucination], [example.labels["added"]])


@dataclass(frozen=True)
class Figure:
    name: str
    row: Callable[[Example, Judgement], tuple]
    statistic: Callable[[np.ndarray], float]
    target: float | None = None

    def estimate(self, examples: Sequence[Example], judgements: Sequence[Judgement]) -> tuple[float, ...]:
        """The figure and its 95% interval, resampling whole inputs."""
        rows = np.array([self.row(*pair) for pair in zip(examples, judgements, strict=True)], dtype=float)
        inputs: dict[tuple, list[int]] = {}
        for number, example in enumerate(examples):
            inputs.setdefault(tuple(sorted(example.triples)), []).append(number)
        groups = [rows[numbers] for numbers in inputs.values()]
        draws = np.random.default_rng(0).integers(len(groups), size=(1000, len(groups)))
        values = [self.statistic(np.concatenate([groups[n] for n in draw])) for draw in draws]
        return self.statistic(rows), *np.nanpercentile(values, [2.5, 97.5])


@dataclass(frozen=True)
class LabelledSet:
    examples: Callable
    # How many texts the published method judges.
    published_sample: int
    figures: Sequence[Figure]
    lang: str = "en"


SETS = {
    "ratings-en": LabelledSet(
        lambda: flags_data.ratings("en"),
        240,
        [
            Figure("r, DataCoverage", coverage, correlation, 0.65),
            Figure("r, Relevance", relevance, correlation, 0.62),
        ],
    ),
    "fact-labels": LabelledSet(
        flags_data.fact_labels,
        120,
        [
            Figure("omission F1, texts", faulty_texts, f1, 0.62),
            Figure("precision, texts", faulty_texts, precision),
            Figure("recall, texts", faulty_texts, recall),
            Figure("omission F1, facts", faulty_facts, f1),
        ],
    ),
    "llm-spans": LabelledSet(
        flags_data.llm_spans,
        100,
        [
            Figure("span precision", right_spans, precision),
            Figure("span recall", found_spans, recall),
            Figure("word precision", marked_words, precision),
            Figure("word recall", marked_words, recall),
            Figure("hallucination F1, texts", marked_texts, f1),
        ],
    ),
    "e2e": LabelledSet(
        flags_data.e2e_checks,
        150,
        [
            Figure("agreement, missing", missing, agreement),
            Figure("F1, missing", missing, f1),
            Figure("agreement, added", added, agreement),
            Figure("F1, added", added, f1),
        ],
    ),
    "ratings-ru": LabelledSet(
        lambda: flags_data.ratings("ru"),
        0,
        [Figure("r, DataCoverage", coverage, correlation), Figure("r, Relevance", relevance, correlation)],
        lang="ru",
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", choices=list(SETS), default=list(SETS))
    parser.add_argument("--skip-published", action="store_true")
    options = parser.parse_args()
    for name in options.sets:
        labelled = SETS[name]
        examples = flags_data.half(labelled.examples(), "test")
        sample = [] if options.skip_published else examples[: labelled.published_sample]
        runs = [
            ("default", examples),
            ("default", sample if len(sample) < len(examples) else []),
            ("dusek-kasner", sample),
        ]
        columns = [
            (method, texts, judged(get_method(method, lang=labelled.lang), texts))
            for method, texts in runs
            if texts
        ]
        print(f"\n{name:<26}" + "".join(f"{f'{method}, n={len(texts)}':<24}" for method, texts, _ in columns))
        for figure in labelled.figures:
            estimates = [figure.estimate(texts, judgements) for _, texts, judgements in columns]
            cells = "".join(f"{f'{value:.3f} [{low:.2f}, {high:.2f}]':<24}" for value, low, high in estimates)
            verdict = (
                figure.target
                and f"target {figure.target}: {'met' if estimates[0][0] >= figure.target else 'MISSED'}"
            )
            print(f"{figure.name:<26}{cells}{verdict or ''}", flush=True)


if __name__ == "__main__":
    main()
