import json

import pandas as pd
import pytest
from browsing import visit
from playwright.sync_api import expect

from workbench import WorkbenchError, WorkbenchWarning, register_metric
from workbench.readers.triplesets import read_text_dataset, read_triplesets

ROWS = [
    {
        "id": "a",
        "text": "Oslo, the capital of Norway, has 700,000 people.",
        "triples": [
            ["Oslo", "country", "Norway"],
            ["Oslo", "population", "700000"],
            ["Norway", "capital", "Oslo"],
        ],
    },
    {"id": "b", "text": "Ask & Embla is a studio.", "triples": [["Ask_&_Embla", "type", "Studio"]]},
    {"id": "c", "text": "Bergen is rainy.", "triples": [["Bergen", "weather", "Rain"]]},
]
SETS = [["Oslo | country | Norway", "Oslo | population | 7"], ["Ask_&_Embla | type | Studio"], []]
STORED = ["\n".join(lines) for lines in SETS]


def submission(entries):
    body = "".join(
        f"<entry{f' eid={eid!r}' if eid else ''}><generatedtripleset>"
        + "".join(f"<gtriple>{line}</gtriple>" for line in lines)
        + "</generatedtripleset></entry>"
        for eid, lines in entries
    )
    return f"<benchmark><entries>{body}</entries></benchmark>"


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture
def dataset(wb):
    found = wb.add_dataset("parsing", ROWS, task="text-to-rdf")
    found.add_system("good", SETS)
    found.add_system("odd", [["<script>x</script> | $y$ | *z*", "Oslo | country"], None, SETS[1]])
    return found


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("ids.xml", submission(list(zip("abc", SETS, strict=True))[::-1])),
        ("positions.xml", submission((None, lines) for lines in SETS)),
        ("some-ids.xml", submission(zip(["a", None, "c"], SETS, strict=True))),
        ("lists.jsonl", json_lines(SETS)),
        ("parts.jsonl", json_lines({"triples": [line.split(" | ") for line in lines]} for lines in SETS)),
        (
            "named.jsonl",
            json_lines({"id": i, "generatedtripleset": s} for i, s in zip("abc", SETS, strict=True)),
        ),
        ("nested.jsonl", json_lines({"generatedtripleset": {"gtriple": lines}} for lines in SETS)),
        ("beside-gold.jsonl", json_lines({**row, "output": s} for row, s in zip(ROWS, SETS, strict=True))),
        ("lines.txt", "".join(" && ".join(lines) + "\n" for lines in SETS)),
    ],
)
def test_every_format_gives_the_same_sets(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert read_triplesets(tmp_path / name, read_text_dataset(ROWS)) == STORED


def test_what_was_stored_can_be_imported_again(dataset):
    dataset.add_system("again", dataset.outputs(systems="odd")[["input_id", "text"]])
    assert list(dataset.outputs(systems="again")["text"]) == list(dataset.outputs(systems="odd")["text"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (submission([(None, SETS[0])]), "1 triple sets, but the dataset has 3"),
        (submission([("z", SETS[0])]), "no input with the id 'z'"),
        (submission([("a", SETS[0]), ("a", SETS[1])]), "already has a different output"),
        ("<benchmark><entries><entry><lex>A text.</lex></entry></entries></benchmark>", "generatedtripleset"),
    ],
)
def test_a_faulty_submission_names_the_cause(tmp_path, content, cause):
    (tmp_path / "system.xml").write_text(content)
    with pytest.raises(WorkbenchError, match=cause):
        read_triplesets(tmp_path / "system.xml", read_text_dataset(ROWS))


def test_each_text_of_an_entry_is_an_input():
    inputs = read_text_dataset([{"id": "a", "references": ["One.", "Two."], "triples": ROWS[2]["triples"]}])
    assert [(item.id, item.references) for item in inputs] == [("a/1", ("One.",)), ("a/2", ("Two.",))]
    with pytest.raises(WorkbenchError, match="has no text"):
        read_text_dataset([{"id": "a", "triples": ROWS[2]["triples"]}])


def test_matches_and_the_report_of_malformed_triples(dataset, cli):
    table = dataset.triple_matches({"input_id": "a"})
    assert list(table["status"]) == [
        *("matched", "partly matched", "missed"),
        *("missed", "missed", "missed", "spurious", "malformed"),
    ]
    assert table["f1_exact"][1] == pytest.approx(2 / 3)
    with pytest.warns(WorkbenchWarning, match="odd has 1 malformed triple, counted as wrong"):
        dataset.scores(systems="odd", where={"input_id": "a"})
    listed = json.loads(cli("triples", "parsing", "--status", "malformed", "--format", "json").stdout)
    assert [(row["system"], row["candidate"]) for row in listed] == [("odd", "Oslo | country")]


def test_each_task_refuses_the_others_metrics(dataset, demo):
    for ask in (dataset.flags, lambda: dataset.scores("bleu"), lambda: dataset.scores("omission-rate")):
        with pytest.raises(WorkbenchError, match="does not apply"):
            ask()
    for ask in (demo.triple_matches, lambda: demo.scores("f1-exact")):
        with pytest.raises(WorkbenchError, match="does not apply"):
            ask()
    assert not dataset.applies("bleu") and not demo.applies("f1-exact")
    assert all(map(dataset.applies, dataset.metrics))
    assert dataset.built_in_systems == []
    with pytest.raises(WorkbenchError, match="no system 'reference-1'"):
        dataset.scores(systems="reference-1")
    with pytest.raises(WorkbenchError, match="built-in"):
        register_metric("f1-exact", len)


def test_scores_reach_sql(dataset, wb):
    expected = dataset.output_scores("f1-strict", systems="good")["score"]
    found = wb.sql("select score from output_scores where metric = 'f1-strict' and system = 'good'")["score"]
    pd.testing.assert_series_equal(found, expected)


def test_the_pages(dataset, serve, page):
    server = serve()
    visit(page, server.url("compare"))
    good, odd = page.locator(".wb-output").all()
    expect(good.locator(".wb-match .wb-chip")).to_have_text(["✓ matched", "≈ partly matched", "✕ missed"])
    expect(good.locator(".wb-differs")).to_have_text(["7"])
    expect(odd.locator('[data-status="spurious"]')).to_contain_text("<script>x</script> | $y$ | *z*")
    expect(odd.locator('[data-status="malformed"]')).to_contain_text("Oslo | country")
    for name in (
        "",
        "head_to_head",
        "slices",
        "flags",
        "tag",
        "estimator",
        "snapshots",
    ):
        visit(page, server.url(name))
        assert page.locator(".wb-error").all_inner_texts() == [], name
