import pytest


@pytest.fixture
def rated(demo):
    """The demo with model-made ratings of two systems."""
    outputs = demo.outputs(systems=["terse", "rule-based"])
    ratings = outputs[["system", "input_id"]].assign(annotator="a", fluency=outputs["text"].str.len() % 7)
    demo.add_ratings(ratings)
    return demo
