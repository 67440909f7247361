import pytest
from sacrebleu.metrics import TER

from workbench import WorkbenchError
from workbench.faithfulness import get_method


@pytest.fixture
def small(wb):
    dataset = wb.add_dataset(
        "small",
        [
            {"id": city, "triples": [[city, "country", land]], "references": [f"{city} is a city in {land}."]}
            for city, land in [("Oslo", "Norway"), ("Lima", "Peru"), ("Graz", "Austria")]
        ],
    )
    dataset.add_system("old", ["Oslo is a city.", "Lima is a city in Peru.", "Graz lies in Austria."])
    dataset.add_system(
        "new", ["Oslo is a city in Norway.", "Lima is a city in Chile.", "Graz lies in Austria."]
    )
    return dataset


def test_wins_follow_the_metrics_direction(small):
    duel = small.head_to_head("new", "old", "ter")
    assert duel.pairs["winner"].tolist() == ["a", "b", "tie"]
    assert duel.pairs["same_text"].tolist() == [False, False, True]
    assert duel.pairs["b"][0] == TER().sentence_score("Oslo is a city.", ["Oslo is a city in Norway."]).score
    assert duel.wins == {"a": 1, "b": 1, "tie": 1}
    assert "new" in duel._repr_html_()
    assert sum(len(trace.x) for trace in duel.scatter().data) == 3


def test_ngrams_that_only_one_gets_right(small):
    duel = small.head_to_head("new", "old")
    assert duel.ngrams[["ngram", "a_inputs", "b_inputs"]].values.tolist() == [
        ["a city in", ["Oslo"], []],
        ["city in norway", ["Oslo"], []],
        ["city in peru", [], ["Lima"]],
    ]
    assert duel.picked("b:city in peru")[1] == ["Lima"]
    assert duel.picked("b:no such words")[1] == ["Oslo"]


def test_what_a_checkpoint_fixed_and_broke(small, require_models):
    require_models(*get_method().models)
    changes = small.head_to_head("new", "old").changes.values.tolist()
    assert [change for change in changes if change[1] == "omission"] == [
        ["Oslo", "omission", "fixed"],
        ["Lima", "omission", "broke"],
    ]
    assert ["Lima", "hallucination", "broke"] in changes
    assert "Graz" not in [input_id for input_id, _, _ in changes]


def test_charts_are_chart_objects(demo):
    assert demo.plot("bleu").to_dict()["layer"][0]["mark"]["type"] == "bar"
    assert demo.plot("bleu", by="size").to_dict()["layer"][1]["mark"]["type"] == "line"
    scores = demo.scores("bleu", by="category").pivot(index="system", columns="category", values="score")
    figure = demo.plot("bleu", by="category", baseline="terse")
    rows = list(figure.layout.yaxis.ticktext)
    assert figure.data[0].z[rows.index("embellisher")] == pytest.approx(
        scores.loc["embellisher"] - scores.loc["terse"]
    )
    with pytest.raises(WorkbenchError, match="needs a field"):
        demo.plot(kind="lines")


def test_looking_at_a_dataset_computes_nothing(demo):
    assert "terse" in demo._repr_html_()
    assert demo.stored_metrics == []
    demo.scores("bleu")
    assert "46.44" in demo._repr_html_()
