"""The metrics that run real models, against bert-score and direct calculations. The texts are model-written."""

import math

import numpy as np
import pytest
import torch
import transformers
from bert_score import BERTScorer
from bert_score.utils import lang2model, model2layers
from metrics.metric_cases import case, outputs, text_scores

from workbench.errors import WorkbenchError
from workbench.metrics import bertscore, get_metric, perplexity
from workbench.models import Model

CROSS_ENCODER = Model("cross-encoder/ms-marco-MiniLM-L6-v2")
CASES = [
    case(
        ["Oslo is the capital of Norway.", "Norway's capital city is Oslo, which lies on a fjord."],
        " The capital of Norway is Oslo. ",
        "It <unk> </s> [SEP] costs $5",
    ),
    case(["Москва — столица России."], "Столица России — Москва.", "Москва — столица России."),
]


def package_scores(model, layer):
    package = BERTScorer(model_type=str(model.folder()), num_layers=layer, device="cpu")
    texts, references = zip(*((text, item.references) for text, item in outputs(CASES)), strict=True)
    return package, lambda: torch.stack(package.score(texts, references), dim=1).numpy()


def test_bertscore_has_the_packages_default_models():
    for lang in ("en", "zh", "tr", "ru", "ga"):
        scorer = get_metric("bertscore", lang=lang).scorer
        assert scorer.model.name.endswith(lang2model[lang])
        assert scorer.layer == model2layers[lang2model[lang]]


def test_english_bertscore_equals_the_packages(require_models):
    scorer = get_metric("bertscore").scorer
    require_models(scorer.model)
    package, score = package_scores(scorer.model, scorer.layer)
    assert scorer.measure(CASES).statistics[:, :3] == pytest.approx(score(), abs=1e-5)

    # What the package asks for, and got before transformers 5.
    package._tokenizer = transformers.AutoTokenizer.from_pretrained(
        scorer.model.folder(), add_prefix_space=True
    )
    published = get_metric("bertscore-webnlg").scorer
    assert published.key != scorer.key
    assert published.measure(CASES).statistics[:, :3] == pytest.approx(score(), abs=1e-5)


@pytest.fixture(scope="module")
def multilingual(require_models):
    require_models(bertscore.MULTILINGUAL[0])
    return get_metric("bertscore", lang="ru").scorer


def test_multilingual_bertscore_equals_the_packages(multilingual):
    _, score = package_scores(*bertscore.MULTILINGUAL)
    statistics = multilingual.measure(CASES).statistics
    parts = [get_metric(f"BERTScore-{part}", lang="ru") for part in ("p", "r", "f1")]
    assert np.column_stack([part.score(statistics) for part in parts]) == pytest.approx(score(), abs=1e-5)
    assert {part.scorer.key for part in parts} == {multilingual.key}


def test_bertscore_of_an_empty_output_is_zero(multilingual):
    assert multilingual.measure([case(["Oslo"], "", " ")]).statistics.tolist() == [[0, 0, 0, 1]] * 2


def test_bertscore_reads_past_the_window(multilingual):
    start = "one two three four " * 130
    cases = [case(["Oslo is in Norway."], f"{start}Oslo is in Norway.", f"{start}Rice needs much water.")]
    said, unsaid = multilingual.measure(cases).statistics[:, 1]
    assert said > unsaid + 0.1


def direct_loss(network, ids, first_target):
    ids = torch.tensor([ids])
    labels = ids.clone()
    labels[0, :first_target] = -100
    with torch.inference_mode():
        return network(ids, labels=labels).loss.item() * (ids.shape[1] - first_target)


def test_perplexity_equals_the_models_own_loss(require_models):
    require_models(perplexity.GPT2)
    tokenizer, network = perplexity.GPT2.load("AutoModelForCausalLM")
    network.cpu()
    metric = get_metric("perplexity")
    encoded = [[tokenizer.bos_token_id, *tokenizer.encode(text.strip())] for text, _ in outputs(CASES)]
    losses, counts = [direct_loss(network, ids, 1) for ids in encoded], [len(ids) - 1 for ids in encoded]
    statistics = metric.scorer.measure([*CASES, case([], "")]).statistics
    assert metric.score(statistics[:-1]) == pytest.approx(np.exp(np.divide(losses, counts)), rel=1e-4)
    assert metric.score(statistics.sum(axis=0)) == pytest.approx(
        math.exp(sum(losses) / sum(counts)), rel=1e-4
    )
    assert math.isnan(metric.score(statistics[-1]))

    # With a window of 8, tokens 1-8 are predicted together, and then four at a time from the 8 before.
    metric.scorer.tokenizer.model_max_length = 8
    text = "one two three four five six seven eight nine ten red green blue pink"
    ids = [tokenizer.bos_token_id, *tokenizer.encode(text)]
    loss = (
        direct_loss(network, ids[:9], 1)
        + direct_loss(network, ids[4:13], 5)
        + direct_loss(network, ids[6:], 7)
    )
    assert metric.scorer.measure([case([], text)]).statistics[0] == pytest.approx([loss, 14], rel=1e-5)


@pytest.fixture
def regression(require_models):
    require_models(CROSS_ENCODER)
    return f"regression:{CROSS_ENCODER.name}"


def test_regression_is_the_best_logit_of_reference_then_output(regression):
    tokenizer, network = CROSS_ENCODER.load("AutoModelForSequenceClassification")
    network.cpu()
    cases = [*CASES, case(["Oslo"], "")]
    expected = [
        max(
            network(**tokenizer([other], [text], return_tensors="pt")).logits.item()
            for other in item.references
        )
        for text, item in outputs(cases)
    ]
    assert text_scores(regression, cases) == pytest.approx(expected, abs=1e-4)
    assert text_scores(f"regression:{CROSS_ENCODER.folder()}", cases) == pytest.approx(expected, abs=1e-4)


def test_regression_refuses_to_cut_a_text(regression):
    with pytest.raises(WorkbenchError, match=r"input 1 and its reference make 604 tokens.*at most 512"):
        text_scores(regression, [case(["Oslo"], "word " * 600)])


def test_a_model_of_another_kind_is_refused(require_models):
    require_models(perplexity.GPT2, CROSS_ENCODER)
    with pytest.raises(WorkbenchError, match="not a regression model"):
        text_scores(f"regression:{perplexity.GPT2.name}", CASES)
    with pytest.raises(WorkbenchError, match="not a causal language model"):
        text_scores(f"perplexity:{CROSS_ENCODER.name}", CASES)
