import io
import json
import zipfile

import duckdb
import pandas as pd
import pyarrow.parquet
import pytest
from awkward import add_awkward

from workbench import Workbench, WorkbenchError
from workbench.store import people

pytestmark = pytest.mark.filterwarnings("ignore::workbench.WorkbenchWarning")


def tables(store):
    """Every table's rows in their stored order, read without the workbench."""
    with duckdb.connect(store.path, read_only=True) as connection:
        names = [name for (name,) in connection.execute("SHOW TABLES").fetchall()]
        return {name: connection.execute(f'SELECT * FROM "{name}"').fetchall() for name in names}


def seen(dataset):
    """What a user sees of it, with nothing computed."""
    found = [dataset.outputs(), dataset.tags(), dataset.ratings(), dataset.stored_scores()]
    return [table.to_json(date_format="iso") for table in found]


@pytest.fixture
def study(rated, wb):
    """Something of everything."""
    first = rated.inputs()["input_id"][0]
    rated.tag("terse", first, "omission", fact=0, annotator="Åse")
    rated.tag("embellisher", first, "hallucination", span=(0, 3), annotator="b")
    rated.untag(rated.tags()["id"][1])
    campaign = rated.create_campaign("round 1", rated.sample(5), ["a", "b"])
    secret = campaign.links()["link"][0].rpartition("/")[2]
    people.append(
        wb._database,
        "screening",
        rated.name,
        [{"campaign": "round 1", "answers": "[]", "passed": True, "annotator": "a"}],
    )
    rated.add_scores(rated.outputs()[["system", "input_id"]].assign(bleurt=0.1))
    rated.set_templates({"country": "<subject> lies in <object>."})
    rated.snapshot(["bleu", "fluency"], resamples=100)
    return rated, secret


def test_every_table_travels_but_the_secrets(study, wb, cli, tmp_path):
    _, secret = study
    add_awkward(wb)
    file, elsewhere = tmp_path / "it's a study.zip", Workbench(tmp_path / "elsewhere.duckdb")
    cli("export-archive", file)
    assert (
        cli("import-archive", file, "--store", elsewhere.path).stderr
        == f"Imported {', '.join(wb.datasets)}.\n"
    )
    before, after = tables(wb), tables(elsewhere)
    assert all(rows for name, rows in before.items() if name != "estimator"), (
        "the study should fill every table"
    )
    assert (len(before.pop("annotator_token")), after.pop("annotator_token")) == (2, [])
    for unordered in ("result", "snapshot_part"):
        assert sorted(before.pop(unordered), key=repr) == sorted(after.pop(unordered), key=repr)
    assert before == after

    with zipfile.ZipFile(file) as zipped:
        for about in json.loads(zipped.read("manifest.json"))["tables"].values():
            table = pyarrow.parquet.read_table(io.BytesIO(zipped.read(about["file"])))
            assert (table.num_rows, table.column_names) == (about["rows"], list(about["columns"]))
            assert secret not in str(table.to_pydict())


def test_it_joins_a_store_that_has_other_work(study, wb, tmp_path):
    dataset, _ = study
    other = Workbench(tmp_path / "other.duckdb")
    own = add_awkward(other)
    own.scores(["length", "bleu"], resamples=0)
    before = seen(own)
    wb.export_archive(tmp_path / "study.zip")
    assert other.import_archive(tmp_path / "study.zip") == [dataset.name]
    assert (seen(own), seen(other[dataset.name])) == (before, seen(dataset))
    assert other[dataset.name].campaigns == ["round 1"]
    pd.testing.assert_frame_equal(other.snapshots(), wb.snapshots())
    assert other.verify_snapshot(other.snapshots()["id"][0]).attrs["verified"]

    stored = tables(other)
    with pytest.raises(WorkbenchError, match="already has a dataset"):
        other.import_archive(tmp_path / "study.zip")
    assert tables(other) == stored
    other.rename_dataset(dataset.name, "renamed")
    with pytest.raises(WorkbenchError, match="under the name 'renamed'"):
        other.import_archive(tmp_path / "study.zip")


def test_a_faulty_archive_changes_nothing(demo, wb, tmp_path):
    good, bad = tmp_path / "good.zip", tmp_path / "bad.zip"
    wb.export_archive(good)
    with pytest.raises(WorkbenchError, match="never overwrites"):
        wb.export_archive(good)
    with pytest.raises(WorkbenchError, match="Cannot write"):
        wb.export_archive(tmp_path / "absent" / "study.zip")
    with zipfile.ZipFile(good) as zipped:
        files = {name: zipped.read(name) for name in zipped.namelist()}

    def packed(changes, folder=""):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as zipped:
            for name, member in (files | changes).items():
                if member is not None:
                    zipped.writestr(folder + name, member)
        return content.getvalue()

    elsewhere = Workbench(tmp_path / "elsewhere.duckdb")
    empty = tables(elsewhere)
    newer = json.dumps(json.loads(files["manifest.json"]) | {"format": 99, "version": "9.9"})
    for content, cause in [
        (good.read_bytes()[:-100], "damaged"),
        (b"", "damaged"),
        (packed({"output.parquet": files["tag.parquet"]}), "checksum"),
        (packed({"tag.parquet": None}), "tag.parquet"),
        (packed({"manifest.json": b"[]"}), "not a workbench archive"),
        (packed({"manifest.json": newer}), "version 9.9"),
    ]:
        bad.write_bytes(content)
        with pytest.raises(WorkbenchError, match=cause):
            elsewhere.import_archive(bad)
    assert tables(elsewhere) == empty
    # As when a browser unpacks it, and its folder is packed again.
    bad.write_bytes(packed({}, "study/"))
    assert elsewhere.import_archive(bad) == [demo.name]
