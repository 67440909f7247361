import random

import pytest

from workbench import AlignmentWarning, WorkbenchError, WorkbenchWarning
from workbench.intake import MATCHED
from workbench.quickstart import DEMO


@pytest.fixture
def right(demo, texts_of):
    return texts_of(demo, "rule-based")


@pytest.fixture
def shuffled_ids(demo, right):
    ids = random.Random(0).sample(list(right), len(right))
    with pytest.warns(AlignmentWarning, match="mixed seem misaligned.*shuffled"):
        demo.add_system("mixed", [right[each] for each in ids])
    return ids


def note(dataset, system):
    return dataset.list_systems().set_index("system")["note"][system]


def test_the_mark_is_in_every_table(demo, shuffled_ids, cli):
    demo.rename_system("mixed", "m")
    for table in (demo.scores("bleu"), demo.outputs(), demo.compare("m", "terse", "bleu")):
        assert table["note"].str.contains("misaligned").any()
    assert "shuffled" in demo.check_alignment("m")
    assert demo.check_alignment("terse") is None
    cli("repair", "demo", "m", "--keep-order")
    assert "note" not in demo.scores("bleu")


def test_nothing_changes_until_a_repair_is_accepted(demo, right, shuffled_ids, cli, texts_of):
    assert "before:" in cli("repair", "demo", "mixed", succeeds=False).stderr
    proposal = demo.repair("mixed")
    assert proposal.ids == shuffled_ids
    assert proposal.preview["after"].tolist() == [right[each] for each in proposal.preview["input_id"]]
    assert "misaligned" in note(demo, "mixed")
    proposal.accept()
    assert (texts_of(demo, "mixed"), note(demo, "mixed")) == (right, MATCHED)
    demo.confirm_order("mixed")
    demo.repair("mixed").accept()
    assert note(demo, "mixed") == MATCHED
    with pytest.raises(WorkbenchError, match="no longer in the order of its file"):
        demo.repair("mixed", ids=shuffled_ids)


def test_repair_by_ids(demo, right, shuffled_ids, cli, tmp_path, texts_of):
    with pytest.raises(WorkbenchError, match="83 ids for 84 outputs"):
        demo.repair("mixed", ids=shuffled_ids[1:])
    (tmp_path / "ids.txt").write_text("\n".join(shuffled_ids))
    cli("repair", "demo", "mixed", "--ids", tmp_path / "ids.txt", "--yes")
    assert (texts_of(demo, "mixed"), note(demo, "mixed")) == (right, "")
    demo.add_system("two", [right["9"], ""], ids=["9", "2"])
    assert texts_of(demo, "two") == {"2": "", "9": right["9"]}


def test_a_stale_repair_is_refused(demo, right, shuffled_ids, texts_of):
    proposal = demo.repair("mixed")
    demo.add_system("mixed", {"1": "New."}, replace=True)
    with pytest.raises(WorkbenchError, match="changed meanwhile"):
        proposal.accept()
    assert texts_of(demo, "mixed") == {"1": "New."}


def test_a_short_file_is_refused_and_can_be_matched(demo, right, texts_of):
    del right["40"]
    with pytest.raises(WorkbenchError, match=r"missing after line 39 \(input 40\)"):
        demo.add_system("short", list(right.values()))
    demo.repair("short", list(right.values())).accept()
    assert texts_of(demo, "short") == right


def test_the_published_pipeline(wb, public_data):
    folder = public_data / "webnlg2017"
    dataset = wb.add_dataset("w", folder / "test.xml")
    file, ids = folder / "pipeline/3_stage.out", folder / "pipeline/line-ids.txt"
    with pytest.warns(AlignmentWarning):
        dataset.add_systems({"as-is": file, "matched": file})
    proposal = dataset.repair("matched")
    proposal.accept()
    dataset.add_system("by-ids", file, ids=ids)
    as_is, matched, by_ids = dataset.scores("bleu", lowercase=True, resamples=0)["score"]
    assert as_is < 3
    assert by_ids == pytest.approx(42.92, abs=0.02)
    assert abs(matched - 42.92) < 1
    assert sum(a == b for a, b in zip(proposal.ids, ids.read_text().split(), strict=True)) > 1750


@pytest.mark.filterwarnings("error::workbench.WorkbenchWarning")
def test_reference_files_are_checked_too(wb, right, cli):
    texts = list(right.values())
    wb.add_dataset("fine", DEMO / "inputs.jsonl", [[text, text] for text in texts])
    with pytest.warns(WorkbenchWarning, match="Reference 2 does not seem to fit the facts: lines 4[01]–84"):
        wb.add_dataset(
            "slipped", DEMO / "inputs.jsonl", list(zip(texts, [*texts[:40], *texts[41:], ""], strict=True))
        )
    assert (
        "0 references"
        in cli("add-dataset", "welsh", DEMO / "inputs.jsonl", "--no-references", "--lang", "cy").stderr
    )
