"""Tags and taxonomies through the API."""

import pytest
from annotating import mark, save

from workbench import WorkbenchError, WorkbenchWarning


def test_tags_go_on_spans_facts_outputs_and_references(ds):
    ds.tag("a", "1", "omission", fact=1, annotator="p")
    ds.tag("a", "1", "Wrong coreference", span=(0, 6), severity="major", note="=1+1", annotator="p")
    ds.tag("a", "1", "disfluency", span=(5, 11), annotator="p")
    ds.tag("reference-1", "2", "repetition", annotator="p")
    ds.mark_reviewed("b", "1", annotator="p")
    tags = ds.tags().astype({"fact": "float", "start": "float"}).fillna({"fact": -1, "start": -1})
    assert tags[["system", "type", "fact", "start"]].values.tolist() == [
        ["a", "omission", 1, -1],
        ["a", "wrong-coreference", -1, 0],
        ["a", "disfluency", -1, 5],
        ["reference-1", "repetition", -1, -1],
    ]
    assert ds.reviews(systems=["b"])[["input_id", "types"]].values.tolist() == [["1", ""]]
    assert ds.outputs(where={"tag": "omission"})[["system", "input_id"]].values.tolist() == [["a", "1"]]


@pytest.mark.parametrize(
    "wrong",
    [
        {"fact": 2},
        {"fact": -1},
        {"fact": True},
        {"span": (3, 3)},
        {"span": (0, 99)},
        {"span": "ab"},
        {"severity": "huge"},
        {"note": 3},
        {"note": "\ud800"},
        {"annotator": ""},
    ],
    ids=ascii,
)
def test_a_bad_tag_is_refused(ds, wrong):
    with pytest.raises(WorkbenchError):
        ds.tag("a", "1", "omission", **wrong)
    assert ds.tags().empty


def test_edits_and_deletions_can_be_undone(ds):
    tag = ds.tag("a", "1", "omission", note="first")
    ds.edit_tag(tag, type="repetition", note="second")
    ds.untag(tag)
    assert ds.tags().empty
    ds.restore_tag(tag)
    assert ds.tags()[["type", "note"]].values.tolist() == [["repetition", "second"]]
    ds.restore_tag(tag, revision=0)
    assert ds.tags()[["type", "note"]].values.tolist() == [["omission", "first"]]
    assert ds.tag_history(tag)["deleted"].tolist() == [False, False, True, False, False]


def test_a_tag_stays_with_the_text_that_was_judged(ds):
    for input_id in "01":
        ds.tag("a", input_id, "disfluency", span=(0, 4))
    texts = ds.outputs(systems=["a"])["text"].tolist()
    ds.add_system("a", ["Town 0 is Norwegian.", *texts[1:]], replace=True)
    assert ds.tags()[["text", "stale"]].values.tolist() == [[texts[0], True], [texts[1], False]]
    with pytest.warns(WorkbenchWarning, match="have changed since"):
        assert set(ds.tag_rates()["n"]) == {1}


def test_casual_tagging_is_no_sample_and_unreviewed_is_not_clean(ds):
    ds.tag("a", "1", "omission", fact=0)
    ds.tag("a", "1", "omission", fact=1)
    for input_id in "234":
        ds.mark_reviewed("a", input_id)
    rates = ds.tag_rates().set_index("type")
    assert rates.loc["omission", ["system", "n", "rate", "basis"]].tolist() == ["a", 4, 0.25, "no sample"]
    assert "not drawn as a sample" in rates.attrs["notes"][0]
    with pytest.warns(WorkbenchWarning):
        sliced = ds.scores("tagged:omission", by="size", systems=["a"])
    assert sliced[["size", "n", "score"]].values.tolist() == [[1, 2, 0], [2, 2, 0.5]]


def test_renaming_and_merging_keep_the_tags_and_can_be_undone(ds):
    for name in ("omission", "repetition", "disfluency"):
        ds.tag("a", "1", name)
    ds.rename_type("omission", "Left out")
    ds.merge_types(["repetition", "disfluency"], "style")
    assert ds.tags()["type"].tolist() == ["Left out", "style", "style"]
    assert ds.error_types().set_index("type").loc["Left out", "counts_as"] == "omission"
    ds.undo_taxonomy_change()
    assert ds.tags()["type"].tolist() == ["Left out", "repetition", "disfluency"]
    with pytest.raises(WorkbenchError, match="merge them"):
        ds.rename_type("repetition", "disfluency")


def test_another_taxonomy_keeps_the_types_in_use(ds, tmp_path):
    ds.tag("a", "1", "repetition")
    ds.set_taxonomy("rel2text")
    assert list(ds.taxonomy) == ["SEM", "DIR", "LIT", "LEX", "LBL", "repetition"]
    ds.tag("b", "1", "LBL")
    assert ds.tag_rates(systems=["b"]).set_index("type")["rate"][["any-error", "LBL"]].tolist() == [0, 1]
    (tmp_path / "types.csv").write_text("Type,Description\nslip,A small one\n")
    ds.set_taxonomy(tmp_path / "types.csv", renamed={"LBL": "slip"})
    assert list(ds.taxonomy) == ["slip", "repetition"]
    assert ds.tags()["type"].tolist() == ["repetition", "slip"]


def test_the_widget_saves_a_change_once_and_checks_its_quote(ds):
    widget, sent = ds.tagger(systems=["a"], annotator="p"), []
    widget.send = sent.append
    widget._handle_custom_msg({"id": 1, "request": {"op": "items", "start": 1, "stop": 2}}, [])
    reference = sent[0]["answer"]["items"][0]["ref"]
    tag = mark(reference, "error", type="disfluency", start=0, end=4, quote="Town")
    misplaced = mark(reference, "error", type="disfluency", start=1, end=5, quote="Town")
    ds.rename_type("disfluency", "clumsy")
    assert save(widget._desk, tag, tag, misplaced, None) == [
        "The tagged words are not those at that place of the text.",
        "The change is malformed.",
    ]
    assert save(widget._desk, tag) == []
    assert ds.tags()[["input_id", "type", "annotator"]].values.tolist() == [["1", "clumsy", "p"]]


def test_text_to_rdf_outputs_are_shown_with_their_input_text(wb):
    rows = [{"id": "1", "triples": [["Oslo", "country", "Norway"]], "references": ["Oslo is in Norway."]}]
    dataset = wb.add_dataset("parsing", rows, task="text-to-rdf")
    dataset.add_system("a", [[["Oslo", "country", "Sweden"]]])
    (item,) = dataset.tagger()._desk.items(range(1))
    assert item["source"] == "Oslo is in Norway." and "Sweden" in item["text"]


def test_a_field_named_type_keeps_its_own_column(ds):
    ds.add_fields([{"id": str(n), "type": f"type{n % 2}"} for n in range(24)])
    ds.tag("a", "1", "omission")
    assert ds.tag_rates("type").query("rate == 1")[["input_type", "type"]].values.tolist() == [
        ["type1", "any-error"],
        ["type1", "omission"],
    ]
