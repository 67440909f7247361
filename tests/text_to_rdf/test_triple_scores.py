import random
from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from workbench import Workbench
from workbench.metrics.triple_pair import NO_MATCH, score_pair
from workbench.metrics.triple_sets import F1S, match_triples
from workbench.metrics.triple_words import elements_of
from workbench.metrics.triples import TRIPLE_METRICS, TripleScorer
from workbench.records import Case, Input

AMAZON = "Amazon_AI_(Shanghai)"
F1_NAMES = ["f1-exact", "f1-type", "f1-partial", "f1-strict"]
GOLD = (("Oslo_Opera_House", "architectName", "Snøhetta"), ("Oslo", "country", "Norway"))


def scores(gold, *lines):
    (sums,) = TripleScorer().measure([Case(Input("1", gold), ["\n".join(lines)])]).statistics
    return {name: float(metric.score(sums)) for name, metric in TRIPLE_METRICS.items()}


@pytest.fixture(scope="module")
def challenge(public_data, tmp_path_factory):
    folder = public_data / "webnlg2020" / "text2rdf"
    store = Workbench(tmp_path_factory.mktemp("challenge") / "study.duckdb")
    dataset = store.add_dataset("challenge", folder / "test.xml", task="text-to-rdf")
    for file in sorted((folder / "outputs").iterdir()):
        dataset.add_system(file.stem, file)
    return dataset


def test_the_published_figures(challenge):
    table = challenge.scores(systems=[AMAZON])
    assert list(table["metric"]) == F1_NAMES
    assert list(table["score"]) == pytest.approx([0.6892, 0.7000, 0.6964, 0.6864], abs=5e-5)
    assert ((table["low"] < table["score"]) & (table["score"] < table["high"])).all()


def test_every_entry_has_the_challenge_scorers_figures(challenge, public_data):
    expected = pd.read_csv(public_data / "webnlg2020/text2rdf/amazon-per-entry.tsv", sep="\t", index_col=0)
    found = challenge.output_scores(systems=[AMAZON]).pivot(
        index="input_id", columns="metric", values="score"
    )
    assert np.allclose(found.loc[expected.index, F1_NAMES], expected.drop(columns="pairs"), atol=6e-5)

    by_size = challenge.scores("f1-strict", by="size", systems=[AMAZON], resamples=0)
    sizes = challenge.inputs().set_index("input_id")["size"]
    weighted = (expected["strict_f1"] * expected["pairs"]).groupby(sizes).sum()
    assert np.allclose(by_size["score"], weighted / expected["pairs"].groupby(sizes).sum(), atol=6e-5)


def test_the_submissions_load_as_they_are(challenge):
    outputs = challenge.outputs()
    assert outputs.groupby("system").size().eq(2155).all()
    assert (outputs.loc[outputs["system"] == "Baseline", "text"] == "").sum() == 157
    assert outputs["text"].str.contains("_&_").any()
    assert not outputs["text"].str.contains("&amp;").any()


def test_spelling_is_normalised():
    found = scores((("Oslo", "areaTotal", "454_(square_kilometres)"),), "OSLO | area total | 454 .")
    assert set(found.values()) == {1.0}


def test_the_shorter_set_is_padded():
    assert scores(GOLD, "Oslo | country | Norway") == pytest.approx(
        {**dict.fromkeys(TRIPLE_METRICS, 0.5), "precision-triple": 1.0, "f1-triple": 2 / 3}
    )
    assert set(scores(GOLD).values()) == {0.0}


def test_a_partial_element_earns_half_and_its_type():
    found = scores(GOLD[:1], "Oslo_Opera_House | architect name | Snøhetta")
    assert found["f1-strict"] == 1
    found = scores(GOLD[:1], "New_Oslo_Opera_House | architectName | Snøhetta")
    assert [found[name] for name in F1_NAMES] == pytest.approx([2 / 3, 1, 5 / 6, 2 / 3])
    assert found["f1-triple"] == 0


def test_swapped_elements_are_exact_but_not_strict():
    found = scores(GOLD[1:], "Norway | country | Oslo")
    assert [found[name] for name in F1_NAMES] == pytest.approx([1, 1 / 3, 1, 1 / 3])


@pytest.mark.parametrize(
    "line", ["Oslo | country", "Oslo", "| |", "Oslo | | Norway", "Oslo | country | Norway | x"]
)
def test_a_malformed_triple_is_wrong(line):
    assert set(scores(GOLD[1:], line).values()) == {0.0}
    found = scores(GOLD[1:], "Oslo | country | Norway", line)
    assert (found["f1-exact"], found["precision-triple"], found["recall-triple"]) == (0.5, 0.5, 1)
    assert [match.status for match in match_triples(GOLD[1:], line)] == ["missed", "malformed"]


def test_a_bar_in_a_gold_object_can_be_matched():
    assert scores((("a", "b", "c | d"),), "a | b | c | d")["f1-strict"] == 1


def random_triples(draw, count):
    words = ["red", "river", "old", "town", "of", "st.", '"', ",", "(", "x-1", "..."]
    return tuple(
        tuple(" ".join(draw.choices(words, k=draw.randint(1, 4))) for _ in range(3)) for _ in range(count)
    )


def test_the_pairing_is_as_good_as_the_best_permutation():
    draw = random.Random(0)
    for _ in range(150):
        gold, offered = random_triples(draw, draw.randint(1, 5)), random_triples(draw, draw.randint(0, 5))
        size = max(len(gold), len(offered))
        merits = np.zeros((size, size))
        for row, one in enumerate(offered):
            for column, other in enumerate(gold):
                pair = score_pair(elements_of(other), elements_of(one))
                assert len(pair) == len(NO_MATCH) and 0 <= min(pair) <= max(pair) <= 1
                merits[row, column] = np.mean(pair[F1S])
        best = max(merits[range(size), order].mean() for order in permutations(range(size)))
        found = scores(gold, *map(" | ".join, offered))
        assert np.mean([found[name] for name in F1_NAMES]) == pytest.approx(best)


def test_thirty_candidates():
    lines = [f"Oslo | fact{number} | value {number}" for number in range(28)] + list(map(" | ".join, GOLD))
    found = scores(GOLD, *lines)
    assert (found["f1-strict"], found["recall-triple"]) == pytest.approx((2 / 30, 1))
