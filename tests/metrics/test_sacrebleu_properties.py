"""BLEU, chrF++ and TER against sacrebleu, on seeded random texts."""

import random

import numpy as np
import pytest
from metrics.metric_cases import case, messy_cases
from sacrebleu.metrics import BLEU, CHRF, TER, lib_ter

from workbench.errors import WorkbenchError
from workbench.metrics import DEFAULT_METRICS, get_metric

pytestmark = pytest.mark.filterwarnings("error")


def oracle_statistics(oracle, cases):
    return [
        oracle._extract_corpus_statistics([text], [[reference] for reference in case.input.references])[0]
        for case in cases
        for text in case.texts
    ]


@pytest.mark.parametrize(
    ("name", "options", "oracle"),
    [
        ("bleu", {}, BLEU()),
        ("bleu", {"lowercase": True}, BLEU(lowercase=True)),
        ("bleu", {"lang": "zh-CN"}, BLEU(trg_lang="zh")),
        *[("bleu", {"tokenize": name}, BLEU(tokenize=name)) for name in ("none", "intl", "char", "zh")],
        ("chrf++", {}, CHRF(word_order=2)),
        ("chrf++", {"lowercase": True}, CHRF(word_order=2, lowercase=True)),
        ("ter", {}, TER()),
    ],
)
def test_statistics_scores_and_signatures_equal_sacrebleus(name, options, oracle):
    cases = messy_cases(f"{name}{options}", 200)
    metric = get_metric(name, **options)
    statistics = metric.scorer.measure(cases).statistics
    expected = oracle_statistics(oracle, cases)
    assert statistics.tolist() == expected

    sums = np.concatenate([statistics, statistics[::2][:99] + statistics[1::2][:99], [statistics.sum(0)]])
    scores = [oracle._compute_score_from_stats(row).score for row in sums.tolist()]
    assert metric.score(sums) == pytest.approx(scores, abs=1e-10)
    assert metric.score(sums[-1]) == pytest.approx(scores[-1])
    assert metric.score(sums[:12].reshape(3, 4, -1)).ravel() == pytest.approx(scores[:12])

    oracle.corpus_score(["a", "b"], [["a", "b"], ["a", "b"]])
    assert metric.scorer.signature([2]) == str(oracle.get_signature())
    oracle.corpus_score(["a", "b"], [["a", "b"], ["a", None]])
    assert metric.scorer.signature([1, 2]) == str(oracle.get_signature())


def test_a_single_text_gets_sentence_bleu():
    cases = messy_cases(1)
    metric, oracle = get_metric("bleu"), BLEU(effective_order=True)
    expected = [oracle.sentence_score(text, c.input.references).score for c in cases for text in c.texts]
    assert metric.text_score(metric.scorer.measure(cases).statistics) == pytest.approx(expected)


@pytest.mark.parametrize("name", DEFAULT_METRICS)
@pytest.mark.parametrize("cases", [[], [case(["a"])]])
def test_no_texts_give_no_rows(name, cases):
    scorer = get_metric(name).scorer
    assert scorer.measure(cases).statistics.shape == (0, scorer.width)


def test_an_unknown_tokeniser_is_refused_with_the_choices():
    with pytest.raises(WorkbenchError, match=r"'moses'.*13a"):
        get_metric("bleu", tokenize="moses").scorer.measure([case(["a"], "a")])


def words(rng, count, vocabulary):
    return [f"w{rng.randrange(vocabulary)}" for _ in range(count)]


def moved(rng, text, length, distance):
    start = rng.randrange(len(text) - length - distance + 1)
    middle, end = start + length, start + length + distance
    return text[:start] + text[middle:end] + text[start:middle] + text[end:]


def beyond_the_beam(rng):
    shared, padding = words(rng, rng.randint(8, 30), 200), ["x"] * rng.randint(24, 60)
    pair = [padding + shared, moved(rng, shared, 2, 3) + ["y"] * rng.choice([0, 5, 30])]
    return rng.sample(pair, 2)


def lopsided(rng):
    return rng.sample([words(rng, rng.randint(1, 3), 30), words(rng, rng.randint(95, 200), 30)], 2)


def long_blocks(rng):
    text = words(rng, 30, 500)
    return moved(rng, text, rng.randint(10, 12), 13), text


def far_blocks(rng):
    text = words(rng, rng.choice([63, 64, 65, 128, 129]), 500)
    return rng.sample([moved(rng, text, rng.randint(1, 3), rng.randint(49, 52)), text], 2)


def many_candidates(rng):
    return words(rng, rng.randint(40, 55), 3), words(rng, rng.randint(40, 55), 3)


@pytest.mark.parametrize(
    ("make_pair", "count", "limit"),
    [
        (beyond_the_beam, 20, "_BEAM_WIDTH"),
        (lopsided, 30, "_BEAM_WIDTH"),
        (long_blocks, 3, "_MAX_SHIFT_SIZE"),
        (far_blocks, 10, "_MAX_SHIFT_DIST"),
        (many_candidates, 5, "_MAX_SHIFT_CANDIDATES"),
    ],
)
def test_ter_at_sacrebleus_limits(make_pair, count, limit, monkeypatch):
    rng = random.Random(0)
    pairs = [make_pair(rng) for _ in range(count)]
    cases = [case([" ".join(reference)], " ".join(output)) for output, reference in pairs]
    edits = get_metric("ter").scorer.measure(cases).statistics[:, 0].tolist()
    assert edits == [lib_ter.translation_edit_rate(*pair)[0] for pair in pairs]

    # The sample is only worth having if the limit decides some result.
    monkeypatch.setattr(lib_ter, limit, 10 * getattr(lib_ter, limit))
    assert any(
        lib_ter.translation_edit_rate(*pair)[0] != ours for pair, ours in zip(pairs, edits, strict=True)
    )


def test_ter_finds_the_nearest_of_many_similar_references():
    rng = random.Random(0)
    texts = [[" ".join(words(rng, rng.randint(5, 12), 6)) for _ in range(10)] for _ in range(30)]
    cases = [case(group[:8], *group[8:]) for group in texts]
    assert get_metric("ter").scorer.measure(cases).statistics.tolist() == oracle_statistics(TER(), cases)
