"""PARENT against the equations of Dhingra et al. (2019), evaluated literally."""

import random
from functools import cache
from statistics import geometric_mean, mean

import pytest
from metrics.metric_cases import case, outputs, text_scores

from workbench.metrics import get_metric


@cache
def lcs(a, b):
    if not a or not b:
        return 0
    return 1 + lcs(a[1:], b[1:]) if a[0] == b[0] else max(lcs(a[1:], b), lcs(a, b[1:]))


def parent(text, reference, triples):
    text, reference = tuple(text.split()), tuple(reference.split())
    facts = [tuple(f"{subject} {value}".split()) for subject, _, value in triples]
    precisions, recalls = [], []
    for n in range(1, 5):
        g, r = ([words[i : i + n] for i in range(len(words) - n + 1)] for words in (text, reference))
        w = {ngram: mean(any(word in fact for fact in facts) for word in ngram) for ngram in g + r}
        in_reference = {ngram: min(1, r.count(ngram) / g.count(ngram)) for ngram in g}
        precision = mean(in_reference[x] + (1 - in_reference[x]) * w[x] for x in g) if g else 0
        weight = sum(w[x] for x in r)
        recall = sum(w[x] * min(1, g.count(x) / r.count(x)) for x in r) / weight if weight else 1
        precisions.append(precision or (1e-5 if n > 1 else 0))
        recalls.append(recall or (1e-5 if n > 1 else 0))
    p = geometric_mean(precisions) if precisions[0] else 0
    from_table = mean(lcs(fact, text) / len(fact) for fact in facts) or 1e-5
    r = geometric_mean([geometric_mean(recalls) if recalls[0] else 1e-5, from_table])
    return p, r, 2 * p * r / (p + r + 1e-8)


def test_random_texts():
    rng = random.Random(0)

    def text(shortest, longest):
        return " ".join(rng.choices("abcdefg", k=rng.randint(shortest, longest)))

    cases = [
        case(
            [text(1, 10) for _ in range(rng.randint(1, 3))],
            *[text(0, 10) for _ in range(2)],
            triples=[(text(1, 2), text(1, 1), text(1, 2)) for _ in range(rng.randint(1, 2))],
        )
        for _ in range(150)
    ]
    statistics = get_metric("parent").scorer.measure(cases).statistics
    for row, (output, item) in zip(statistics, outputs(cases), strict=True):
        best = max((parent(output, other, item.triples) for other in item.references), key=lambda s: s[2])
        assert row[:3] == pytest.approx(best, abs=1e-9)


def test_a_true_fact_that_the_reference_lacks_is_not_an_error():
    triples = [("Ada_Byron", "birthPlace", "London"), ("Ada_Byron", "field", '"Logic"')]
    cases = [case(["Ada Byron, London"], "ADA Byron London logic", "Ada Byron London music", triples=triples)]
    supported, invented = text_scores("parent-p", cases)
    assert supported == 1
    assert invented == pytest.approx((3 / 4 * 2.5 / 3 * 5 / 6 * 3 / 4) ** 0.25)


def test_facts_without_words_ask_for_nothing():
    assert text_scores("parent", [case(["a b c d"], "a b c d", triples=[("", "p", "_")])]) == pytest.approx(
        [1]
    )
