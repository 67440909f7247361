"""A store of every released format opens whole."""

import gzip
import json
from pathlib import Path

import pytest
from store_contents import contents

from workbench import Workbench
from workbench.store import schema

FORMATS = Path(__file__).with_name("formats")
COLUMNS = "SELECT table_name, column_name, data_type FROM duckdb_columns() WHERE NOT internal ORDER BY ALL"


@pytest.fixture(params=range(1, schema.current_format() + 1))
def number(request):
    return request.param


@pytest.fixture
def old(number, tmp_path):
    (path := tmp_path / "old.duckdb").write_bytes(
        gzip.decompress((FORMATS / f"{number}.duckdb.gz").read_bytes())
    )
    return Workbench(path)


def test_it_shows_what_it_showed(old, number):
    expected, found = json.loads((FORMATS / f"{number}.json").read_text(encoding="utf-8")), contents(old)
    assert {
        name: {column: found[name][column] for column in table} for name, table in expected.items()
    } == expected


def test_it_has_the_tables_of_a_new_store(old, wb):
    assert old.sql(COLUMNS).values.tolist() == wb.sql(COLUMNS).values.tolist()


def test_work_goes_on_in_it(old):
    towns = old["towns"]
    towns.tag("plain", "5", "clumsy", annotator="c")
    assert towns.tags()["stale"].tolist() == [False, False, True, False]
    assert set(old.verify_snapshot(old.snapshots()["id"][0])["status"]) == {"ok"}
