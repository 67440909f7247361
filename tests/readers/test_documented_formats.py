"""Each example file in the manual gives what the manual says."""

import re
from pathlib import Path

import pytest

from workbench.readers import read_dataset, read_fields, read_outputs, read_scores
from workbench.readers.table import USUAL_NAMES, name_key
from workbench.readers.triples import parse_facts
from workbench.records import Input

PAGE = (Path(__file__).parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")
SECTIONS = dict(section.split("\n", 1) for section in PAGE.split("\n## ")[1:])
FACT = ("Oslo", "country", "Norway")
INPUTS = [Input("1", (FACT,))]


def examples(section):
    return re.findall(r"^```(\w+)\n(.*?)^```", SECTIONS[section], re.M | re.S)


@pytest.mark.parametrize(("suffix", "content"), examples("Datasets"))
def test_datasets(write, suffix, content):
    (item,) = read_dataset(write(f"d.{suffix}", content)).inputs
    assert (item.triples, item.references) == ((FACT,), ("Oslo is in Norway.",))


@pytest.mark.parametrize(("suffix", "content"), examples("Outputs"))
def test_outputs(write, suffix, content):
    assert read_outputs(write(f"o.{suffix}", content), INPUTS) == ["Oslo lies in Norway."]


def test_fields_and_scores(write):
    fields, scores = (write(f"f.{suffix}", content) for suffix, content in examples("Fields and scores"))
    assert read_fields(fields, INPUTS) == {"": ["type1"]}
    assert read_scores(scores, INPUTS) == {"bleurt": {"T5_base": [0.61]}, "comet": {"T5_base": [0.83]}}


def test_notations():
    written = [text for text in re.findall(r"`(.*?)`", SECTIONS["Facts"]) if "Oslo" in text]
    assert {parse_facts(text.replace(r"\|", "|"))[0] for text in written} == {FACT}


def test_usual_names():
    rows = re.findall(r"^\| `(\w+)` \| ([^;|]*)", SECTIONS["Tables"], re.M)
    assert len(rows) == 5
    for role, names in rows:
        usual = dict.fromkeys(map(name_key, USUAL_NAMES[role].split()))
        assert list(map(name_key, names.split(","))) == list(usual)
