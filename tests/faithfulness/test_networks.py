"""Both methods' networks against `transformers` itself."""

import pytest

from workbench.faithfulness import nli
from workbench.faithfulness.encoding import Encoded
from workbench.faithfulness.marks import Mark, Match, Role
from workbench.faithfulness.published import DusekKasner
from workbench.records import Case, Input

FACTS = (("Mira_Holt", "birthPlace", "Bergen"), ("Mira_Holt", "employer", '"Equinor"'))


@pytest.fixture(scope="module")
def pretrained(require_models):
    require_models(nli.DEBERTA_XSMALL)
    return nli.DEBERTA_XSMALL.load("AutoModelForSequenceClassification")


def test_the_network_is_deberta_and_merging_changes_nothing(pretrained):
    import torch

    from workbench.faithfulness.network import Network

    tokenizer, model = pretrained
    network = Network(model).to(model.device)
    # The longer passes the distance at which positions share buckets.
    rows = [
        tokenizer(text)["input_ids"] for text in ("Oslo is a city.", "Mira sails to Bergen in 1961. " * 20)
    ]
    batch = [Encoded(row, [Mark(Match.ABSENT, Role.PROSE, link="x")] * len(row), [], []) for row in rows]
    with torch.no_grad():
        for row, states in zip(rows, network.states(batch), strict=True):
            expected = model.deberta(torch.tensor([row], device=model.device)).last_hidden_state[0]
            torch.testing.assert_close(states[: len(row)], expected, atol=1e-3, rtol=0)
        torch.manual_seed(0)
        for weights in network.learnt().values():
            weights += 0.003 * torch.randn_like(weights)
        as_trained = network.states(batch[:1])
        network.adopt(network.learnt())
        torch.testing.assert_close(network.states(batch[:1]), as_trained, atol=1e-3, rtol=0)


def test_the_published_method_asks_the_papers_questions(pretrained):
    from transformers import pipeline

    classify = pipeline("text-classification", model=pretrained[1], tokenizer=pretrained[0], top_k=None)

    def entailment(premise, hypothesis):
        scores = classify({"text": premise, "text_pair": hypothesis})
        return next(row["score"] for row in scores if row["label"] == "entailment")

    text = "Mira Holt, a famous painter, was born in Bergen."
    sentences = ["The birth place of Mira Holt is Bergen.", "The employer of Mira Holt is Equinor."]
    (judgement,) = DusekKasner(model=nli.DEBERTA_XSMALL).judge([Case(Input("", FACTS), [text])])
    assert [fact.probability for fact in judgement.facts] == pytest.approx(
        [entailment(text, sentence) for sentence in sentences], abs=1e-4
    )
    assert judgement.hallucination_score == pytest.approx(1 - entailment(" ".join(sentences), text), abs=1e-4)
    assert [fact.status for fact in judgement.facts] == ["said", "omitted"]
    assert judgement.hallucination


def test_the_published_method_does_not_cut_a_long_text(pretrained):
    text = "The weather was mild that year. " * 75 + "Mira Holt was born in Bergen."
    (judgement,) = DusekKasner(model=nli.DEBERTA_XSMALL).judge([Case(Input("", FACTS[:1]), [text])])
    assert not judgement.omission
