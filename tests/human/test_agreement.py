"""Agreement against published examples and other implementations, and settling."""

import numpy as np
import pandas as pd
import pytest
from annotating import complete, event, mark, save, small_dataset
from nltk.metrics.agreement import AnnotationTask
from sklearn.metrics import cohen_kappa_score

from workbench.analysis import agreement
from workbench.analysis.intervals import Resampling


def test_fleiss_kappa_of_the_textbook_example():
    counts = (
        "0 0 0 0 14,0 2 6 4 2,0 0 3 5 6,0 3 9 2 0,2 2 8 1 1,7 7 0 0 0,3 2 6 3 0,2 5 3 2 2,6 5 2 1 0,0 2 2 3 7"
    )
    values = np.array([np.repeat(np.arange(5.0), list(map(int, row.split()))) for row in counts.split(",")])
    assert agreement.fleiss_kappa(values) == pytest.approx(0.210, abs=0.0005)


@pytest.mark.parametrize(("kind", "alpha"), [("label", 0.743), ("scale", 0.815), ("number", 0.849)])
def test_alpha_of_krippendorffs_own_example(kind, alpha):
    coders = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    rows = [
        ("s", str(unit), 1, str(coder), kind, float(value))
        for coder, values in enumerate(coders)
        for unit, value in enumerate(values)
        if value != "."
    ]
    table = pd.DataFrame(rows, columns=[*agreement.UNIT, "annotator", "kind", "score"])
    found = agreement.agreement(table, Resampling())
    assert (found["n"], found["alpha"]) == (11, pytest.approx(alpha, abs=0.0005))
    assert found["low"] < alpha < found["high"]


def test_a_campaigns_agreement_equals_other_libraries(wb):
    ds = small_dataset(wb, inputs=40)
    random, given = np.random.default_rng(0), {}

    def judge(task):
        found = given[task.annotator, task.input_id] = int(
            (int(task.input_id) % 3 == 0) ^ (random.random() < 0.15)
        )
        return [{"type": "repetition"}] * found, {}

    complete(ds, ds.create_campaign("c", ds.sample(40), list("pqr"), overlap=40), judge)
    row = ds.agreement().set_index("measure").loc["repetition"]
    oracle = AnnotationTask([(*key, value) for key, value in given.items()])
    assert row[["observed", "fleiss", "cohen", "alpha"]].tolist() == pytest.approx(
        [oracle.avg_Ao(), oracle.pi(), oracle.kappa(), oracle.alpha()]
    )
    pair = ds.pairwise_agreement().query("measure == 'repetition'").iloc[0]
    assert pair["kappa"] == pytest.approx(
        cohen_kappa_score(*([given[who, str(n)] for n in range(40)] for who in "pq"))
    )


def test_span_agreement_counts_shared_characters_and_facts(ds):
    ds.tag("a", "1", "disfluency", span=(0, 11), annotator="p")
    ds.tag("a", "1", "repetition", span=(7, 14), annotator="q")
    for annotator, fact in (("p", 0), ("p", 1), ("q", 1)):
        ds.tag("a", "1", "omission", fact=fact, annotator=annotator)
    ds.tag("a", "2", "disfluency", span=(0, 4), annotator="p")
    f1 = ds.span_agreement().set_index(["type", "target"])["f1"]
    # "Town 1 lies" and "lies in" share four of their nine and six letters.
    assert f1["any-error", "characters"] == pytest.approx(8 / 15)
    assert (f1["disfluency", "characters"], f1["omission", "facts"]) == (0, pytest.approx(2 / 3))


def test_settling_changes_rates_and_keeps_the_originals(ds):
    sample = ds.sample(2, systems=["a"])
    disputed = sample.table["input_id"][0]
    campaign = ds.create_campaign(
        "c", sample, ["p", "q"], overlap=2, types=["omission"], criteria={"name": "x"}
    )

    def judge(task):
        differs = (task.annotator, task.input_id) == ("p", disputed)
        return [{"type": "omission", "fact": 0}] * differs, {"x": 1 if differs else 5}

    complete(ds, campaign, judge)
    before = ds.agreement()
    assert (ds.tag_rates()["rate"].tolist(), ds.rating_means()["mean"].tolist()) == ([0.25, 0.25], [4])
    assert ds.disagreements().set_index("measure").loc["x", "judgements"] == "p: 1; q: 5"

    desk = ds._settling_desk("c", None, None, "chair")
    (item,) = desk.items(range(9))
    assert [other["annotator"] for other in item["others"]] == ["p", "q"]
    assert save(desk, event(item["ref"], criterion="x", value=4)) == []
    # Until it is finished, a settlement does not count.
    assert ds.rating_means()["mean"].tolist() == [4]
    assert save(desk, mark(item["ref"], "reviewed")) == []
    assert (ds.tag_rates()["rate"].tolist(), ds.rating_means()["mean"].tolist()) == ([0, 0], [4.5])
    assert ds.disagreements()["settled"].all()
    assert ds.agreement().equals(before)
    assert ds.tags()["annotator"].tolist() == ["p"]
    assert ds.outputs(where={"tag": "omission"}).empty
