"""Perplexity under a causal language model, GPT-2 by default."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.errors import WorkbenchError
from workbench.metrics.arithmetic import mean_of
from workbench.metrics.neural import NeuralScorer
from workbench.models import Model
from workbench.records import Case
from workbench.scorer import Floats, Measurements, Metric

GPT2 = Model("openai-community/gpt2", "607a30d783dfa663caf39e06633721c8d4cfcd7e", 550)


def metric(model: Model = GPT2) -> Metric:
    name = "perplexity" if model is GPT2 else f"perplexity:{model.name}"
    label = f"Perplexity ({'GPT-2' if model is GPT2 else model.name})"
    return Metric(name, label, Perplexity(model), score, higher_is_better=False, decimals=1)


class Perplexity(NeuralScorer):
    """Statistics: the negative log-likelihood of a text's tokens after a start token, and their number."""

    width = 2
    auto_class = "AutoModelForCausalLM"

    @property
    def key(self) -> str:
        return f"perplexity|model:{self.model.identity}|mean:tokens"

    def measure(self, cases: Sequence[Case]) -> Measurements:
        import torch

        self.require_head(("ForCausalLM", "LMHeadModel"), "a causal language model")
        texts = [text for case in cases for text in case.texts]
        windows = [(row, *window) for row, text in enumerate(texts) for window in self._windows(text)]

        def read(index: int, logits: Any) -> float:
            _, context, targets = windows[index]
            predictions = logits[len(context) - len(targets) : len(context)]
            expected = torch.tensor(targets, device=logits.device)
            return torch.nn.functional.cross_entropy(predictions, expected, reduction="sum").item()

        losses = self.run([{"input_ids": context} for _, context, _ in windows], read)
        statistics = np.zeros((len(texts), self.width))
        for (row, _, targets), loss in zip(windows, losses, strict=True):
            statistics[row] += loss, len(targets)
        return Measurements(statistics)

    def _windows(self, text: str) -> list[tuple[list[int], list[int]]]:
        """What the model reads and the tokens it is to predict. A long text slides by half a window."""
        starts = [n for n in (self.tokenizer.bos_token_id, self.tokenizer.eos_token_id) if n is not None]
        if not starts:
            raise WorkbenchError(f"{self.model.name} has no token that starts or ends a text.")
        ids = [starts[0], *self.tokenizer.encode(text.strip(), add_special_tokens=False)]
        windows, done = [], 0
        while done < len(ids) - 1:
            end = min(len(ids) - 1, done + self.window // 2 if done else self.window)
            windows.append((ids[max(0, end - self.window) : end], ids[done + 1 : end + 1]))
            done = end
        return windows


def score(sums: Floats) -> Floats:
    return np.exp(mean_of(0)(sums))
