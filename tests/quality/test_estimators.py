import json
import pickle

import numpy as np
import pandas as pd
import pytest
import safetensors.numpy
from scipy import stats

from workbench import CoverageWarning, Workbench, WorkbenchError, WorkbenchWarning
from workbench.quality.embedding import MODEL
from workbench.records import Case

QUICK = {"pretrained": False, "folds": 2}
METRIC = "estimated:quality"


def measures(estimator, model="estimator"):
    return estimator.quality().query("model == @model").set_index("measure")["value"]


def beside(dataset, metric, table):
    return dataset.output_scores(metric).merge(table, on=["system", "input_id"])


def preferences(truth):
    pairs = truth.merge(truth, on="input_id", suffixes=("_a", "_b")).query("system_a < system_b")
    winners = pairs["system_a"].where(pairs["truth_a"] > pairs["truth_b"], pairs["system_b"])
    return pairs[["input_id", "system_a", "system_b"]].assign(winner=winners, annotator=pairs.index % 2)


def test_the_reported_quality_is_that_of_the_metric(study, require_models):
    require_models(MODEL)
    dataset, _ = study
    estimator = dataset.train_estimator(folds=2, synthetic=False)
    assert dataset.progress(METRIC) == (120, 120)
    table = beside(dataset, METRIC, dataset.ratings()[["system", "input_id", "value"]])
    errors = table["score"] - table["value"]
    assert measures(estimator).to_dict() == pytest.approx(
        {
            "Pearson": stats.pearsonr(table["score"], table["value"])[0],
            "Spearman": stats.spearmanr(table["score"], table["value"])[0],
            "MAE": errors.abs().mean(),
            "RMSE": (errors**2).mean() ** 0.5,
        }
    )
    assert measures(estimator)["Pearson"] > 0.9 > measures(estimator, "length only")["Pearson"]
    assert measures(estimator, "constant")["RMSE"] == pytest.approx(table["value"].std(), rel=0.05)
    # What cross-validation stored is what the saved estimator computes, whatever the system is called.
    for item in dataset.inputs().head(4).itertuples():
        own = beside(dataset, METRIC, dataset.outputs({"input_id": item.input_id}))
        assert estimator.score(item.triples, own["text"]) == pytest.approx(own["score"].tolist(), abs=2e-3)
        assert estimator.score(item.triples, " ")[0] <= min(own["score"])


def test_it_acts_as_a_metric_on_new_data(study, make_study):
    study[0].train_estimator(**QUICK)
    dataset, truth = make_study("new", seed=7)
    with pytest.warns(WorkbenchWarning, match="learnt from other data"):
        table = beside(dataset, METRIC, truth)
        assert table["score"].corr(table["truth"]) > 0.9
        means = table.groupby("system")["score"].mean()
        assert dataset.leaderboard(METRIC).set_index("system")["score"].to_dict() == pytest.approx(
            means.to_dict()
        )
        assert dataset.examples(systems="b", sort="worst", metric=METRIC)["value"].is_monotonic_increasing

        low = dataset.outputs_below(METRIC, 3.5, {"half": 1})
        expected = table[(table["score"] < 3.5) & (table["input_id"].str[1:].astype(int) % 2 == 1)]
        assert low["score"].tolist() == sorted(expected["score"])
        assert len(low) > 10
        assert not low["text"].str.contains(" in ").any()

        best = dataset.best_outputs(METRIC)
        assert (
            best.merge(truth)["truth"].tolist()
            == truth.groupby("input_id", sort=False)["truth"].max().tolist()
        )
        dataset.add_system("best", best[["input_id", "text"]])
        assert dataset.leaderboard(METRIC)["system"][0] == "best"


def test_the_best_output_follows_the_metrics_direction(demo):
    scores = demo.output_scores("ter")
    assert (
        demo.best_outputs("ter")["score"].tolist()
        == scores.groupby("input_id", sort=False)["score"].min().tolist()
    )
    demo.output_scores("bleu", systems="terse")
    with pytest.warns(CoverageWarning):
        assert demo.best_outputs("bleu", compute=False).empty
    with pytest.raises(WorkbenchError, match="Neither more nor less"):
        demo.best_outputs("length")


def test_preferences_alone_and_with_another_datasets_ratings(study, make_study):
    dataset, truth = make_study("compared", seed=3)
    dataset.add_ratings(preferences(truth))
    alone = dataset.train_estimator(**QUICK)
    assert measures(alone)["pairwise accuracy"] > 0.95
    assert measures(alone, "constant").to_dict() == {"pairwise accuracy": 0.5}
    both = study[0].train_estimator("quality", also={"compared": "preference"}, **QUICK)
    assert (both.about["ratings"], both.about["preferences"], both.about["inputs"]) == (120, 120, 80)
    assert measures(both)[["Pearson", "pairwise accuracy"]].min() > 0.9


def test_judgements_of_replaced_outputs_keep_their_texts(study):
    dataset, _ = study
    before = dataset.train_estimator(**QUICK)
    dataset.add_system("b", dataset.outputs(systems="c")["text"].tolist(), replace=True)
    assert dataset.train_estimator(replace=True, **QUICK).id == before.id
    assert dataset.train_estimator(where={"half": 0}, name="half", **QUICK).about["ratings"] == 60


def test_it_travels_in_files_snapshots_and_archives(study, wb, make_study, cli, tmp_path):
    dataset, _ = study
    trained = cli("train-estimator", "study", "--no-pretrained", "--folds", 2, "--format", "json")
    assert json.loads(trained.stdout)[0]["value"] == measures(wb.estimator("quality"))["Pearson"]
    assert METRIC in cli("estimators").stdout
    assert len(json.loads(cli("best", "study", METRIC, "--format", "json").stdout)) == 40
    assert len(json.loads(cli("below", "study", METRIC, "--threshold", 9, "--format", "json").stdout)) == 120
    cli("save-estimator", "quality", file := tmp_path / "saved.safetensors")
    assert b"Casa" not in file.read_bytes()
    elsewhere = Workbench(tmp_path / "elsewhere.duckdb")
    cli("load-estimator", file, "--store", elsewhere.path)
    there = make_study(store=elsewhere)[0].output_scores("estimated:saved")["score"]
    assert there.tolist() == pytest.approx(dataset.output_scores(METRIC)["score"].tolist(), abs=1e-5)

    frozen = dataset.snapshot(METRIC, resamples=100)
    wb.export_archive(tmp_path / "study.zip")
    cli("remove-estimator", "quality")
    assert METRIC not in dataset.metrics
    assert wb.verify_snapshot(frozen.id).attrs["verified"]
    restored = Workbench(tmp_path / "restored.duckdb")
    restored.import_archive(tmp_path / "study.zip")
    assert restored.estimator("quality").content == file.read_bytes()


def test_other_features_are_never_used(study, wb, tmp_path, monkeypatch):
    dataset, _ = study
    dataset.train_estimator(**QUICK).save(file := tmp_path / "old.safetensors")
    monkeypatch.setattr("workbench.quality.estimator.features_version", lambda models: "another")
    assert dataset.scores(METRIC)["score"].notna().all()
    dataset.add_system("new", [f"{text} Indeed." for text in dataset.outputs(systems="b")["text"]])
    for call in (lambda: dataset.scores(METRIC), lambda: wb.load_estimator(file)):
        with pytest.raises(WorkbenchError, match="Train it again"):
            call()


def test_other_weights_of_the_flags_are_other_features(study, wb, require_models, monkeypatch):
    require_models(MODEL)
    dataset, _ = study
    estimator = dataset.train_estimator(where={"half": 0}, systems="b", folds=2, synthetic=False)
    assert dataset.progress("omission-rate", {"half": 0}, "b") == (20, 20)
    on_a_worker = pickle.loads(pickle.dumps(dataset.metric(METRIC).scorer))
    item = dataset._study().inputs[1]
    text, score = dataset.best_outputs(METRIC, {"input_id": item.id}, "b")[["text", "score"]].iloc[0]
    assert on_a_worker.measure([Case(item, [text])]).statistics[0, 0] == pytest.approx(score, abs=2e-3)
    monkeypatch.setattr(type(dataset.flagging_method()), "key", "flags with other weights")
    with pytest.raises(WorkbenchError, match="Train it again"):
        estimator.score(item.triples, text)


def test_refusals(study, wb, demo, tmp_path):
    dataset, truth = study
    estimator = dataset.train_estimator(**QUICK)
    dataset.add_ratings(truth.assign(same=3))
    arrays = safetensors.numpy.load(estimator.content)
    faulty = [
        pickle.dumps({"weights": [1]}),
        estimator.content[:-8],
        safetensors.numpy.save({"weights": np.ones(3)}),
        safetensors.numpy.save(arrays | {"0/words/weights": np.ones(3)}),
    ]
    for content in faulty:
        (tmp_path / "faulty").write_bytes(content)
        with pytest.raises(WorkbenchError, match="not an estimator"):
            wb.load_estimator(tmp_path / "faulty")
    for call, cause in [
        (lambda: demo.train_estimator(), "no ratings"),
        (lambda: dataset.train_estimator(), "Choose from: quality, truth, same"),
        (lambda: dataset.train_estimator("quality"), "already an estimator"),
        (lambda: dataset.train_estimator("qualty"), "no criterion"),
        (lambda: dataset.train_estimator(["truth", "quality"]), "one scale"),
        (lambda: dataset.train_estimator("same"), "nothing to learn"),
        (lambda: dataset.train_estimator("truth", {"input_id": ["i1", "i2"]}), "on 2 different inputs"),
        (lambda: dataset.train_estimator("truth", {"search": "zzz"}), "on 0 different inputs"),
        (lambda: dataset.train_estimator("truth", folds=1), "2 to 10 folds"),
        (lambda: dataset.outputs_below(METRIC, "3"), "a number"),
        (lambda: estimator.score(["Oslo", "in", "Norway"], "Oslo"), "list of"),
    ]:
        with pytest.raises(WorkbenchError, match=cause):
            call()
    pd.testing.assert_series_equal(wb.estimators()["estimator"], pd.Series(["quality"], name="estimator"))
