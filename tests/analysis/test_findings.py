import numpy as np
import pytest
from simulations import false_alarms, planted_rank, statistics_of

from workbench import Workbench, WorkbenchError
from workbench.analysis.findings import Effects, Finding
from workbench.analysis.intervals import Resampling
from workbench.scorer import Metric


def test_each_finding_leads_to_its_inputs_and_scores(webnlg):
    table = webnlg.findings()
    assert table["system"].isna().any()
    for row in table.dropna(subset="system").head(6).itertuples():
        inside = set(webnlg.inputs(row.where)["input_id"])
        outside = {"input_id": list(set(webnlg.inputs()["input_id"]) - inside)}
        here, elsewhere = (
            webnlg.scores("chrf++", where=where, resamples=0).set_index("system")["score"]
            for where in (row.where, outside)
        )
        expected = elsewhere[row.system] + (here - elsewhere).drop(row.system).median()
        assert (row.n, row.score, row.expected) == pytest.approx((len(inside), here[row.system], expected))
        assert row.low < row.effect < row.high < 0
        assert f"{-row.effect:.1f} below expected" in row.finding


def test_overlapping_findings_merge(webnlg):
    table = webnlg.findings(limit=60)
    assert table["merged"].sum() > len(table)
    for _, own in table.groupby("system", dropna=False):
        sets = [set(webnlg.inputs(where)["input_id"]) for where in own["where"]]
        assert all(len(a & b) < 0.5 * max(len(a), len(b)) for i, a in enumerate(sets) for b in sets[:i])


def test_a_filter_stays_in_the_links(webnlg):
    for row in webnlg.findings(
        where={"size": [2, 3, 4], "predicate": ["birthPlace", "location"]}
    ).itertuples():
        assert len(webnlg.inputs(row.where)) == row.n


def test_shuffled_fields_give_nothing(webnlg):
    assert false_alarms(webnlg, [statistics_of(webnlg, "chrf++", webnlg.systems)], 40) <= 0.1


def test_rare_events_give_nothing_by_chance(webnlg):
    events = np.random.default_rng(0).random((len(webnlg), 4)) < 0.02
    rate = Metric("rate", "Rate", None, lambda sums: sums[..., 0] / sums[..., 1], False, rate=(0, 1))
    assert false_alarms(webnlg, [(rate, np.stack([events, np.ones_like(events)], axis=-1) * 1.0)], 60) <= 0.1


def test_planted_defects_rank_in_the_top_three(webnlg, tmp_path):
    webnlg.scores("chrf++", resamples=0)
    Workbench(webnlg._database.path).backup(tmp_path / "copy.duckdb")
    copy = Workbench(tmp_path / "copy.duckdb")["webnlg"]
    for system, where in [("bt5", {"predicate": "almaMater"}), ("RALI", {"size": 4})]:
        assert planted_rank(copy, system, where) in (1, 2, 3)


def test_the_demos_planted_fault_is_found(demo):
    first = demo.findings().iloc[0]
    assert first["system"] == "terse"
    assert min(first["where"]["size"]) >= 5


def test_little_data_gives_an_empty_table(demo):
    assert demo.findings(where={"size": 1}).empty
    assert demo.findings(where={"search": "no such words"}).empty
    with pytest.raises(WorkbenchError, match="no better or worse"):
        demo.findings("length")


def test_a_system_that_is_good_everywhere_is_no_finding():
    # The others fail only on the second half, so the first system gains less than they do on the first.
    events = np.zeros((400, 3))
    events[::25, 0], events[200::2, 1:] = 1, 1
    events[:200:20, 1:] = 1
    rate = Metric("rate", "Rate", None, lambda sums: sums[..., 0] / sums[..., 1], False, rate=(0, 1))
    effects = Effects(rate, np.stack([events, np.ones_like(events)], axis=-1), Resampling())
    assert effects.of(Finding(rate, 0, 0, [], np.arange(200), 0, 0)) is None
    assert effects.of(Finding(rate, 1, 0, [], np.arange(200, 400), 0, 0)).expected > 0


def test_findings_start_no_model_unasked(wb):
    dataset = wb.add_dataset("bare", [{"triples": [["Oslo", "country", "Norway"]]}], systems={"a": ["Oslo."]})
    with pytest.raises(WorkbenchError, match="Flag the outputs first"):
        dataset.findings()
