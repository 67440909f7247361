"""Judgements in and out."""

import csv
import json
import random
from types import SimpleNamespace

import pandas as pd
import pytest
from annotating import complete, small_dataset

from workbench import Workbench, WorkbenchError
from workbench.store import people

pytestmark = pytest.mark.filterwarnings("ignore::workbench.WorkbenchWarning")
TEXTS = ["=1+1 👩‍🔬 e\u0301 wrong", "'quoted', \"twice\"", " two\r\nlines\rhere ", "", "NA"]
SHEET = pd.DataFrame({"system": "a", "input_id": ["1", "2"], "annotator": "p", "Quality": [0.1 + 0.2, -3]})


def study(wb, name="small"):
    dataset = small_dataset(wb, ("a", "T5_base", "t5-base"), name=name)
    dataset.add_system("odd", TEXTS + [f"Town {n}." for n in range(5, 24)])
    return dataset


@pytest.fixture
def judged(wb):
    dataset = study(wb)
    dataset.tag("odd", "0", "disfluency", span=(12, 17), severity="minor", note="-so it is", annotator="p")
    dataset.tag("odd", "2", "repetition", span=(6, 11), annotator="@q")
    dataset.tag("odd", "3", "omission", fact=1, annotator="p")
    dataset.untag(dataset.tag("odd", "1", "omission", annotator="p"))
    dataset.mark_reviewed("odd", "4", annotator="p")
    for system in ("T5_base", "t5-base"):
        dataset.tag(system, "0", "omission", note=system, annotator="p")
    dataset.rename_type("repetition", "Said twice")
    dataset.add_ratings(pd.concat([SHEET, SHEET.assign(system="unpublished")]))
    design = {"overlap": 4, "training": 1, "criteria": [{"name": "x"}, {"name": "y", "kind": "yes-no"}]}
    campaign = dataset.create_campaign("c", dataset.sample(8), ["p", "q"], **design)
    complete(
        dataset,
        campaign,
        lambda t: (
            [{"type": "omission", "fact": 0}] * (t.place % 2),
            {"x": 1 + t.place % 5, "y": t.place % 2},
        ),
    )
    return dataset


@pytest.fixture
def other(tmp_path):
    return study(Workbench(tmp_path / "other.duckdb"))


def stored(dataset):
    return {table: people.history(dataset._database, table, dataset.name) for table in people.TABLES}


@pytest.mark.parametrize("suffix", ["jsonl", "csv"])
def test_a_round_trip_loses_nothing_and_a_second_adds_nothing(judged, other, tmp_path, cli, suffix):
    file = tmp_path / f"all.{suffix}"
    token = judged.campaign("c").links()["link"][0].rpartition("/")[2]
    cli("export-judgements", "small", file)
    assert token not in file.read_text()
    assert other.import_judgements(file) == sum(map(len, stored(judged).values()))
    assert stored(other) == stored(judged)
    assert other.tag_rates(campaign="c").equals(judged.tag_rates(campaign="c"))
    assert other.import_judgements(file) == 0
    assert "Added 0" in cli("import-judgements", "small", file).stderr


def test_a_csv_runs_no_formula_and_survives_a_spreadsheet(judged, other, tmp_path):
    judged.export_judgements(tmp_path / "all.csv")
    with (tmp_path / "all.csv").open(newline="") as file:
        rows = list(csv.reader(file))
    assert {cell for row in rows for cell in row if cell.startswith(("=", "@", "-", "+"))} == {"-3"}
    with (tmp_path / "saved.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows(
            [{"false": "FALSE"}.get(cell, cell) for cell in row] for row in rows
        )
    other.import_judgements(tmp_path / "saved.csv")
    assert other.tags().equals(judged.tags())


def test_two_stores_merge_their_work(judged, other, tmp_path):
    other.add_ratings(SHEET)
    other.tag("a", "7", "omission", annotator="r")
    for source, target in ((judged, other), (other, judged)):
        source.export_judgements(tmp_path / "all.jsonl")
        target.import_judgements(tmp_path / "all.jsonl")
    assert set(other.tags()["id"]) == set(judged.tags()["id"])
    assert len(other.ratings(campaign="imported")) == len(judged.ratings(campaign="imported")) == 4


def test_a_copied_campaign_has_links_of_its_own(judged, wb, other, tmp_path):
    judged.export_judgements(tmp_path / "all.csv")
    copy = study(wb, "copy")
    copy.import_judgements(tmp_path / "all.csv")
    for dataset in (judged, copy):
        token = dataset.campaign("c").links()["link"][0].rpartition("/")[2]
        assert people.token_holder(dataset._database, token) == (dataset.name, "c", "p")
    other.create_campaign("c", other.sample(4), ["r"])
    with pytest.raises(WorkbenchError, match="another campaign named 'c'"):
        other.import_judgements(tmp_path / "all.csv")
    assert other.tags().empty


def test_a_damaged_export_is_refused_or_usable(judged, other, tmp_path):
    file, draw, refused = tmp_path / "all.jsonl", random.Random(0), 0
    judged.export_judgements(file)
    records = [json.loads(line) for line in file.read_text().split("\n") if line]
    kinds = list({record["record"]: record for record in records}.values())
    for number in range(60):
        record = {**draw.choice(kinds), "id": f"id{number}", "change": f"change{number}"}
        record[draw.choice(list(record))] = draw.choice(
            [None, -1, 1e30, "", "x", "{}", "[1]", [], float("nan")]
        )
        file.write_text(json.dumps(record))
        try:
            other.import_judgements(file)
        except WorkbenchError:
            refused += 1
    assert refused > 30
    assert all(
        isinstance(table(), pd.DataFrame) for table in (other.tag_rates, other.rating_means, other.agreement)
    )


def test_a_table_of_tags_imports_once_even_after_its_system_changes(ds, cli, tmp_path):
    file = tmp_path / "tags.csv"
    file.write_text("System,input_id,Error type,start,end,fact\nA,1,Omission,,,1\nA,1,typo,0,4,\nA,2,,,,\n")
    assert "Added 2" in cli("add-tags", "small", file).stderr
    assert ds.reviews()["types"].tolist() == ["omission, typo", ""]
    assert ds.remove_tags() == 4
    assert ds.add_tags(file) == 2
    ds.add_system("a", [f"Town {n} is Norwegian." for n in range(24)], replace=True)
    assert ds.add_tags(file) == 0
    assert ds.tags()["stale"].tolist() == [True, True]


def test_the_table_of_tags_can_be_imported(judged, other):
    assert other.add_tags(judged.tags()) == len(judged.tags())
    columns = ["system", "input_id", "type", "fact", "start", "end", "annotator", "severity", "note", "stale"]
    assert other.tags()[columns].equals(judged.tags()[columns])


@pytest.mark.parametrize(
    ("span", "message"),
    [
        ({"start": 0, "end": 99}, "item 2: A span"),
        ({"start": 1, "text": "Town"}, "does not have 'Town'"),
        ({"start": "x"}, "whole"),
    ],
)
def test_a_bad_span_imports_nothing(ds, span, message):
    spans = [{"start": 0, "end": 4}, span]
    with pytest.raises(WorkbenchError, match=message):
        ds.add_tags([{"system": "a", "id": "1", "spans": [{"type": "new", **each}]} for each in spans])
    assert ds.reviews().empty and "new" not in ds.taxonomy


@pytest.mark.parametrize("campaign", ["casual", "c"])
def test_a_factgenie_campaign_comes_back(judged, other, tmp_path, cli, campaign):
    cli("export-judgements", "small", tmp_path / "out", "--factgenie", campaign)
    assert other.import_factgenie(tmp_path / "out") > 0
    assert other.import_factgenie(tmp_path / "out") == 0
    for table, columns in (
        ("tags", "type fact start end severity note"),
        ("reviews", "types"),
        ("ratings", "criterion value"),
    ):
        names = ["system", "input_id", "annotator", *columns.split()]
        ours, back = getattr(judged, table)().query("campaign == @campaign"), getattr(other, table)()
        assert sorted(map(repr, ours[names].values.tolist())) == sorted(
            map(repr, back[names].values.tolist())
        )
    with pytest.raises(WorkbenchError, match="not empty"):
        judged.export_factgenie(tmp_path / "out")


def test_a_campaign_as_factgenie_writes_it(other, tmp_path):
    (tmp_path / "files").mkdir()
    config = {
        "annotation_span_categories": [{"name": "Incorrect", "color": "red"}, {"name": "Not checkable"}]
    }
    (tmp_path / "metadata.json").write_text(
        json.dumps({"id": "theirs", "mode": "crowdsourcing", "config": config})
    )
    record = {"dataset": "d", "split": "test", "setup_id": "odd", "example_idx": 0, "output": TEXTS[0]}
    record |= {
        "flags": [{"label": "Readable", "value": True}],
        "sliders": [{"label": "Quality", "value": "70"}],
    }
    # A browser counts UTF-16 units, and its model-based annotator code points.
    records = [
        record
        | {"annotations": [{"type": 1, "start": start, "text": "wrong"}], "metadata": {"annotator_id": who}}
        for who, start in (("browser", 14), ("model", 12))
    ]
    records.append(record | {"split": "dev", "annotations": []})
    (tmp_path / "files" / "0.jsonl").write_text("\n".join(map(json.dumps, records)))
    with pytest.raises(WorkbenchError, match="d/dev, d/test"):
        other.import_factgenie(tmp_path)
    assert other.import_factgenie(tmp_path, split="d/test") == 6
    assert other.tags()[["type", "start", "end"]].values.tolist() == [["not-checkable", 12, 17]] * 2
    assert other.rating_means()[["criterion", "mean"]].values.tolist() == [["Readable", 1], ["Quality", 70]]


def test_factgenies_own_loader_reads_ours(judged, tmp_path, monkeypatch):
    workflows = pytest.importorskip("factgenie.workflows")
    judged.export_factgenie(out := tmp_path / "out")
    paths = {"CAMPAIGN_DIR": "campaigns", "INPUT_DIR": "data/inputs", "OUTPUT_DIR": "data/outputs"}
    for module in ("workflows", "campaign", "utils", "datasets.dataset"):
        module = pytest.importorskip(f"factgenie.{module}")
        for name, path in {**paths, "DATASET_CONFIG_PATH": "data/datasets.yml"}.items():
            monkeypatch.setattr(module, name, out / path, raising=False)
    app = SimpleNamespace(db={"annotation_index": None, "output_index": None})

    inputs = workflows.instantiate_datasets()["small"]
    assert inputs.get_example("test", 1)["triples"][1] == ["Town_1", "rank", "1"]
    assert workflows.get_output_index(app).groupby("setup_id").size().tolist() == [24] * 4
    assert len(workflows.generate_campaign_index(app)["casual"].get_finished_examples()) == 6
    (found,) = workflows.get_annotations(app, "small", "test", 0, "odd")
    (span,) = found["annotations"]
    assert (found["annotation_span_categories"][span["type"]]["name"], span["text"]) == (
        "disfluency",
        "wrong",
    )
    (found,) = workflows.get_annotations(app, "small", "test", 3, "odd")
    assert [flag["label"] for flag in found["flags"] if flag["value"]] == ["omission"]
