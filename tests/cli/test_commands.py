import io
import json

import pandas as pd
import pytest
from click.testing import CliRunner

from workbench.cli import main


def test_json_is_the_dataframes_records(demo, cli):
    printed = cli("scores", "demo", "--by", "size", "--metrics", "bleu,ter", "--format", "json").stdout
    expected = demo.scores(["bleu", "ter"], by="size").to_dict("records")
    assert json.loads(printed) == [pytest.approx(row) for row in expected]


def test_results_go_to_standard_output_and_doubts_to_standard_error(demo, cli):
    demo.add_system("half", demo.outputs(systems=["terse"]).iloc[::2][["input_id", "text"]])
    result = cli("compare", "demo", "half", "embellisher", "--format", "csv")
    assert set(pd.read_csv(io.StringIO(result.stdout))["n"]) == {42}
    assert result.stderr.count("Warning: The systems cover different inputs") == 1


def test_tables_for_reading(demo, cli, tmp_path):
    assert "46.44 a" in cli("leaderboard", "demo").stdout
    assert "terse does badly" in cli("findings", "demo").stdout
    assert "420" in cli("sql", "SELECT count(*) FROM outputs").stdout
    cli("scores", "demo", "-o", tmp_path / "scores.tex")
    assert r"\toprule" in (tmp_path / "scores.tex").read_text()


def test_mistakes_are_one_line(demo, cli, tmp_path):
    assert (
        cli("scores", "dmeo", succeeds=False).stderr
        == "Error: There is no dataset 'dmeo'. Choose from: demo.\n"
    )
    assert "FIELD=VALUE" in cli("scores", "demo", "--where", "size", succeeds=False).stderr
    result = CliRunner().invoke(
        main, ["scores", "demo"], env={"WORKBENCH_STORE": str(tmp_path / "typo.duckdb")}
    )
    assert "There is no store at" in result.stderr
    assert not (tmp_path / "typo.duckdb").exists()
