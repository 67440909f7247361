import math

import pytest
from metrics.metric_cases import case, corpus_score, text_scores

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Oslo is in Norway.", 4),
        ("Oslo is in Norway .", 4),
        ("It's 1,200.5 m (north-east) — far.", 5),
        ("हिन्दी भाषा", 2),
        ("北京有CCTV。", 4),
        (" \n", 0),
    ],
)
def test_length(text, words):
    assert text_scores("length", [case([], text)]) == [words]


def test_slices_pool_counts_made_within_each_output():
    cases = [case([], "A b c d. a b c d!", "a b c d e", "")]
    assert corpus_score("length", cases) == pytest.approx(13 / 3)
    assert corpus_score("distinct-1", cases) == pytest.approx((4 + 5) / 13)
    assert corpus_score("distinct-2", cases) == pytest.approx((4 + 4) / (7 + 4))
    assert corpus_score("repetition", cases) == pytest.approx(1 / (5 + 2))


def test_an_empty_output_repeats_nothing_and_has_no_diversity_to_measure():
    assert text_scores("repetition", [case([], "")]) == [0]
    assert math.isnan(text_scores("distinct-1", [case([], "")])[0])
