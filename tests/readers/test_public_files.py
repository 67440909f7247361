"""The publishers' files, against their documented sizes and the standard library's parsers."""

import csv
import json
from xml.etree import ElementTree

import pytest

from workbench.errors import WorkbenchError
from workbench.readers import read_dataset, read_fields, read_outputs
from workbench.records import Input


@pytest.mark.parametrize(
    ("source", "lang", "count"),
    [
        ("webnlg2020/en/test.xml", "en", 1779),
        ("webnlg2020/ru/test.xml", "ru", 1102),
        ("webnlg2017/test.xml", "en", 1862),
        ("webnlg2020/en/dev", "en", 1667),
        ("awkward/enriched-de.xml", "de", 24),
    ],
)
def test_webnlg_equals_the_standard_parser(public_data, source, lang, count):
    path = public_data / source
    files = sorted(path.rglob("*.xml"), key=str) if path.is_dir() else [path]
    entries = [entry for file in files for entry in ElementTree.parse(file).iter("entry")]
    inputs = read_dataset(path, lang=lang).inputs
    assert len(inputs) == len({item.id for item in inputs}) == count
    for item, entry in zip(inputs, entries, strict=True):
        written = [[part.strip() for part in triple.text.split("|")] for triple in entry.iter("mtriple")]
        assert [list(triple) for triple in item.triples] == written
        texts = [(lex.findtext("text") or lex.text or "").strip() for lex in entry.findall("lex")]
        assert list(item.references) == [text for text in texts if text]
        assert item.id.endswith(entry.get("eid"))
        assert item.fields == {"category": entry.get("category")}


def test_lang_picks_references(public_data):
    both = public_data / "webnlg2023/ga/dev.xml"
    assert read_dataset(both, lang="ga").inputs[0].references == ("Is é Jacob Bundsgaard ceannaire Aarhus.",)
    assert read_dataset(both).inputs[0].references == ("The leader of Aarhus is Jacob Bundsgaard.",)
    with pytest.raises(WorkbenchError, match="no references in 'de', only in en, ga"):
        read_dataset(both, lang="de")
    assert read_dataset(public_data / "webnlg2020/ru/test.xml").lang == "ru"


def test_breton_references_replace_the_english(public_data):
    folder = public_data / "webnlg2023/br"
    streams = [(folder / f"reference{n}").read_text("utf-8").split("\n") for n in (0, 1)]
    expected = [tuple(text.strip() for text in pair if text.strip()) for pair in zip(*streams, strict=True)]
    for references in (folder, [folder / "reference0", folder / "reference1"]):
        found = read_dataset(public_data / "webnlg2020/en/test.xml", references=references, lang="br")
        assert [item.references for item in found.inputs] == expected


def test_e2e_and_all_its_systems(public_data):
    inputs = read_dataset(public_data / "e2e/testset_w_refs.csv").inputs
    assert (len(inputs), sum(len(item.references) for item in inputs)) == (630, 4693)
    assert inputs[0].triples == (
        ("Blue Spice", "eatType", "coffee shop"),
        ("Blue Spice", "area", "city centre"),
    )
    for file in (public_data / "e2e/outputs").iterdir():
        lines = file.read_bytes().decode("utf-8-sig").replace("\r", "").splitlines()
        rows = csv.reader(lines[1:], delimiter="\t", quotechar="'" if file.stem.startswith("tnt") else '"')
        assert read_outputs(file, inputs) == [row[1] for row in rows if row], file.name


def test_dart_keeps_repeated_inputs(public_data):
    records = json.loads((public_data / "dart/dev.json").read_bytes())
    inputs = read_dataset(public_data / "dart/dev.json").inputs
    assert len(inputs) == 2768
    assert [len(item.triples) for item in inputs] == [len(record["tripleset"]) for record in records]
    assert inputs[1].references == (records[1]["annotations"][0]["text"],)


def test_rel2text(public_data):
    inputs = read_dataset(public_data / "rel2text/test.json").inputs
    assert len(inputs) == 616
    assert inputs[0].triples == (("Chiltern Firehouse", "serves cuisine", "American cuisine"),)


@pytest.mark.parametrize(
    ("source", "systems", "outputs"),
    [("ratings-2017/medians.csv", 3, 2460), ("llm-spans/wikidata.jsonl", 4, 400)],
)
def test_long_tables_lose_no_output(public_data, source, systems, outputs):
    found = read_dataset(public_data / source).systems
    assert (len(found), sum(text is not None for texts in found.values() for text in texts)) == (
        systems,
        outputs,
    )


def test_empty_outputs_are_kept(public_data):
    inputs = read_dataset(public_data / "webnlg2017/test.xml").inputs
    assert read_outputs(public_data / "awkward/webnlg2017-276-blank-lines.txt", inputs).count("") == 276


def test_gem_submission(public_data):
    texts = read_outputs(public_data / "awkward/gem-submission.json", [Input(f"c{n}", ()) for n in range(10)])
    assert texts[-1] == "A man jumps off a stair during a flight."


def test_instance_types(public_data):
    folder = public_data / "webnlg2020/en"
    fields = read_fields(folder / "instance-types.json", read_dataset(folder / "test.xml").inputs)
    assert fields == {"": list(json.loads((folder / "instance-types.json").read_bytes()).values())}
