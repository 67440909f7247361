import numpy as np

from workbench.quality.embedding import MODEL, embed, quietly


def test_the_end_of_a_long_text_counts(require_models):
    require_models(MODEL)
    start = "Oslo is in Norway. " * 110
    short, one, other = embed(["Oslo.", f"{start}It is cold.", f"{start}Lima Lima the the."], None, quietly)
    assert np.abs(one - other).max() > 0.05
    assert np.abs(short - embed(["Oslo."], None, quietly)[0]).max() < 0.003
