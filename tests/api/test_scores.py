"""Scores, slices and filters, against sacrebleu on the same texts."""

import subprocess
import sys
from itertools import zip_longest

import pandas as pd
import pytest
from lxml import etree
from sacrebleu.metrics import BLEU, CHRF, TER

from workbench import CoverageWarning, WorkbenchError, runner

ORACLES = {"bleu": BLEU(), "chrf++": CHRF(word_order=2), "ter": TER()}


def oracle(dataset, metric, system, inputs):
    texts = dataset.outputs(systems=[system]).set_index("input_id")["text"][inputs["input_id"]]
    return ORACLES[metric].corpus_score(texts.tolist(), list(zip_longest(*inputs["references"])))


def test_webnlg_matches_the_recorded_sacrebleu_scores(webnlg, public_data):
    recorded = pd.read_csv(public_data / "sacrebleu-2.6.0.tsv", sep="\t").query("dataset == 'webnlg2020/en'")
    recorded = recorded.query("slice == 'all'").melt("system", list(ORACLES), "metric").dropna()
    both = recorded.merge(webnlg.scores(resamples=0))
    assert len(both) == len(recorded) > 32
    assert both["score"].tolist() == pytest.approx(both["value"].tolist(), abs=1e-4)


def test_a_slice_has_its_own_corpus_score_and_signature(demo):
    inputs = demo.inputs()
    table = demo.scores(by=["category", "size"], where={"size": [1, 3]}, systems=["flan-t5-base"])
    assert len(table) == 6 * 2 * 3
    for row in table.itertuples():
        part = inputs[(inputs["category"] == row.category) & (inputs["size"] == row.size)]
        assert (row.n, row.score) == (2, pytest.approx(oracle(demo, row.metric, row.system, part).score))
        assert row.signature == str(ORACLES[row.metric].get_signature())
    assert table["low"].isna().all()
    assert "too small for an interval" in table.attrs["notes"][0]


def test_an_input_is_in_each_of_its_predicates(demo):
    inputs = demo.inputs()
    for row in demo.scores("bleu", by="predicate", systems=["terse"]).nlargest(4, "n").itertuples():
        part = inputs[[any(triple[1] == row.predicate for triple in own) for own in inputs["triples"]]]
        assert (row.n, row.score) == (len(part), pytest.approx(oracle(demo, "bleu", "terse", part).score))


def test_a_slice_has_one_interval_however_it_is_reached(demo):
    columns = ["system", "metric", "n", "score", "low", "high"]
    sliced = demo.scores(by="category").query("category == 'City'")[columns].reset_index(drop=True)
    pd.testing.assert_frame_equal(sliced, demo.scores(where={"category": "City"})[columns])
    assert not demo.scores(seed=1)["low"].equals(demo.scores()["low"])


def test_shapes_agree_with_webnlgs_own(webnlg, public_data):
    entries = etree.parse(public_data / "webnlg2020/en/test.xml").iter("entry")
    given = pd.Series([entry.get("shape_type") for entry in entries]).replace("NA", "single")
    assert (webnlg.inputs()["shape"] == given).mean() == 1


def test_systems_are_compared_on_the_inputs_they_share(demo):
    half = demo.outputs(systems=["terse"]).iloc[::2][["input_id", "text"]]
    demo.add_system("half", half)
    with pytest.warns(CoverageWarning, match="half has 42 of 84"):
        table = demo.scores("bleu").set_index("system")
    assert set(table["n"]) == {42}
    assert table.loc["half", "score"] == table.loc["terse", "score"]
    with pytest.warns(CoverageWarning):
        assert demo.compare("half", "terse")[["n", "delta", "p"]].values.tolist() == [[42, 0, 1]] * 3


def test_the_leaderboard_knows_which_way_is_better(demo):
    demo.add_system("wordy", [f"{own[0]} " * 4 for own in demo.inputs()["references"]])
    demo.add_system("twin", demo.outputs(systems=["embellisher"])["text"].tolist())
    table = demo.leaderboard("ter").set_index("system")
    assert table["score"].is_monotonic_increasing
    assert table.loc["wordy", "score"] > 100
    assert table.loc[["embellisher", "twin"], ["rank", "group"]].values.tolist() == [[1, "a"], [1, "a"]]
    assert "a" not in table.loc["wordy", "group"]


def test_filters_combine_and_mean_the_same_everywhere(demo, cli):
    for input_id in ("2", "3"):
        demo.tag("terse", input_id, "omission", annotator="a")
    outputs = demo.outputs()
    found = demo.outputs({"search": "<UNK>", "size": ["3", 5.0]})
    expected = outputs[outputs["text"].str.contains("<unk>") & outputs["size"].isin([3, 5])]
    assert len(found) and found.equals(expected.reset_index(drop=True))
    printed = cli("outputs", "demo", "--where", "search=<UNK>", "--where", "size=3,5", "--format", "json")
    assert printed.stdout.count('"input_id"') == len(found)
    assert set(demo.scores("bleu", where={"search": "<UNK>", "size": [3, 5]})["n"]) == {len(found)}
    assert demo.examples({"tag": "omission"})["input_id"].tolist() == ["2", "3"]
    assert len(demo.outputs({"tag": "none"})) == 418


def test_orders(demo):
    scores = demo.output_scores("ter").pivot(index="input_id", columns="system", values="score")
    expected = {
        "worst": scores.mean(axis=1),
        "best": -scores.mean(axis=1),
        "hardest": scores.min(axis=1),
        "disagreement": scores.std(axis=1),
        "gap": scores[demo.systems[0]] - scores[demo.systems[1]],
    }
    for sort, values in expected.items():
        assert values[demo.examples(sort=sort, metric="ter")["input_id"]].round(9).is_monotonic_decreasing
    assert demo.hard_inputs("ter")["value"].iloc[0] == scores.min(axis=1).max()


def test_only_new_texts_are_scored(demo, monkeypatch):
    demo.scores("bleu")
    texts = demo.outputs(systems=["terse"])["text"].tolist()
    demo.add_system("next", ["A new text.", *texts[1:]])
    measured, measure = [], runner.measure
    monkeypatch.setattr(
        runner, "measure", lambda scorer, batch: measured.extend(batch.cases) or measure(scorer, batch)
    )
    score = demo.scores("bleu", systems=["next"])["score"].item()
    assert [case.texts for case in measured] == [["A new text."]]
    assert score == pytest.approx(oracle(demo, "bleu", "next", demo.inputs()).score)


def test_an_unfinished_run_gives_no_corpus_score(demo):
    demo.scores("length", where={"category": "City"})
    with pytest.warns(CoverageWarning, match="not done yet"):
        table = demo.scores("length", by="category", compute=False)
    assert set(table.dropna(subset="score")["category"]) == {"City"}
    with pytest.warns(CoverageWarning):
        assert demo.leaderboard("length", compute=False)["score"].isna().all()
    assert demo.start("length").wait(60)
    assert demo.progress("length") == (420, 420)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"metrics": "blue"}, "no metric 'blue'"),
        ({"by": "colour"}, "no field 'colour'"),
        ({"by": ["size", "size"]}, "different fields"),
        ({"where": {"category": "Town"}}, "no category 'Town'"),
        ({"where": "size=1"}, "maps fields to values"),
        ({"systems": ["TERSE"]}, "no system 'TERSE'"),
        ({"resample": 10}, "no option 'resample'"),
        ({"resamples": 10}, "at least 100"),
    ],
)
def test_mistakes_are_named(demo, arguments, message):
    with pytest.raises(WorkbenchError, match=message):
        demo.scores(**arguments)


def test_importing_loads_no_model_library():
    code = "import sys; from workbench import Workbench; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {
        "torch",
        "transformers",
        "streamlit",
        "numba",
        "sklearn",
        "statsmodels",
        "scipy.stats",
    }


def test_a_rare_further_reference_shrinks_nobodys_inputs(demo):
    with pytest.warns(UserWarning) as doubts:
        table = demo.scores("length", systems=["references", "terse"]).set_index("system")
    assert "n_references" in str(doubts[0].message)
    assert table["n"].to_dict() == {"reference-1": 84, "reference-2": 84, "reference-3": 0, "terse": 84}
    assert table["score"].isna().tolist() == [False, False, True, False]
    assert demo.scores("length", where={"n_references": 3}, systems="references")["score"].notna().all()
