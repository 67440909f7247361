import pandas as pd
import pytest

from workbench import CoverageWarning, WorkbenchError, WorkbenchWarning


def test_fields_slice(cities, cli, tmp_path):
    (tmp_path / "region.json").write_text('{"Kyiv": "Europe", "Oslo": "Europe"}')
    cli("add-fields", "cities", tmp_path / "region.json")
    assert cities.scores("bleu", by="region")[["region", "n"]].values.tolist() == [
        ["Europe", 2],
        ["(missing)", 1],
    ]
    with pytest.raises(WorkbenchError, match="already has other values"):
        cities.add_fields([1, 2, 3], "region")
    cities.add_fields([1, 2, 2], "region", replace=True)
    assert cities.values("region") == {1: 1, 2: 2}
    cli("remove", "cities", "--field", "region")
    assert "region" not in cities.fields


def test_a_field_never_hides_a_derived_one(cities):
    assert cities.add_fields(["big", "big", "small"], "size") == ["source_size"]
    assert cities.values("size") == {1: 3}


def test_scores_act_as_metrics(cities, cli, tmp_path, texts):
    cities.add_system("b", texts)
    table = pd.DataFrame(
        {"id": ["Kyiv", "Oslo", "Lima"] * 2, "system": list("aaabbb"), "cost": [1, 2, 6, 1, 1, 1]}
    )
    table.to_csv(tmp_path / "costs.csv", index=False)
    cli("add-scores", "cities", tmp_path / "costs.csv", "--lower-is-better")
    assert cities.leaderboard("cost")[["system", "score"]].values.tolist() == [["b", 1], ["a", 3]]
    assert cities.compare("a", "b", "cost", where={"input_id": "Lima"})["delta"][0] == 5
    cities.rename_system("a", "c")
    assert cities.output_scores("cost", systems="c")["score"].tolist() == [2, 6, 1]
    cli("remove", "cities", "--metric", "cost")
    assert "cost" not in cities.metrics


def test_a_replaced_output_loses_its_score(cities, texts):
    cities.add_scores([1, 2, 6], "judge")
    cities.add_system("a", [*texts[:2], "Another text."], replace=True)
    with pytest.warns(CoverageWarning, match="recorded for 2 of 3"):
        assert cities.scores("judge")[["n", "score"]].values.tolist() == [[2, 1.5]]


def test_a_new_system_inherits_no_scores(cities, texts):
    cities.add_scores([1, 2, 6], "judge")
    cities.remove_system("a")
    cities.add_system("b", texts)
    assert cities.output_scores("judge")["score"].isna().all()


def test_replacing_scores_is_explicit(cities):
    cities.add_scores([1, 2, 6], "judge")
    assert cities.scores("judge")["score"][0] == 3
    with pytest.raises(WorkbenchError, match="already have other judge scores"):
        cities.add_scores([1, 1, 1], "judge")
    cities.add_scores([1, 1, 1], "judge", replace=True)
    assert cities.scores("judge")["score"][0] == 1


def test_scores_of_other_texts_are_refused(cities):
    table = cities.outputs().assign(judge=[1, 2, 3])
    assert cities.add_scores(table) == ["judge"]
    table.loc[1, "text"] = "Last week's text."
    with pytest.raises(WorkbenchError, match="row 2: the scored text"):
        cities.add_scores(table)


def test_imported_scores_never_pass_for_our_own(cities):
    with pytest.warns(WorkbenchWarning, match="its own metric"):
        assert cities.add_scores([1, 2, 3], "BLEU") == ["BLEU-imported"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2, 3],), "Give the metric a name"),
        (([1, 2, 3], "m"), "which system"),
        (([1, 2, 3], "m", "z"), "no system 'z'"),
        (([1, 2], "m", "a"), "do not match"),
        (([1, "inf", 3], "m", "a"), "not a finite number"),
    ],
)
def test_faulty_scores(cities, texts, arguments, message):
    cities.add_system("b", texts)
    with pytest.raises(WorkbenchError, match=message):
        cities.add_scores(*arguments)
    assert cities.imported_metrics == []


def test_exported_ratings_can_be_imported(cities, tmp_path):
    cities.add_ratings([{"id": "Lima", "system": "a", "rater": "r", "fluency": 4}])
    cities.ratings().to_csv(tmp_path / "ratings.csv", index=False)
    assert cities.add_ratings(tmp_path / "ratings.csv", campaign="again") == 1
    again = cities.ratings(campaign="again")
    assert again[["input_id", "criterion", "value"]].values.tolist() == [["Lima", "fluency", 4]]
