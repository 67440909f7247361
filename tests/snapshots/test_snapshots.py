import hashlib
import json
import re
from itertools import zip_longest
from pathlib import Path

import duckdb
import pandas as pd
import pytest
import sacrebleu
from awkward import CATEGORY, NAME, OTHER, add_awkward
from rdflib import PROV, QB, RDF, Graph
from rdflib.compare import isomorphic

from workbench import Workbench, WorkbenchError, register_metric
from workbench.quickstart import load_demo
from workbench.snapshots.snapshot import identifier_of

pytestmark = pytest.mark.filterwarnings("ignore::workbench.WorkbenchWarning")
QUICK = {"metrics": ["bleu", "length"], "resamples": 100}


def statuses(checks):
    return dict(zip(checks["of"], checks["status"], strict=True))


def test_it_holds_what_the_dataset_gave(demo):
    where = {"size": [2, 3]}
    frozen = demo.snapshot(by="size", where=where, **QUICK)
    systems = sorted(demo.systems)
    pd.testing.assert_frame_equal(
        frozen.leaderboard(), demo.leaderboard(where=where, systems=systems, **QUICK)
    )
    pd.testing.assert_frame_equal(
        frozen.scores(), demo.scores(by="size", where=where, systems=systems, **QUICK)
    )
    streams = list(zip_longest(*demo.inputs(where)["references"]))
    expected = sacrebleu.corpus_bleu(demo.outputs(where, "terse")["text"].tolist(), streams).score
    assert frozen.leaderboard().query("system == 'terse' and metric == 'bleu'")[
        "score"
    ].item() == pytest.approx(expected)


def test_the_identifier_depends_on_the_content_alone(demo, wb, tmp_path):
    frozen = demo.snapshot(**QUICK)
    written = json.dumps(frozen.content, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    assert frozen.id == hashlib.sha256(written.encode()).hexdigest()[:24]
    elsewhere = load_demo(Workbench(tmp_path / "other.duckdb"))
    assert elsewhere.snapshot(systems=demo.systems[::-1], **QUICK).id == frozen.id
    assert demo.snapshot(**QUICK) == frozen
    assert len(wb.snapshots()) == 1

    changes = [{"seed": 1}, {"licence": "CC0"}, {"lowercase": True}, {"where": {"size": 2}}, {"by": "size"}]
    others = [demo.snapshot(**QUICK, **change).id for change in changes]
    texts = demo.outputs(systems="terse")["text"].tolist()
    demo.add_system("terse", [texts[0].replace(" ", "  "), *texts[1:]], replace=True)
    assert len({frozen.id, *others, demo.snapshot(**QUICK).id}) == 7


def test_it_outlives_its_systems_and_its_dataset(rated, wb):
    systems = ["terse", "rule-based", "reference-1", "template-baseline"]
    frozen = rated.snapshot(["chrf++", "fluency"], "size", {"search": "was"}, systems, resamples=100)
    board = frozen.leaderboard()
    assert wb.changes_since(frozen.id) == []
    rated.remove_ratings()
    assert wb.changes_since(frozen.id) == ["What fluency rests on has changed."]
    rated.add_system("terse", rated.outputs(systems="embellisher")["text"].tolist(), replace=True)
    rated.remove_system("rule-based")
    assert wb.changes_since(frozen.id) == [
        "rule-based has been removed or renamed.",
        "terse has been replaced.",
    ]
    wb.remove_dataset(rated.name)
    pd.testing.assert_frame_equal(wb.snapshot(frozen.id[:6]).leaderboard(), board)
    assert wb.verify_snapshot(frozen.iri).attrs["verified"]


def test_verifying_trusts_no_stored_score(demo, wb):
    demo.scores(**QUICK)
    with duckdb.connect(wb.path) as connection:
        connection.execute("UPDATE result SET statistics = [x + 1 FOR x IN statistics]")
    demo.rename_system("terse", "brief")
    checks = wb.verify_snapshot(demo.snapshot(**QUICK))
    assert (statuses(checks)["bleu"], checks.attrs["verified"]) == ("differs", False)


def test_an_export_is_verified_against_the_readers_own_data(rated, tmp_path, cli):
    file = tmp_path / "frozen.json"
    rated.snapshot(["bleu", "fluency"], resamples=100).export(file)
    assert rated.outputs()["text"][0] not in file.read_text()
    reader = Workbench(tmp_path / "reader.duckdb")
    assert statuses(reader.verify_snapshot(file))["bleu"] == "not checked"
    own = load_demo(reader)
    assert [statuses(reader.verify_snapshot(file))[name] for name in ("bleu", "fluency")] == [
        "ok",
        "not checked",
    ]
    own.add_ratings(rated.ratings()[["system", "input_id", "annotator", "criterion", "value"]])
    assert reader.verify_snapshot(file).attrs["verified"]

    record = json.loads(file.read_text())
    table = record["content"]["leaderboard"]
    table["rows"][0][table["columns"].index("score")] += 0.01
    file.write_text(json.dumps(record))
    assert "changed after" in cli("verify-snapshot", file, succeeds=False).stdout
    file.write_text(json.dumps(record | {"id": identifier_of(record["content"])}))
    assert "score was" in cli("verify-snapshot", file, succeeds=False).stdout


def test_a_changed_function_is_not_verified(demo, wb, monkeypatch):
    monkeypatch.setattr("workbench.metrics._registered", {})
    register_metric("letters", lambda output, references, triples: len(output))
    frozen = demo.snapshot("letters", resamples=0)
    assert wb.verify_snapshot(frozen).attrs["verified"]
    register_metric("letters", lambda output, references, triples: len(output) + 1)
    assert statuses(wb.verify_snapshot(frozen))["letters"] == "differs"
    monkeypatch.setattr("workbench.metrics._registered", {})
    assert statuses(wb.verify_snapshot(frozen))["letters"] == "not checked"


def test_text_to_rdf(wb):
    rows = [{"text": f"Oslo ranks {n}.", "triples": [["Oslo", "rank", str(n)]]} for n in range(12)]
    dataset = wb.add_dataset("parsing", rows, task="text-to-rdf")
    dataset.add_system("parser", [[f"Oslo | rank | {n % 6}"] for n in range(12)])
    frozen = dataset.snapshot(["f1-triple", "f1-exact"])
    assert frozen.leaderboard()["score"][0] == 0.5
    assert wb.verify_snapshot(frozen).attrs["verified"]


def test_the_documented_query_returns_the_leaderboard(wb, tmp_path):
    dataset = add_awkward(wb)
    frozen = dataset.snapshot(by="category", title='A "b" \\ <c>', licence="https://example.org/cc0", **QUICK)
    manual = (Path(__file__).parents[2] / "docs" / "snapshots.md").read_text(encoding="utf-8")
    query = re.search(r'LEADERBOARD = """(.*?)"""', manual, re.DOTALL)[1]
    columns = ["metric", "rank", "system", "score", "low", "high", "n"]
    expected = dataset.leaderboard(**QUICK)[columns].sort_values(columns[:3]).to_numpy().tolist()
    graphs = []
    for name in ("frozen.ttl", "frozen.jsonld"):
        frozen.export(tmp_path / name)
        graphs.append(Graph().parse(tmp_path / name))
        rows = [
            [term.toPython() if term is not None else pd.NA for term in row]
            for row in graphs[-1].query(query)
        ]
        assert [row[2] for row in rows] == [row[2] for row in expected]
        for row, wanted in zip(rows, expected, strict=True):
            assert row[:3] == wanted[:3]
            assert list(map(float, row[3:])) == pytest.approx(wanted[3:], abs=1e-9)
    assert isomorphic(*graphs)

    # The Data Cube's constraints: one data set each, a value for every dimension, and no two in one place.
    graph, places = graphs[0], set()
    observations = list(graph.subjects(RDF.type, QB.Observation))
    for observation in observations:
        (cube,) = graph.objects(observation, QB.dataSet)
        dimensions = sorted(graph.objects(cube, QB.structure / QB.component / QB.dimension))
        place = tuple(graph.value(observation, dimension) for dimension in dimensions)
        assert None not in place
        places.add(place)
    assert len(places) == len(observations) == 4 + 8
    assert {NAME, OTHER, CATEGORY, frozen.title} <= set(map(str, graph.objects()))
    used = {str(value) for entity in graph.objects(None, PROV.used) for value in graph.objects(entity)}
    assert {each["sha256"] for each in [frozen.content["dataset"], *frozen.content["systems"]]} <= used


def test_refusals(demo, wb, tmp_path):
    frozen = demo.snapshot(**QUICK)
    (tmp_path / "other.json").write_text("[1]")
    for call, cause in [
        (lambda: demo.snapshot("chrf++", compute=False), "not computed"),
        (lambda: demo.snapshot(where={"search": "zzzz"}), "nothing to freeze"),
        (lambda: demo.snapshot(title="a\nb"), "one line"),
        (lambda: wb.snapshot("zz"), frozen.id),
        (lambda: wb.snapshot(""), "no snapshot"),
        (lambda: frozen.export(tmp_path / "frozen.xml"), ".jsonld"),
        (lambda: wb.verify_snapshot(tmp_path / "other.json"), "not a snapshot"),
    ]:
        with pytest.raises(WorkbenchError, match=cause):
            call()
    assert wb.snapshots()["id"].tolist() == [frozen.id]


def test_the_commands(demo, wb, cli, tmp_path):
    common = ["snapshot", demo.name, "--metrics", "bleu", "--resamples", 100]
    kept = cli(*common, "--by", "size", "--licence", "CC0").stdout.strip()
    removed = cli(*common, "--system", "terse").stdout.strip()
    cli("remove-snapshot", removed, "--yes")
    assert [row["id"] for row in json.loads(cli("snapshots", "--format", "json").stdout)] == [kept]
    assert "size" in cli("snapshots", kept[:5], "--slices").stdout
    # The two shared their copies of the inputs and of one system.
    assert "Verified" in cli("verify-snapshot", kept).stderr
    cli("export-snapshot", kept, tmp_path / "frozen.ttl")
    assert '"CC0"' in (tmp_path / "frozen.ttl").read_text()
    wb.remove_snapshot(kept)
    assert wb.sql("SELECT * FROM snapshot_part").empty
