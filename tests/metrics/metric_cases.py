"""Cases for the tests of metrics."""

import random

from workbench.metrics import get_metric
from workbench.records import Case, Input

PIECES = [
    *("a", "b", "the", "The", "cat", "ΟΔΟΣ", "İ", "Straße", "北京", "😀", "3", "14"),
    *(".", ",", "-", "'", "(", ")", "!", "$", "&amp;", "&quot;", "&lt;", "<skipped>", "<unk>", "_"),
    *[" "] * 14,
    *("\n", "-\n", "\t", "\xa0", "\u2028", "\x1c", "\r\n", "\x00", "\u200b"),
]


def case(references, *texts, triples=()):
    return Case(Input("1", tuple(triples), tuple(references)), texts)


def messy_cases(seed, count=60):
    rng = random.Random(seed)

    def text():
        return "".join(rng.choices(PIECES, k=rng.choice([0, 1, 2, 4, 8, 20, 40])))

    return [
        case([text() for _ in range(rng.randint(1, 4))], *[text() for _ in range(rng.randint(0, 4))])
        for _ in range(count)
    ]


def outputs(cases):
    """Each text with its input."""
    return [(text, case.input) for case in cases for text in case.texts]


def text_scores(name, cases, **options):
    metric = get_metric(name, **options)
    return metric.score(metric.scorer.measure(cases).statistics).tolist()


def corpus_score(name, cases, **options):
    metric = get_metric(name, **options)
    return float(metric.score(metric.scorer.measure(cases).statistics.sum(axis=0)))
