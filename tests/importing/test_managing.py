import pytest

from workbench import CoverageWarning, WorkbenchError


def tagged(dataset):
    return dataset.tags()[["system", "input_id"]].values.tolist()


def test_tags_follow_a_renaming(wb, cities, cli, records, texts):
    other = wb.add_dataset("other", records, systems={"a": texts})
    for dataset in (cities, other):
        dataset.tag("a", "Lima", "omission", annotator="x")
    cli("rename", "cities", "--system", "a", "b")
    cli("rename", "cities", "towns")
    assert (wb.datasets, wb["towns"].systems) == (["towns", "other"], ["b"])
    assert (tagged(wb["towns"]), tagged(other)) == ([["b", "Lima"]], [["a", "Lima"]])
    with pytest.raises(WorkbenchError, match="already a dataset"):
        wb.rename_dataset("towns", "other")


def test_tags_outlive_their_system_and_dataset(wb, cities, cli, records, texts):
    cities.tag("a", "Lima", "omission", annotator="x")
    cli("remove", "cities", "--system", "a")
    assert cities.systems == []
    cities.add_system("a", texts)
    assert tagged(cities) == [["a", "Lima"]]
    cli("remove", "cities", succeeds=False)
    cli("remove", "cities", "--yes")
    assert wb.sql("SELECT (SELECT count(*) FROM output) + (SELECT count(*) FROM input)").iloc[0, 0] == 0
    assert tagged(wb.add_dataset("cities", records, systems={"a": texts})) == [["a", "Lima"]]


def test_renaming_never_merges_two_systems_tags(wb, cities, records, texts):
    cities.add_system("b", texts)
    cities.tag("a", "Lima", "omission", annotator="x")
    cities.tag("b", "Oslo", "omission", annotator="x")
    with pytest.raises(WorkbenchError, match="already has a system"):
        cities.rename_system("b", "a")
    cities.remove_system("a")
    with pytest.raises(WorkbenchError, match="kept under the name 'a'"):
        cities.rename_system("b", "a")
    assert cities.systems == ["b"]
    assert ["b", "Oslo"] in tagged(cities)
    wb.remove_dataset("cities")
    wb.add_dataset("new", records)
    with pytest.raises(WorkbenchError, match="kept under the name 'cities'"):
        wb.rename_dataset("new", "cities")


def test_a_replaced_dataset_keeps_what_still_applies(wb, cities, records, texts, texts_of):
    cities.tag("a", "Oslo", "omission", annotator="x")
    cities.add_fields(["north", "south", "east"], "region")
    cities.add_scores([1, 2, 3], "judge")
    cities.add_system("only-lima", {"Lima": "Lima."})
    oslo, lima, kyiv = records
    changed = [{**kyiv, "references": ["Kyiv."]}, {**lima, "triples": [["Lima", "mayor", "X"]]}, oslo]
    with pytest.raises(WorkbenchError, match="already a dataset"):
        wb.add_dataset("cities", changed)
    with pytest.warns(CoverageWarning, match="a loses 1 of its 3 outputs, only-lima is removed"):
        wb.add_dataset("cities", changed, replace=True)
    assert cities.systems == ["a"]
    assert texts_of(cities, "a") == {"Kyiv": texts[2], "Oslo": texts[0]}
    assert cities.inputs()["region"].fillna("").tolist() == ["east", "", "north"]
    assert cities.output_scores("judge").dropna()[["input_id", "score"]].values.tolist() == [["Oslo", 1]]
    assert tagged(cities) == [["a", "Oslo"]]


def test_outputs_follow_their_facts_when_numbered_ids_move(wb, records, texts, texts_of):
    unnamed = [{"triples": record["triples"]} for record in records]
    wb.add_dataset("d", unnamed, systems={"a": texts})
    dataset = wb.add_dataset("d", [{"triples": [["a", "b", "c"]]}, *unnamed], replace=True)
    assert texts_of(dataset, "a") == dict(zip("234", texts, strict=True))


def test_nothing_in_common(wb, cities):
    with pytest.warns(CoverageWarning, match="a is removed"):
        wb.add_dataset("cities", [{"triples": [["a", "b", "c"]]}], replace=True)
    assert wb.list_datasets().values.tolist() == [["cities", "rdf-to-text", "en", 1, 0]]


def test_listing(cities, cli):
    assert cli("list", "--format", "csv").stdout.splitlines()[1] == "cities,rdf-to-text,en,3,1"
    assert cli("list", "cities", "--format", "csv").stdout.splitlines()[1] == "a,3,0,"


def test_choices_outlive_their_dataset_and_imported_scores_do_not(wb, cities, records):
    cities.set_templates({"country": "<s> belongs to <o>."})
    cities.add_scores([1, 2, 3], "judge")
    wb.remove_dataset("cities")
    again = wb.add_dataset("cities", records)
    assert again.outputs(systems="template-baseline")["text"][0] == "Oslo belongs to Norway."
    assert again.imported_metrics == []


def test_ratings_follow_a_renaming_and_are_not_imported_twice(wb, cities):
    rating = {"input_id": "Oslo", "annotator": "x", "fluency": 4}
    cities.add_ratings([{**rating, "system": "a"}])
    cities.rename_system("a", "b")
    towns = wb.rename_dataset("cities", "towns")
    assert towns.add_ratings([{**rating, "system": "b"}]) == 0
    assert towns.ratings()[["system", "value"]].values.tolist() == [["b", 4]]
