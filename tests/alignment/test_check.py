import random
import re
from dataclasses import replace

import pytest

from workbench import WorkbenchError
from workbench.alignment import InputIndex, Misfit, check_alignment, match_to_facts
from workbench.readers import read_dataset, read_outputs
from workbench.records import Input

SETS = {
    "English": ("webnlg2020/en/test.xml", None, ["webnlg2020/en/outputs/*"]),
    "Russian": ("webnlg2020/ru/test.xml", None, ["webnlg202?/ru/outputs/*"]),
    "Irish": ("webnlg2020/en/test.xml", "webnlg2023/ga", ["webnlg2023/ga/outputs/*"]),
    "Breton": ("webnlg2020/en/test.xml", "webnlg2023/br", ["webnlg2023/br/outputs/*"]),
    "E2E": ("e2e/testset_w_refs.csv", None, ["e2e/outputs/*"]),
    "Rel2Text": ("rel2text/test.json", None, ["rel2text/outputs/*"]),
    "2017": ("webnlg2017/test.xml", None, ["awkward/webnlg2017-276-*"]),
}


@pytest.fixture(scope="module", params=SETS)
def study(request, public_data):
    """Indexes with and without references, and each system's texts."""
    source, references, patterns = SETS[request.param]
    inputs = read_dataset(public_data / source, references=references and public_data / references).inputs
    files = sorted(file for pattern in patterns for file in public_data.glob(pattern))
    indexes = InputIndex(inputs), InputIndex([replace(item, references=()) for item in inputs])
    return indexes, {file.name: read_outputs(file, inputs) for file in files}


def test_no_false_alarm(study):
    indexes, systems = study
    assert systems
    for index in indexes:
        assert [name for name, texts in systems.items() if check_alignment(index, texts)] == []


def test_faults_are_found_and_placed(study):
    indexes, systems = study
    texts = list(systems.values())[-1]
    faults = [
        (random.Random(0).sample(texts, len(texts)), 0, None),
        ([*texts[:300], *texts[301:], ""], 300, 1),
        ([*texts[:300], "", *texts[300:-1]], 300, -1),
        (texts[:100] + texts[150:400] + texts[100:150] + texts[400:], 100, 50),
    ]
    for index in indexes:
        for faulty, start, shift in faults:
            first = check_alignment(index, faulty)[0]
            assert (first.start, first.shift) == (pytest.approx(start, abs=15), shift)


@pytest.mark.parametrize("source", ["ratings-2017/medians.csv", "llm-spans/wikidata.jsonl"])
def test_no_false_alarm_on_long_tables(public_data, source):
    found = read_dataset(public_data / source)
    index = InputIndex(found.inputs)
    assert [name for name, texts in found.systems.items() if check_alignment(index, texts)] == []


def test_the_short_irish_file(public_data):
    inputs = read_dataset(
        public_data / "webnlg2020/en/test.xml", references=public_data / "webnlg2023/ga"
    ).inputs
    with pytest.raises(WorkbenchError, match="has 1764 lines, but the dataset has 1779") as refusal:
        read_outputs(public_data / "awkward/ga-1764-lines.txt", inputs)
    assert len(re.findall(r"after line \d+", str(refusal.value))) >= 10


def numbered(count):
    inputs = [Input(str(n), ((f"Ship {n}", "crew", f"{n + 10**6} {n + 10**7}"),)) for n in range(count)]
    return inputs, [f"Ship {n} has a crew of {n + 10**6} or {n + 10**7}." for n in range(count)]


def test_a_moved_block_in_a_long_file():
    inputs, texts = numbered(8000)
    texts[5000:5100] = texts[5050:5100] + texts[5000:5050]
    assert check_alignment(InputIndex(inputs), texts) == [Misfit(5000, 5050, 50), Misfit(5050, 5100, -50)]


@pytest.mark.parametrize("text", ["", None, "I cannot help with that.", "Ship 7 has a crew of 1000007."])
def test_a_bad_system_is_not_a_misaligned_one(text):
    assert check_alignment(InputIndex(numbered(200)[0]), [text] * 200) == []


def test_matching_never_reads_references():
    inputs, texts = numbered(20)
    misleading = [
        replace(item, references=(text,) * 3) for item, text in zip(inputs, texts[::-1], strict=True)
    ]
    assert match_to_facts(misleading, texts[::-1]) == list(range(20))[::-1]
    with pytest.raises(WorkbenchError, match="has none"):
        match_to_facts([replace(item, triples=()) for item in misleading], texts)


@pytest.mark.parametrize("seed", range(10))
def test_matching_keeps_the_order_around_missing_and_surplus_lines(seed):
    inputs, texts = numbered(60)
    kept = sorted(random.Random(seed).sample(range(60), 55))
    assert match_to_facts(inputs, [texts[line] for line in kept]) == kept
    positions = [kept.index(line) if line in kept else None for line in range(60)]
    assert match_to_facts([inputs[line] for line in kept], texts) == positions


def test_no_gaps_are_made_up_for_unrelated_texts(public_data):
    inputs = read_dataset(public_data / "webnlg2020/en/test.xml").inputs
    with pytest.raises(WorkbenchError, match=r"has 10 items, but the dataset has 1779 inputs\.$"):
        read_outputs(public_data / "awkward/gem-submission.json", inputs)
