"""A second file of tags for the same outputs."""

import pytest

from workbench import WorkbenchError, WorkbenchWarning


def tags(kind, tagged, annotator="a"):
    return [
        {
            "system": "m",
            "input_id": str(number),
            "annotator": annotator,
            "type": kind if number < tagged else None,
        }
        for number in range(10)
    ]


def texts(version):
    return [f"Town {number} is in Norway{version}" for number in range(10)]


def rate(dataset, kind="omission"):
    return dataset.tag_rates().set_index("type")["rate"].get(kind)


@pytest.fixture
def towns(wb):
    dataset = wb.add_dataset(
        "towns", [{"id": str(n), "triples": [[f"Town {n}", "in", "Norway"]]} for n in range(10)]
    )
    dataset.add_system("m", texts("."))
    dataset.add_tags(tags("omission", 5))
    return dataset


@pytest.mark.filterwarnings("ignore:Judged outputs", "error:.*still count")
def test_each_round_stays_with_its_texts(towns):
    for version, tagged in (("!", 2), ("?", 7)):
        towns.add_system("m", texts(version), replace=True)
        assert towns.add_tags(tags("omission", tagged)) == tagged
        assert towns.add_tags(tags("omission", tagged)) == 0
        assert rate(towns) == tagged / 10
    for tagged in (5, 2):
        with pytest.warns(WorkbenchWarning, match="earlier texts"):
            assert towns.add_tags(tags("omission", tagged)) == 0
    assert towns.tags()["text"].str[-1].value_counts().to_dict() == {".": 5, "!": 2, "?": 7}


def test_a_file_about_other_errors_does_not_dilute_the_rates(towns):
    with pytest.raises(WorkbenchError, match="another campaign"):
        towns.add_tags(tags("repetition", 2, "b"))
    towns.add_tags(tags("repetition", 2, "b"), campaign="second")
    assert (rate(towns), rate(towns, "repetition")) == (0.5, 0.2)


def test_a_correction(towns):
    with pytest.warns(WorkbenchWarning, match="2 tags imported earlier"):
        towns.add_tags(tags("omission", 3))
    towns.remove_tags()
    towns.add_tags(tags("omission", 3))
    assert rate(towns) == 0.3
