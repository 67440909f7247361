"""Weighted error rates, and the flags against tags."""

import numpy as np
import pytest
from annotating import complete, mark, save
from sklearn.metrics import precision_score, recall_score

from workbench import WorkbenchError
from workbench.analysis.weighted import corrected_rate, sample_rate
from workbench.annotation.sampling import draw
from workbench.faithfulness import get_method

RUNS = 1000


def simulate(sensitivity, false_alarms, by_flag, rate=0.2, n=120):
    """Coverage and mean width, of the sample's own interval and of the corrected one."""
    random = np.random.default_rng(0)
    errors = random.random(5000) < rate
    flags = random.random(5000) < np.where(errors, sensitivity, false_alarms)
    strata = [np.flatnonzero(flags), np.flatnonzero(~flags)] if by_flag else [np.arange(5000)]
    estimates = []
    for _ in range(RUNS):
        members, _, chances = draw(strata, n, "equal", random)
        sample = errors[members].astype(float), 1 / chances
        estimates.append([sample_rate(*sample), corrected_rate(*sample, flags[members], flags.mean())])
    value, low, high = np.moveaxis(np.array(estimates), -1, 0)
    assert value.mean(axis=0) == pytest.approx(errors.mean(), abs=0.005)
    return ((low <= errors.mean()) & (errors.mean() <= high)).mean(axis=0), (high - low).mean(axis=0)


@pytest.mark.parametrize("by_flag", [False, True])
@pytest.mark.parametrize("rate", [0.03, 0.2])
@pytest.mark.parametrize(("sensitivity", "false_alarms"), [(0.9, 0.05), (0.3, 0.3)])
def test_the_corrected_interval_covers(sensitivity, false_alarms, rate, by_flag):
    coverage, widths = simulate(sensitivity, false_alarms, by_flag, rate)
    print(f"coverage {coverage.round(3)}, widths {widths.round(3)}")
    assert coverage.min() >= 0.94
    if sensitivity == false_alarms:
        assert widths[1] == pytest.approx(widths[0], rel=0.1)
    elif rate == 0.2:
        assert widths[1] < 0.8 * widths[0]


def test_rates_are_weighted_for_how_the_sample_was_drawn(ds):
    campaign = ds.create_campaign("c", ds.sample(12, "category", allocation="equal"), ["p", "q"])
    # A quarter of the inputs are rare, but half of the sample.
    complete(ds, campaign, lambda task: ([{"type": "omission"}] * (task.stratum == "rare"), {}))
    rates = ds.tag_rates().query("type == 'omission'")
    assert rates[["n", "basis"]].values.tolist() == [[12, "sample"]] * 2
    assert rates["rate"].tolist() == pytest.approx([0.25, 0.25])
    assert ds.tag_rates("category", systems=["a"]).query("type == 'omission'")["rate"].tolist() == [0, 1]
    with pytest.warns(UserWarning, match="recorded for 12"):
        scores = ds.scores("c:tagged:omission")
    assert scores[["score", "low", "high"]].to_numpy() == pytest.approx(
        rates[["rate", "low", "high"]].to_numpy()
    )


@pytest.mark.filterwarnings("ignore::workbench.WorkbenchWarning")
def test_flags_against_tags(demo, require_models, cli):
    require_models(*get_method().models)
    chosen = {"systems": ["terse"], "where": {"size": [2, 3, 4]}}
    flags = demo.flags(**chosen).set_index("input_id")
    truth = flags["omission"] ^ (np.arange(len(flags)) % 5 == 0)
    sample = demo.sample_by_flag(24, "omission", **chosen)
    campaign = demo.create_campaign("c", sample, ["p", "q"])
    complete(demo, campaign, lambda task: ([{"type": "omission"}] * int(truth[task.input_id]), {}))

    drawn = sample.table.set_index("input_id")
    raised, found, weights = flags["omission"][drawn.index], truth[drawn.index], 1 / drawn["probability"]
    assert (drawn["stratum"] == "flagged").tolist() == raised.tolist()
    accuracy = demo.flag_accuracy().query("flag == 'omission'")["value"].tolist()
    assert accuracy == pytest.approx(
        [f(found, raised, sample_weight=weights) for f in (precision_score, recall_score)]
    )
    corrected = demo.corrected_rates("c").set_index("flag").loc["omission"]
    share = flags["omission"].mean()
    assert (corrected["outputs"], corrected["flag_rate"]) == (len(flags), pytest.approx(share))
    assert corrected["rate"] == pytest.approx(
        share * found[raised].mean() + (1 - share) * found[~raised].mean()
    )
    assert "outputs with size 2 or 3 or 4," in demo.corrected_rates("c").attrs["notes"][0]
    assert "omission" in cli("corrected-rates", "demo", "c").stdout

    queue = demo.flag_queue("omission", **chosen)
    assert queue["score"].is_monotonic_decreasing and len(queue) == flags["omission"].sum()
    desk = demo._flag_desk(queue, "p", {})
    kinds = ["confirmed", "confirmed", "rejected"]
    save(
        desk,
        *(
            mark(item["ref"], kind, type="omission")
            for item, kind in zip(desk.items(range(3)), kinds, strict=True)
        ),
    )
    reviewed = demo.flag_accuracy(campaign="flag-review")
    assert reviewed[["measure", "n", "basis"]].values.tolist() == [["precision", 3, "no sample"]]
    assert reviewed["value"].tolist() == pytest.approx([2 / 3])
    assert desk.answer({"op": "open"})["start"] == 3
    with pytest.raises(WorkbenchError, match="no sample"):
        demo.corrected_rates("flag-review")
    assert demo.flag_accuracy(systems=["embellisher"]).empty


@pytest.mark.filterwarnings("ignore::workbench.WorkbenchWarning")
def test_a_metric_is_correlated_on_the_outputs_that_each_criterion_covers(demo):
    outputs, random = demo.outputs()[["system", "input_id", "size"]], np.random.default_rng(0)
    for name, size in (("small", 1), ("large", 7)):
        own = outputs[outputs["size"] == size]
        demo.add_ratings(own.assign(**{name: random.random(len(own))}), campaign=name)
    found = demo.correlations(["bleu", "small", "large"], "system").iloc[0]
    bleu, rated = (demo.scores(name, where={"size": 1})["score"] for name in ("bleu", "small"))
    assert (found["b"], found["n"], found["r"]) == ("small", 5, pytest.approx(bleu.corr(rated)))
