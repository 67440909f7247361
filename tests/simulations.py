"""Simulations on real per-output statistics. Tests run them briefly, and benchmarks at length."""

import numpy as np

from workbench.analysis import findings
from workbench.analysis.candidates import candidates
from workbench.analysis.intervals import Resampling, difference_interval, score_interval
from workbench.analysis.significance import LEVEL, paired_p_values


def statistics_of(dataset, name, systems):
    """The metric, and its statistics as (inputs, systems, width)."""
    dataset.scores(name, systems=systems, resamples=0)
    metric = dataset.metric(name)
    return metric, np.stack(dataset._study().statistics(metric.scorer, systems), axis=1)


def error_rates(metric, pair, size, runs):
    """Takes the inputs as a population, and draws samples of them.

    Returns how often a score's interval covers, a difference's interval covers, and a true null is rejected.
    """
    chance = np.random.default_rng(size)
    truth = metric.score(pair.sum(axis=0))
    outcomes = []
    for run in range(runs):
        sample = pair[chance.integers(len(pair), size=size)]
        low, high = score_interval(metric, sample, Resampling(seed=run))
        least, most = difference_interval(metric, sample, Resampling(seed=run))
        mixed = np.where(chance.random((size, 1, 1)) < 0.5, sample, sample[:, ::-1])
        (p,) = paired_p_values(metric, mixed, [(0, 1)], run)
        outcomes.append(
            [np.mean((low <= truth) & (truth <= high)), least <= truth[0] - truth[1] <= most, p < LEVEL]
        )
    return np.mean(outcomes, axis=0)


def clustered_events(rate, inputs=5000):
    """Statistics (events, trials) of two systems whose facts fail together, within inputs and across systems."""
    chance = np.random.default_rng(0)
    trials = chance.integers(1, 8, size=(inputs, 1)).repeat(2, axis=1)
    difficulty = chance.beta(0.5, 0.5 * (1 - rate) / rate, size=(inputs, 1)) * [1, 0.7]
    return np.stack([chance.binomial(trials, difficulty), trials], axis=-1).astype(float)


def false_alarms(dataset, searched, runs):
    """The share of runs that find anything once the inputs' fields are shuffled."""
    slices = candidates(dataset._study().fields, np.arange(len(dataset)))
    orders = (np.random.default_rng(run).permutation(len(dataset)) for run in range(runs))
    return np.mean(
        [bool(findings.search([(m, values[order]) for m, values in searched], slices)) for order in orders]
    )


def planted_rank(dataset, system, where):
    """Cuts a system's outputs on a slice to their first half. The rank of a finding of that slice, or None."""
    outputs = dataset.outputs(systems=[system])
    planted = set(dataset.inputs(where)["input_id"])
    texts = [
        " ".join(text.split()[: len(text.split()) // 2]) if input_id in planted else text
        for input_id, text in zip(outputs["input_id"], outputs["text"], strict=True)
    ]
    dataset.add_system("planted", texts, replace=True)
    others = [name for name in dataset.systems if name != system]
    for rank, row in enumerate(dataset.findings(systems=others).itertuples(), 1):
        found = set(dataset.inputs(row.where)["input_id"])
        if row.system == "planted" and len(found & planted) >= 0.8 * len(found | planted):
            return rank
    return None
