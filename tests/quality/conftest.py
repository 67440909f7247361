"""A made-up study in which a text's rating falls with the facts that it drops and the words that it stutters."""

import random

import pandas as pd
import pytest

_PLACES = "Oslo Bergen Turku Malmo Aarhus Tartu Riga Gdansk Porto Ghent".split()
_FOODS = "Thai French Indian Greek Polish Korean".split()


def _write(name, place, food, faults):
    where = "" if "drop" in faults else f" in {place}"
    return f"{name} is a restaurant{where} that serves {'serves serves ' * ('stutter' in faults)}{food} food."


@pytest.fixture
def make_study(wb):
    def make(name="study", inputs=40, seed=0, store=wb, lang="en"):
        draw = random.Random(seed)
        values = [(f"Casa {seed}{n:02}", draw.choice(_PLACES), draw.choice(_FOODS)) for n in range(inputs)]
        rows = [
            {"id": f"i{n}", "triples": [[each, "city", place], [each, "food", food]], "half": n % 2}
            for n, (each, place, food) in enumerate(values)
        ]
        dataset, judged = store.add_dataset(name, rows, lang=lang), []
        faults = [draw.sample([(), ("drop",), ("stutter",), ("drop", "stutter")], 3) for _ in rows]
        for column, system in enumerate(["<b>a</b>", "b", "c"]):
            dataset.add_system(
                system, [_write(*each, own[column]) for each, own in zip(values, faults, strict=True)]
            )
            judged += [
                (system, row["id"], 5 - 2 * ("drop" in own[column]) - ("stutter" in own[column]))
                for row, own in zip(rows, faults, strict=True)
            ]
        return dataset, pd.DataFrame(judged, columns=["system", "input_id", "truth"])

    return make


@pytest.fixture
def study(make_study):
    """The dataset, with `quality` ratings that are the truth plus noise, and the truth."""
    dataset, truth = make_study()
    draw = random.Random(1)
    noisy = [value + draw.gauss(0, 0.3) for value in truth["truth"]]
    dataset.add_ratings(truth[["system", "input_id"]].assign(quality=noisy))
    return dataset, truth
