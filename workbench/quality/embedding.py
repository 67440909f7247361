"""Pretrained features of a text: pooled states of a small NLI model's upper layers."""

import threading
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from workbench.faithfulness.nli import DEBERTA_XSMALL
from workbench.metrics.neural import NeuralScorer
from workbench.records import Case, Input
from workbench.scorer import Floats, Measurements
from workbench.store import results
from workbench.store.database import Database
from workbench.store.keys import text_key

# DeBERTa-v3 was pretrained to spot replaced words, and its states tell fluency far better than a sentence encoder's.
MODEL = DEBERTA_XSMALL
POOLINGS = ("middle layer", "upper layer", "upper layer's peaks")
_MIDDLE, _UPPER, _SIZE = 8, 11, 384
_NO_INPUT = Input("", ())
# Training and scoring may run in two threads, and share the model.
_ONE_AT_A_TIME = threading.Lock()

# Told what is being done, how much of it is done, and of how much.
Progress = Callable[[str, int, int], None]


def quietly(step: str, done: int, total: int) -> None:
    """Progress that nobody watches."""


class Embedding(NeuralScorer):
    auto_class = "AutoModel"
    width = _SIZE * len(POOLINGS)
    batch_size = 128

    @property
    def key(self) -> str:
        return f"embedding|model:{self.model.identity}|mean:{_MIDDLE},{_UPPER}|max:{_UPPER}"

    def measure(self, cases: Sequence[Case]) -> Measurements:
        import torch

        texts = [" ".join(text.split()) for case in cases for text in case.texts]
        # A text longer than the model's window is read in pieces.
        pieces = self.tokenizer(texts, truncation=True, max_length=512, return_overflowing_tokens=True)
        tokens = pieces["input_ids"]

        def read(index: int, states: Any) -> Floats:
            middle, upper = states[:, 1 : len(tokens[index])]
            return torch.cat([middle.mean(0), upper.mean(0), upper.amax(0)]).cpu().numpy()

        rows = np.array(self.run([{"input_ids": ids} for ids in tokens], read), dtype=np.float64)
        firsts = np.unique(pieces["overflow_to_sample_mapping"], return_index=True)[1]
        lengths = np.array([[len(ids) - 1] for ids in tokens])
        means = np.add.reduceat(rows[:, :-_SIZE] * lengths, firsts) / np.add.reduceat(lengths, firsts)
        # Three decimals take a fifth of the room in a store.
        return Measurements(np.hstack([means, np.maximum.reduceat(rows[:, -_SIZE:], firsts)]).round(3))

    @cached_property
    def network(self) -> Any:
        """Its first result is the two layers' states."""
        import torch

        network = super().network
        del network.encoder.layer[_UPPER:]
        network.register_forward_hook(
            lambda _, __, output: [torch.stack([output.hidden_states[n] for n in (_MIDDLE, _UPPER)], dim=1)]
        )
        return network


@cache
def embedder() -> Embedding:
    return Embedding(MODEL, output_hidden_states=True)


def embed(texts: Sequence[str], database: Database | None, progress: Progress) -> Floats:
    """With a store, each text is embedded only once."""
    scorer, distinct = embedder(), sorted(set(texts), key=lambda text: (len(text), text))
    keys = np.array([text_key(text) for text in distinct], dtype=np.int64)
    found = np.full((len(keys), scorer.width), np.nan)
    if database:
        found = results.statistics(database, scorer.key, scorer.width, np.zeros_like(keys), keys)
    lacking = np.flatnonzero(np.isnan(found[:, 0]))
    for start in range(0, len(lacking), scorer.batch_size):
        progress("Reading the texts", start, len(lacking))
        batch = lacking[start : start + scorer.batch_size]
        with _ONE_AT_A_TIME:
            measured = scorer.measure([Case(_NO_INPUT, [distinct[row] for row in batch])])
        found[batch] = measured.statistics
        if database:
            results.save(database, scorer.key, np.zeros_like(keys[batch]), keys[batch], measured)
    rows = {text: row for row, text in enumerate(distinct)}
    return found[[rows[text] for text in texts]]
