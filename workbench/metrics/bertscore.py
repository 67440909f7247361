"""BERTScore (Zhang et al. 2020), with the bert-score package's defaults: no idf, no rescaling."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.metrics.arithmetic import countable, mean_of
from workbench.metrics.neural import NeuralScorer
from workbench.metrics.options import Options
from workbench.metrics.tokens import all_texts
from workbench.models import Model
from workbench.records import Case
from workbench.scorer import Measurements, Metric

# The package's model and layer for each language.
MULTILINGUAL = (
    Model("google-bert/bert-base-multilingual-cased", "3f076fdb1ab68d5b2880cb87a0886f315b8146f8", 715),
    9,
)
BY_LANGUAGE = {
    "en": (Model("FacebookAI/roberta-large", "722cf37b1afa9454edce342e7895e588b6ff1d59", 1425), 17),
    "zh": (Model("google-bert/bert-base-chinese", "8f23c25b06e129b6c986331a13d8d025a92cf0ea", 412), 8),
    # A branch, for want of a checked commit: with no revision, listing stored metrics would download it.
    "tr": (Model("dbmdz/bert-base-turkish-cased", "main", 445), 10),
}

# A unit vector for each token, and which of them count towards the score.
Embedding = tuple[Any, Any]


def metric(options: Options, part: str = "f1", webnlg: bool = False) -> Metric:
    """Up to transformers 4 the package put a space before each text for RoBERTa, and the WebNLG challenges'
    figures have it. transformers 5 ignores that request, which raises English scores by about 0.003."""
    model, layer = BY_LANGUAGE.get(options.language, MULTILINGUAL)
    scorer = BertScore(model, layer, prefix_space=webnlg and options.language == "en")
    name = f"bertscore{'-webnlg' if webnlg else ''}-{part}".removesuffix("-f1")
    label = f"BERTScore {part.upper()}{' (WebNLG)' if webnlg else ''}"
    return Metric(name, label, scorer, mean_of(("p", "r", "f1").index(part)), decimals=3)


class BertScore(NeuralScorer):
    """Statistics: precision, recall and F1, each the best among the references, and 1."""

    needs = ("references",)
    width = 4
    auto_class = "AutoModel"

    def __init__(self, model: Model, layer: int, prefix_space: bool = False) -> None:
        super().__init__(model, num_hidden_layers=layer)
        self.layer = layer
        self.prefix_space = prefix_space

    @property
    def key(self) -> str:
        space = "yes" if self.prefix_space else "no"
        return f"bertscore|model:{self.model.identity}|layer:{self.layer}|idf:no|prefix-space:{space}"

    def measure(self, cases: Sequence[Case]) -> Measurements:
        embedded = self._embed(list(dict.fromkeys(all_texts(cases))))
        best = [
            np.max([_match(embedded[text], embedded[other]) for other in case.input.references], axis=0)
            for case in cases
            for text in case.texts
        ]
        return countable(best, self.width)

    def _embed(self, texts: Sequence[str]) -> dict[str, Embedding]:
        import torch

        windows = {text: self._windows(text) for text in texts}
        encodings = [{"input_ids": ids} for text in texts for ids in windows[text]]

        def read(index: int, states: Any) -> Any:
            return torch.nn.functional.normalize(states[: len(encodings[index]["input_ids"])], dim=-1).cpu()

        vectors = iter(self.run(encodings, read))
        markers = [self.tokenizer.cls_token_id, self.tokenizer.sep_token_id]
        return {
            text: (
                torch.cat([next(vectors) for _ in parts]),
                torch.tensor([token not in markers for ids in parts for token in ids]),
            )
            for text, parts in windows.items()
        }

    def _windows(self, text: str) -> list[list[int]]:
        """A text too long for the model is read in equal parts, where the package would drop its end."""
        text = text.strip()
        first, *ids, last = self.tokenizer.encode(f" {text}" if text and self.prefix_space else text)
        count = max(1, math.ceil(len(ids) / (self.window - 2)))
        return [
            [first, *ids[len(ids) * k // count : len(ids) * (k + 1) // count], last] for k in range(count)
        ]


def _match(output: Embedding, reference: Embedding) -> tuple[float, float, float]:
    (output_vectors, output_counts), (reference_vectors, reference_counts) = output, reference
    if not output_counts.any() or not reference_counts.any():
        return 0.0, 0.0, 0.0
    similarity = output_vectors @ reference_vectors.T
    precision = similarity.amax(dim=1)[output_counts].mean().item()
    recall = similarity.amax(dim=0)[reference_counts].mean().item()
    return precision, recall, 2 * precision * recall / (precision + recall)
