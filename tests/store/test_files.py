"""Files that are not what they should be, formats, and backups."""

import sqlite3

import duckdb
import pytest

from workbench import Workbench, WorkbenchError
from workbench.store import schema


def refused(path, message):
    before = path.read_bytes()
    with pytest.raises(WorkbenchError, match=message):
        Workbench(path)
    assert path.read_bytes() == before


def test_other_files_are_refused_and_left_alone(tmp_path):
    (text := tmp_path / "notes.duckdb").write_text("id,text\n" * 2000)
    refused(text, "not a workbench store")
    with sqlite3.connect(other := tmp_path / "other.sqlite") as connection:
        connection.execute("CREATE TABLE meta (a)")
    refused(other, "not a workbench store")
    for name, sql in {
        "a": "CREATE TABLE t (x INT)",
        "b": "CREATE TABLE meta AS SELECT 'someone else'",
    }.items():
        with duckdb.connect(foreign := tmp_path / f"{name}.duckdb") as connection:
            connection.execute(sql)
        refused(foreign, "a DuckDB file, but not a workbench store")


def test_a_newer_format_is_refused(wb):
    with duckdb.connect(wb.path) as connection:
        connection.execute("UPDATE meta SET format = format + 1")
    refused(wb.path, "newer workbench")


@pytest.mark.parametrize("share", [0.0005, 0.01, 0.5, 0.8])
def test_a_truncated_store_is_named_and_left_alone(demo, wb, tmp_path, share):
    demo.scores("bleu", resamples=0)
    content = wb.path.read_bytes()
    (cut := tmp_path / "cut.duckdb").write_bytes(content := content[: int(len(content) * share)])
    with pytest.raises(WorkbenchError, match=r"truncated|damaged|not a workbench store"):
        Workbench(cut)["demo"].scores("chrf++")
    assert cut.read_bytes() == content


def test_a_folder_or_a_missing_folder(tmp_path):
    with pytest.raises(WorkbenchError, match="is a folder"):
        Workbench(tmp_path)
    with pytest.raises(WorkbenchError, match="there is no folder"):
        Workbench(tmp_path / "absent" / "study.duckdb")


def test_any_name_will_do(tmp_path):
    path = tmp_path / "it's a [study] é*.db"
    Workbench(path).add_dataset("d", [{"id": "1", "triples": [["a", "b", "c"]]}])
    assert Workbench(path).sql("SELECT predicate FROM facts")["predicate"].tolist() == ["b"]


def test_a_migration_keeps_everything_and_takes_a_backup_first(demo, wb, monkeypatch):
    demo.tag("terse", "2", "omission", fact=2, annotator="a")
    before, old = wb.path.read_bytes(), schema.current_format()
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "CREATE TABLE later AS SELECT 7 AS x"])
    migrated = Workbench(wb.path)
    assert migrated.sql("SELECT x, format FROM later, meta").values.tolist() == [[7, old + 1]]
    assert migrated["demo"].tags()["fact"].tolist() == [2]
    assert wb.path.with_name(f"study.duckdb.format-{old}.backup").read_bytes() == before


def test_a_failed_migration_changes_nothing(demo, wb, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "DELETE FROM output; SELECT error('no')"])
        with pytest.raises(WorkbenchError, match="could not be upgraded"):
            Workbench(wb.path)
    assert len(Workbench(wb.path)["demo"].outputs()) == 420


def test_a_backup_is_a_whole_store_and_overwrites_nothing(demo, wb, tmp_path):
    demo.tag("terse", "2", "omission", annotator="a")
    wb.backup(copy := tmp_path / "copy.duckdb")
    assert Workbench(copy)["demo"].tags().equals(demo.tags())
    with pytest.raises(WorkbenchError, match="already exists"):
        wb.backup(copy)


def test_a_store_that_is_put_back_from_a_backup_is_read_afresh(demo, wb, tmp_path):
    wb.backup(copy := tmp_path / "copy.duckdb")
    demo.add_system("later", ["x"] * 84)
    assert "later" in demo.systems
    copy.replace(wb.path)
    assert "later" not in demo.systems


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM output",
        "WITH x AS (DELETE FROM output RETURNING *) SELECT * FROM x",
        "SELECT 1; DROP TABLE output",
        "COPY output TO '{folder}/out.csv'",
        "ATTACH '{folder}/out.duckdb'",
        "SELEC 1",
    ],
)
def test_sql_only_reads(demo, wb, tmp_path, query):
    with pytest.raises(WorkbenchError, match="read-only"):
        wb.sql(query.format(folder=tmp_path))
    assert len(demo.outputs()) == 420
    assert not list(tmp_path.glob("out.*"))


def test_sql_views_agree_with_the_api(demo, wb):
    demo.tag("terse", "2", "omission", annotator="a")
    scores = demo.output_scores("chrf++").merge(demo.inputs(), on="input_id")
    found = wb.sql(
        """SELECT category, avg(score) AS score FROM output_scores JOIN inputs USING (dataset, input_id)
        WHERE metric = 'chrf++' GROUP BY ALL ORDER BY category"""
    )
    assert found["score"].tolist() == pytest.approx(scores.groupby("category")["score"].mean().tolist())
    counts = {"outputs": 420, "facts": 336, "systems": 5, "datasets": 1, "tags": 1, "flags": 0, "ratings": 0}
    assert {view: len(wb.sql(f"FROM {view}")) for view in counts} == counts
