"""From an empty store to a repaired system, by dropping files."""

import random

from browsing import free_port, settle, visit
from playwright.sync_api import expect

from workbench import fetch
from workbench.intake import MATCHED
from workbench.quickstart import DEMO


def drop(page, label, *files):
    page.get_by_test_id("stFileUploader").filter(has_text=label).locator("input").set_input_files(files)


def press(page, name, outcome):
    settle(page)
    page.get_by_role("button", name=name).click()
    expect(page.get_by_text(outcome).first).to_be_visible()
    settle(page)


def test_import_repair_and_manage(page, serve, wb, tmp_path, monkeypatch):
    monkeypatch.setenv(fetch.MIRROR_VARIABLE, f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv(fetch.CACHE_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    lines = (DEMO / "outputs/rule-based.txt").read_text(encoding="utf-8").splitlines()
    runs = {
        "good": lines,
        "mixed": random.Random(0).sample(lines, len(lines)),
        "short": lines[:39] + lines[40:],
    }
    for name, texts in runs.items():
        (tmp_path / "runs" / name).mkdir(parents=True)
        (tmp_path / "runs" / name / "primary.en").write_text("\n".join(texts), encoding="utf-8")
    (tmp_path / "faulty.jsonl").write_text('{"triples": [["<b>a</b>", "b"]]}')
    (tmp_path / "half.txt").write_text("early\n" * 42 + "late\n" * 42)

    visit(page, serve().url("data"))
    drop(page, "Test set", tmp_path / "faulty.jsonl")
    expect(page.locator(".wb-error")).to_have_text(
        "faulty.jsonl, line 1: the triple ['<b>a</b>', 'b'] does not have three parts (subject, predicate and object)."
    )
    page.reload()
    drop(page, "Test set", DEMO / "inputs.jsonl")
    expect(page.get_by_text("84 inputs")).to_be_visible()
    assert wb.datasets == []
    press(page, "Import the dataset", "Imported inputs")

    page.get_by_text("Choose a whole folder").click()
    expect(page.locator("input[webkitdirectory]")).to_be_attached()
    drop(page, "Output files", tmp_path / "runs")
    expect(page.locator(".wb-error")).to_contain_text("runs/short/primary.en has 83 lines")
    expect(page.locator(".wb-doubt")).to_contain_text("shuffled")
    press(page, "Import 2 systems", "Imported good, mixed")

    expect(page.get_by_text("mixed seems misaligned")).to_be_visible()
    press(page, "Accept this order", "Stored mixed")
    dataset = wb["inputs"]
    assert dataset.outputs(systems="mixed")["text"].tolist() == lines
    assert dataset.list_systems()["note"].tolist() == ["", MATCHED]

    page.get_by_role("button", name="Rename system").click()
    page.get_by_label("New system name").fill("*best*")
    press(page, "Save the name", "Renamed good to *best*")
    assert dataset.systems == ["*best*", "mixed"]
    page.get_by_role("button", name="Remove system").click()
    press(page, "Yes, remove *best*", "Removed *best*")
    assert dataset.systems == ["mixed"]

    page.get_by_role("radio", name="Fields and scores").click()
    drop(page, "Fields to slice by", tmp_path / "half.txt")
    press(page, "Import the fields", "You can now slice by half")
    assert dataset.values("half") == {"early": 42, "late": 42}
    (tmp_path / "bleu.txt").write_text("0.5\n" * 84)
    drop(page, "Scores computed elsewhere", tmp_path / "bleu.txt")
    press(page, "Import the scores", "Added to the metrics: bleu-imported")
    expect(page.locator(".wb-doubt")).to_contain_text("its own metric 'bleu'")

    page.get_by_role("radio", name="Add a dataset").click()
    press(page, "Download and import", "Cannot reach 127.0.0.1")
    press(page, "Load the small demo", "Loaded the demo")
    assert wb.datasets == ["inputs", "demo"]
