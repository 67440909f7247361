import pandas as pd
import pytest
from sacrebleu import corpus_bleu

from workbench import WorkbenchError
from workbench.quickstart import load_files


def write_lines(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def test_names_are_kept_as_typed_and_replacing_is_explicit(cities, texts, texts_of):
    cities.add_systems({"T5_base": texts, "t5-base": texts})
    with pytest.raises(WorkbenchError, match="already has a system named 'a'"):
        cities.add_systems({"b": texts, "a": ["x", "y", "z"]})
    assert cities.systems == ["a", "T5_base", "t5-base"]
    colours = cities.colours
    cities.add_system("a", ["x", "", "z"], replace=True)
    assert texts_of(cities, "a") == {"Oslo": "x", "Lima": "", "Kyiv": "z"}
    assert cities.colours == colours
    assert cities.list_systems().values.tolist()[0] == ["a", 3, 1, ""]


def test_a_faulty_system_leaves_no_dataset(wb, records, texts):
    with pytest.raises(WorkbenchError, match="has 2 items, but the dataset has 3"):
        wb.add_dataset("cities", records, systems={"a": texts, "b": texts[:2]})
    assert wb.datasets == []


def test_a_long_table_brings_its_systems(wb, cli, tmp_path, texts_of):
    rows = [
        (f"{city} | country | {land}", f"{city} is in {land}.", system, f"{system}: {city}")
        for system in ("p", "q")
        for city, land in (("Oslo", "Norway"), ("Lima", "Peru"))
    ]
    pd.DataFrame(rows, columns=["graph", "human", "who", "said"]).to_csv(tmp_path / "all.csv", index=False)
    roles = ["triples=graph", "references=human", "system=who", "output=said"]
    cli("add-dataset", "long", tmp_path / "all.csv", *(f"--column={role}" for role in roles))
    assert wb["long"].systems == ["p", "q"]
    assert texts_of(wb["long"], "q") == {"1": "q: Oslo", "2": "q: Lima"}


def test_a_table_of_several_systems_by_id(cities, texts_of):
    table = pd.DataFrame({"id": ["Kyiv", "Oslo", "Oslo"], "model": ["p", "p", "q"], "pred": ["k", "o", "O"]})
    with pytest.raises(WorkbenchError, match="several systems: p, q"):
        cities.add_system("r", table)
    assert cities.preview_systems(table)["outputs"].tolist() == [2, 1]
    assert cities.add_systems(table) == ["p", "q"]
    assert texts_of(cities, "p") == {"Oslo": "o", "Kyiv": "k"}


def test_files_of_one_name_get_their_folders(cities, cli, tmp_path, texts):
    for team in ("bt5", "TGen"):
        write_lines(tmp_path / "runs" / team / "primary.en", texts)
    for step in (1, 2):
        pd.DataFrame({"model": "t5", "output": texts}).to_csv(tmp_path / "runs" / f"step{step}.csv")
    cli("add-system", "cities", tmp_path / "runs")
    assert cities.systems == ["a", "TGen", "bt5", "step1", "step2"]


def test_plain_hypotheses_and_references(wb, cli, tmp_path, texts):
    references = [f"{text} It is a big city." for text in texts]
    cli("add-dataset", "plain", "--references", write_lines(tmp_path / "ref.txt", references))
    cli("add-system", "plain", write_lines(tmp_path / "hyp.txt", texts))
    assert wb["plain"].scores("bleu")["score"][0] == pytest.approx(corpus_bleu(texts, [references]).score)
    with pytest.raises(WorkbenchError, match="has no facts"):
        wb["plain"].flags()


def test_no_references(wb, records, texts):
    dataset = wb.add_dataset("bare", records, references=[], systems={"a": texts})
    with pytest.raises(WorkbenchError, match="has no references"):
        dataset.scores("bleu")
    assert dataset.scores("length")["n"][0] == 3


def test_serving_the_same_files_again_changes_nothing(wb, tmp_path, records, texts, texts_of):
    source = tmp_path / "cities.json"
    pd.DataFrame(records).to_json(source, orient="records")
    files = [write_lines(tmp_path / "a.txt", texts[::-1]), write_lines(tmp_path / "b.txt", texts)]
    dataset = load_files(wb, source, files)
    dataset.repair("a").accept()
    dataset.rename_system("b", "best")
    assert load_files(wb, source, files).systems == ["a", "best"]
    assert list(texts_of(dataset, "a").values()) == texts
    write_lines(files[0], "xyz")
    with pytest.raises(WorkbenchError, match="--replace"):
        load_files(wb, source, files)
    assert texts_of(load_files(wb, source, files, replace=True), "a")["Kyiv"] == "z"


def test_text_to_rdf(wb, cli, public_data):
    folder = public_data / "webnlg2020/text2rdf"
    cli("add-dataset", "t2r", folder / "test.xml", "--task", "text-to-rdf")
    dataset = wb["t2r"]
    dataset.add_systems(folder / "outputs")
    assert dataset.list_systems()[["outputs", "note"]].values.tolist() == [[2155, ""]] * 4
    with pytest.raises(WorkbenchError, match="Only generated texts"):
        dataset.repair("bt5")


def test_ids_never_pass_for_part_of_the_texts(demo):
    with pytest.raises(WorkbenchError, match="id and a tab"):
        demo.add_system("keyed", [f"{number}\tA text." for number in range(1, 85)])
