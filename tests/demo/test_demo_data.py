import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DEMO = ROOT / "data" / "demo"
SYSTEMS = ["embellisher", "flan-t5-base", "rule-based", "smollm2-360m", "terse"]
CATEGORIES = ["Book", "Building", "City", "Landform", "Scientist", "Spacecraft"]


def lines(path):
    return path.read_text(encoding="utf-8").splitlines()


@pytest.fixture(scope="module")
def inputs():
    return [json.loads(line) for line in lines(DEMO / "inputs.jsonl")]


def test_ids_are_line_numbers(inputs):
    assert [item["id"] for item in inputs] == [str(number) for number in range(1, 85)]


def test_every_category_has_two_inputs_of_every_size(inputs):
    cells = Counter((item["category"], len(item["triples"])) for item in inputs)
    assert cells == {(category, size): 2 for category in CATEGORIES for size in range(1, 8)}


def test_inputs_hold_distinct_facts_and_references_and_nothing_precomputed(inputs):
    for item in inputs:
        assert set(item) == {"id", "triples", "references", "category"}
        assert all(len(triple) == 3 and all(triple) for triple in item["triples"])
        assert len({tuple(triple) for triple in item["triples"]}) == len(item["triples"])
        assert len(set(item["references"])) == len(item["references"]) in (2, 3)


def test_the_outputs_folder_holds_just_the_systems():
    assert sorted(path.name for path in (DEMO / "outputs").iterdir()) == [f"{name}.txt" for name in SYSTEMS]


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_system_has_a_line_an_input_and_does_not_copy_the_references(inputs, system):
    texts = lines(DEMO / "outputs" / f"{system}.txt")
    assert len(texts) == len(inputs)
    copies = sum(text in item["references"] for text, item in zip(texts, inputs, strict=True))
    # A single fact has few natural wordings, so some coincide.
    assert copies <= 12


def test_the_script_remakes_the_rule_based_outputs(tmp_path):
    script = ROOT / "scripts" / "make_demo_outputs.py"
    subprocess.run([sys.executable, script, "rule-based", "--out", tmp_path], check=True)
    assert lines(tmp_path / "rule-based.txt") == lines(DEMO / "outputs" / "rule-based.txt")
