from itertools import combinations, product

import numpy as np
import pytest
from simulations import clustered_events, error_rates, statistics_of
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from workbench.analysis.intervals import rate_interval, weighted_sums
from workbench.analysis.significance import group_letters, holm, paired_p_values
from workbench.scorer import Metric

RATE = Metric("rate", "Rate", None, lambda sums: sums[..., 0] / sums[..., 1], rate=(0, 1))


@pytest.mark.parametrize(("name", "size"), [("bleu", 15), ("ter", 100)])
def test_intervals_cover_and_tests_hold_their_level(webnlg, name, size):
    covered, difference_covered, rejected = error_rates(
        *statistics_of(webnlg, name, ["bt5", "TGen"]), size, 400
    )
    assert 0.92 <= covered <= 0.98
    assert 0.92 <= difference_covered <= 0.98
    assert 0.02 <= rejected <= 0.08


@pytest.mark.parametrize(("rate", "size"), [(0.02, 20), (0.2, 60)])
def test_rates_cover_when_facts_fail_together(rate, size):
    covered, difference_covered, rejected = error_rates(RATE, clustered_events(rate), size, 300)
    assert min(covered, difference_covered) >= 0.93
    assert rejected <= 0.08


@pytest.mark.parametrize("events", [0, 1, 7, 20])
def test_independent_trials_get_clopper_pearson(events):
    interval = rate_interval((np.arange(20) < events).astype(float), np.ones(20))
    assert interval == pytest.approx(proportion_confint(events, 20, method="beta"))


def test_p_values_agree_with_trying_every_swap(demo):
    metric, pair = statistics_of(demo, "bleu", ["terse", "rule-based"])
    pair = pair[:10]
    gaps = [
        abs(
            np.diff(metric.score(np.where(np.reshape(swaps, (-1, 1, 1)), pair[:, ::-1], pair).sum(axis=0)))[0]
        )
        for swaps in product([False, True], repeat=10)
    ]
    exact = np.mean(np.array(gaps) >= gaps[0] - 1e-9)
    assert paired_p_values(metric, pair, [(0, 1)], 0)[0] == pytest.approx(exact, abs=0.03)


@pytest.mark.parametrize("where", [{"input_id": "1"}, {"size": 2}, None])
def test_identical_systems_give_p_of_one(demo, where):
    demo.add_system("twin", demo.outputs(systems=["terse"])["text"].tolist())
    table = demo.compare("terse", "twin", where=where)
    assert table[["delta", "p", "p_adjusted"]].values.tolist() == [[0, 1, 1]] * 3


def test_holm_equals_statsmodels():
    p = np.random.default_rng(0).random(30) ** 4
    assert holm(np.append(p, np.nan))[:-1] == pytest.approx(multipletests(p, method="holm")[1])


def test_two_items_share_a_letter_exactly_if_they_do_not_differ():
    for seed in range(100):
        chance = np.random.default_rng(seed)
        different = [pair for pair in combinations(range(7), 2) if chance.random() < 0.5]
        letters = group_letters(7, different)
        assert [
            (a, b) for a, b in combinations(range(7), 2) if not set(letters[a]) & set(letters[b])
        ] == different


@pytest.mark.parametrize("scale", [1, 4000, 10**6, 0.1])
def test_weighted_sums_lose_no_precision(scale):
    chance = np.random.default_rng(0)
    statistics, weights = (
        chance.integers(-1, 2, size=(5000, 2, 3)) * scale + 1.0,
        chance.poisson(size=(50, 5000)),
    )
    found = weighted_sums(iter(np.split(weights, 25)), statistics)
    assert found == pytest.approx(np.tensordot(weights, statistics, 1), rel=1e-12)
