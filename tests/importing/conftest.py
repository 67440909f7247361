import warnings

import pytest

from workbench import AlignmentWarning

CITIES = [("Oslo", "Norway"), ("Lima", "Peru"), ("Kyiv", "Ukraine")]


@pytest.fixture(autouse=True)
def no_false_alarms():
    with warnings.catch_warnings():
        warnings.simplefilter("error", AlignmentWarning)
        yield


@pytest.fixture
def records():
    return [
        {"id": city, "triples": [[city, "country", country]], "references": [f"{city} is in {country}."]}
        for city, country in CITIES
    ]


@pytest.fixture
def texts():
    return [f"{city} lies in {country}." for city, country in CITIES]


@pytest.fixture
def cities(wb, records, texts):
    return wb.add_dataset("cities", records, systems={"a": texts})


@pytest.fixture
def texts_of():
    def read(dataset, system):
        table = dataset.outputs(systems=[system])
        return dict(zip(table["input_id"], table["text"], strict=True))

    return read
