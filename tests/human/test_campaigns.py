"""Samples, assignments, and what an annotator's desk gives and takes."""

import json
from collections import Counter

import numpy as np
import pytest
from annotating import complete, desk_of, event, mark, save, small_dataset

from workbench import WorkbenchError, WorkbenchWarning
from workbench.annotation import assignment, sampling

QUESTION = {"question": "Is English your first language?", "options": ["yes", "no"], "answer": "yes"}


@pytest.mark.parametrize("allocation", sampling.ALLOCATIONS)
def test_members_are_drawn_as_often_as_their_probabilities_say(allocation):
    strata = np.split(np.arange(40), [1, 4, 15])
    random, drawn, stated = np.random.default_rng(0), np.zeros(40), np.zeros(40)
    for _ in range(3000):
        members, _, probabilities = sampling.draw(strata, 9, allocation, random)
        assert len(set(members)) == 9
        drawn[members] += 1 / 3000
        stated[members] = probabilities
    assert drawn == pytest.approx(stated, abs=0.035)
    assert stated.sum() == pytest.approx(9)


def test_a_sample_is_seeded_and_stratified(ds):
    table = ds.sample(8, seed=3).table
    assert table.equals(ds.sample(8, seed=3).table)
    assert not table.equals(ds.sample(8, seed=4).table)
    assert Counter(table["stratum"]) == {"common, 1": 3, "common, 2": 3, "rare, 1": 1, "rare, 2": 1}
    assert table["probability"].tolist() == pytest.approx([1 / 3] * 8)
    with pytest.raises(WorkbenchError, match="24 inputs"):
        ds.sample(25)


@pytest.mark.parametrize(("systems", "annotators"), [(4, 4), (5, 2), (2, 5), (1, 3), (3, 1)])
@pytest.mark.parametrize("shared", [0, 2])
def test_latin_squares(systems, annotators, shared):
    overlap = shared * systems
    inputs = overlap + 3 * max(systems, annotators)
    random, judged = np.random.default_rng(1), np.zeros(systems)
    tasks = assignment.latin_squares(inputs, systems, annotators, overlap, random)
    assert set(Counter((task.annotator, task.system) for task in tasks).values()) == {shared + 3}
    assert max(Counter((task.annotator, task.unit) for task in tasks).values()) == 1
    if annotators <= systems:
        assert len(tasks) == annotators * inputs
    outputs = Counter((task.system, task.unit) for task in tasks)
    assert sum(outputs.values()) - len(outputs) == overlap * (annotators - 1)
    for _ in range(600):
        tasks = assignment.latin_squares(inputs, systems, annotators, overlap, random)
        judged[list({task.system for task in tasks if task.unit == 0})] += 1 / 600
    chance = assignment.chance_of_being_judged(inputs, systems, annotators, overlap)
    assert judged == pytest.approx(chance, abs=0.07)


def test_the_reference_stands_as_a_system_and_training_is_outside_the_sample(ds):
    sample = ds.sample(9, systems=["a", "b", "reference"])
    table = ds.create_campaign("c", sample, ["p", "q", "r"], overlap=3, training=2).assignments()
    main, training = table[table["stage"] == "main"], table[table["stage"] == "training"]
    assert main.groupby(["annotator", "system"]).size().tolist() == [3] * 9
    assert set(main["system"]) == {"a", "b", "reference-1"}
    assert set(training["place"]) == {0, 1}
    assert set(training["input_id"]).isdisjoint(main["input_id"])


@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"overlap": 9}, "overlap"),
        ({"training": 99}, "outside the sample"),
        ({"types": []}, "needs error types"),
        ({"criteria": [{"name": "x", "low": 1, "high": 100}]}, "slider"),
        ({"screening": [{"question": "?", "options": ["a"]}]}, "two"),
        ({"blnd": False}, "blind"),
    ],
)
def test_a_bad_design_leaves_nothing(ds, design, message):
    with pytest.raises(WorkbenchError, match=message):
        ds.create_campaign("c", ds.sample(4), ["p", "q"], **design)
    assert ds.campaigns == []


def test_a_blind_desk_sends_nothing_that_tells_systems_apart(wb):
    ds = small_dataset(wb, ("system-one", "system-two"))
    campaign = ds.create_campaign("secret", ds.sample(4), ["pat", "quinn"], overlap=4)
    complete(ds, campaign, lambda task: ([{"type": "omission", "note": f"by {task.annotator}"}], {}))
    desk = desk_of(ds, "secret", "pat")
    sent = json.dumps([desk.answer({"op": "open"}), desk.answer({"op": "items", "start": 0, "stop": 99})])
    assert sent.count("by pat") == 4
    assert [
        word for word in ("system", "quinn", "input_id", "stratum", "score", '"flag') if word in sent
    ] == []


def test_a_desk_takes_only_its_own_work(ds):
    ds.create_campaign("c", ds.sample(4), ["p", "q"], overlap=4)
    theirs = mark(0, "error", type="omission")
    assert save(desk_of(ds, "c", "q"), theirs) == []
    casual = ds.tag("a", "1", "omission")
    attempts = [
        event(0, mark={**theirs["mark"], "id": each, "deleted": True})
        for each in (theirs["mark"]["id"], casual)
    ]
    attempts += [
        mark(4, "reviewed"),
        mark({"system": "a"}, "reviewed"),
        mark(0, "confirmed", type="omission"),
    ]
    assert len(save(desk_of(ds, "c", "p"), *attempts)) == 5
    assert len(ds.tags()) == 2


def test_fluency_is_judged_before_the_data_is_sent(ds):
    ds.create_campaign("c", ds.sample(4), ["p", "q"], criteria="webnlg2023")
    desk = desk_of(ds, "c", "p")
    assert desk.items(range(1))[0]["facts"] is None
    assert "Rate fluency" in save(desk, mark(0, "revealed"))[0]
    assert "from 1 to 5" in save(desk, event(0, criterion="fluency", value=6))[0]
    assert (
        save(desk, *(event(0, criterion="fluency", value=value) for value in (2, 4)), mark(0, "revealed"))
        == []
    )
    assert desk.items(range(1))[0]["facts"]
    assert "cannot be changed" in save(desk, event(0, criterion="fluency", value=1))[0]
    assert ds.ratings()["value"].tolist() == [4]
    assert "no-omissions" in save(desk, mark(0, "reviewed"))[0]


def test_a_rating_stays_one_when_its_system_is_renamed(ds):
    ds.create_campaign("c", ds.sample(2, systems=["a"]), ["p"], criteria={"name": "x", "kind": "slider"})
    save(desk_of(ds, "c", "p"), event(0, criterion="x", value=10))
    ds.rename_system("a", "z")
    save(desk_of(ds, "c", "p"), event(0, criterion="x", value=90))
    assert ds.ratings()[["system", "value"]].values.tolist() == [["z", 90]]


def test_screening_comes_first_and_only_once(ds):
    campaign = ds.create_campaign("c", ds.sample(4), ["p", "q"], screening=[QUESTION])
    desk = desk_of(ds, "c", "p")
    assert desk.answer({"op": "open"})["screening"] == [
        {"question": QUESTION["question"], "options": ["yes", "no"]}
    ]
    for answer in ("no", "yes"):
        desk.answer({"op": "screen", "answers": [answer]})
    with pytest.raises(WorkbenchError, match="screening"):
        desk.answer({"op": "items", "start": 0, "stop": 1})
    assert campaign.progress()["status"].tolist() == ["screened out", "not started"]
    campaign.admit("p")
    assert desk.answer({"op": "open"})["count"] == 4


def test_training_names_who_brings_kappa_down_and_counts_nowhere_else(ds):
    campaign = ds.create_campaign("c", ds.sample(6), ["p", "q", "r"], training=10, types=["omission"])

    def judge(task):
        errs = task.stage == "training" and int(task.input_id) % (3 if task.annotator == "r" else 2) == 0
        return [{"type": "omission"}] * errs, {}

    complete(ds, campaign, judge)
    verdicts = campaign.training().query("measure == 'omission'")["verdict"].tolist()
    assert verdicts == ["kappa is below 0.7", "kappa is below 0.7", "brings kappa below 0.7"]
    assert ds.tags().empty
    assert ds.tag_rates()[["n", "rate"]].drop_duplicates().values.tolist() == [[6, 0]]


def test_an_annotator_resumes_and_only_an_untouched_campaign_can_be_deleted(ds):
    campaign = ds.create_campaign("c", ds.sample(4), ["p", "q"])
    save(desk_of(ds, "c", "p"), mark(0, "reviewed"), mark(1, "reviewed"), mark(2, "error", type="omission"))
    assert desk_of(ds, "c", "p").answer({"op": "open"})["start"] == 2
    assert campaign.progress().values.tolist() == [["p", "under way", 2, 4], ["q", "not started", 0, 4]]
    assert "unfinished: 2 of 8" in ds.tag_rates().attrs["notes"][1]
    with pytest.raises(WorkbenchError, match="stays"):
        campaign.delete()
    with pytest.warns(WorkbenchWarning, match="Latin squares"):
        ds.create_campaign("d", ds.sample(5), ["p", "q"]).delete()
    assert ds.create_campaign("d", ds.sample(4), ["r"]).annotators == ["r"]


def test_commands_run_a_campaign(ds, cli, tmp_path):
    (tmp_path / "design.json").write_text(json.dumps({"instructions": "Read closely.", "overlap": 4}))
    settings = ["--n", 6, "--annotators", "p,q", "--criteria", "webnlg2023", "--types", "accuracy"]
    cli("campaign", "create", "small", "c", *settings, "--design", tmp_path / "design.json")
    campaign = ds.campaign("c")
    assert (campaign.design["instructions"], campaign.design["types"][0]) == ("Read closely.", "incorrect")
    old = cli("campaign", "links", "small", "c", "--format", "csv").stdout.split()
    new = cli("campaign", "links", "small", "c", "--format", "csv", "--renew", "q").stdout.split()
    assert [a == b for a, b in zip(old, new, strict=True)] == [True, True, False]
    answers = dict.fromkeys(["no-omissions", "no-additions", "no-repetition"], 1)
    complete(
        ds,
        campaign,
        lambda task: ([{"type": "other", "fact": 0}], {"fluency": 1 + task.place % 5, **answers}),
    )
    assert cli("campaign", "progress", "small", "c").stdout.count("finished") == 2
    for name in ("ratings", "tag-rates", "mean-ratings", "anova", "tukey", "correlations", "agreement"):
        assert json.loads(cli(name, "small", "--format", "json").stdout), name
