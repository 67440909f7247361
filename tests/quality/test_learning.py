import random

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein
from scipy import sparse
from sklearn.linear_model import Ridge

from workbench.quality import validation, version
from workbench.quality.judgements import Judged, Judgements
from workbench.quality.learning import trust
from workbench.quality.ridge import Design, Targets
from workbench.quality.synthetic import augment
from workbench.quality.training import Trainer

WORDS = "the a red blue house river stands lies near under old new bridge town".split()


def noise(seed, inputs=60):
    """Ratings that depend on the input alone, which each text names: only a leak could predict them."""
    draw = random.Random(seed)
    ratings = []
    for _ in range(inputs):
        name, value = "".join(draw.choices("bcdfghklmnprstvz", k=8)), draw.random()
        triples = ((name, "is", "house"), (name, "near", "river"))
        for order in (1, -1, 1, -1):
            ratings.append(Judged((triples[::order], " ".join([name, *draw.choices(WORDS, k=6)])), value))
    return ratings


def test_ridge_is_scikit_learns():
    draw = np.random.default_rng(0)
    judgements = Judgements.of(noise(0))
    rows = len(judgements.items)
    blocks = [
        draw.normal(size=(rows, 5)),
        sparse.random_array((rows, 30), density=0.2, rng=draw, format="csr"),
    ]
    mean, unit = judgements.scale
    found = Design(blocks, judgements.rated).fit(Targets.of(judgements, mean, unit), 10.0)
    dense = np.hstack([blocks[0], blocks[1].toarray()])[judgements.rated]
    assert found == pytest.approx(Ridge(10.0).fit(dense, judgements.ratings / unit).coef_, abs=5e-3)


def test_no_input_is_on_both_sides():
    trained = Trainer(Judgements.of(noise(0)), None).cross_validate(3)
    pearson = trained.quality.set_index(["model", "measure"]).loc["estimator", "Pearson"]
    assert pearson["value"] < 0.3


def test_held_out_judgements_change_nothing_in_the_model():
    ratings = noise(1, 24)
    first = Trainer(Judgements.of(ratings), None)
    kept = first.judgements.folds(3, 0) != 0
    held_out = {item for item, is_kept in zip(first.judgements.items, kept, strict=True) if not is_kept}
    changed = [Judged(each.item, each.value + 9 * (each.item in held_out)) for each in ratings]
    second = Trainer(Judgements.of(changed[::-1]), None)
    (_, before), (_, after) = first.fit(kept), second.fit(kept)
    assert np.array(list(after.values())) == pytest.approx(np.array(list(before.values())))


@pytest.mark.parametrize("seed", range(3))
def test_a_lower_synthetic_text_has_more_errors(seed):
    judgements = Judgements.of(noise(seed))
    made = augment(judgements, seed)
    words = [text.split() for _, text in made.judgements.items]
    better, worse = made.pairs.T
    assert (made.judgements.groups[better] == made.judgements.groups[worse]).all()
    sources = {bad: good for good, bad in made.pairs if good < len(judgements.items)}
    errors = {bad: Levenshtein.distance(words[good], words[bad]) for bad, good in sources.items()}
    assert set(errors.values()) == {1, 2, 4}
    assert all(errors.get(good, 0) < errors[bad] for good, bad in made.pairs)
    assert {-1, 0, 1} == {len(words[bad]) - len(words[sources[bad]]) for bad in errors if errors[bad] == 1}


def test_synthetic_errors_are_dropped_where_people_like_errors():
    draw = random.Random(0)
    ratings = [
        Judged(
            (((f"n{n}", "is", "house"),), f"n{n} is a house by the {'the ' * extra}river"),
            extra + draw.random(),
        )
        for n in range(40)
        for extra in range(3)
    ]
    trained = Trainer(Judgements.of(ratings), None).cross_validate(2)
    assert [model.uses_synthetic for model in trained.models] == [False, False]


def test_an_annotator_who_clicks_at_random_counts_for_little():
    draw = random.Random(0)
    comparisons = [
        [Judged(((("s", "p", str(n)),), text), value(text), name) for text in "ab"]
        for n in range(200)
        for name, value in [("careful", "ba".index), ("hasty", lambda _: draw.random())]
    ]
    judgements = Judgements.of(comparisons=comparisons)
    careful, hasty = trust(judgements, np.array([text == "a" for _, text in judgements.items], float))
    assert careful > 5 * hasty
    assert (careful + hasty) / 2 == pytest.approx(1)


def test_ties_are_left_out_and_equal_scores_earn_a_half():
    a, b, c = (((("s", "p", "o"),), text) for text in "abc")
    judgements = Judgements.of(
        comparisons=[[Judged(a, 100), Judged(b, 60), Judged(c, 60)], [Judged(c, 9), Judged(a, 1)]]
    )
    (row,) = validation.agreement(judgements, {"model": np.array([2.0, 2.0, 1.0])}, 0).itertuples()
    assert (row.n, row.value) == (3, (0.5 + 1 + 0) / 3)


def test_the_features_version_covers_the_aligners_code():
    assert {"quality.signals", "faithfulness.alignment", "faithfulness.words", "faithfulness.lexicon"} <= set(
        version.sources()
    )
