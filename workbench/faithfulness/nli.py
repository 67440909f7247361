"""Natural language inference models, loaded once for the process."""

import threading
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

import numpy as np

from workbench.errors import WorkbenchError
from workbench.models import Model
from workbench.scorer import Floats

ROBERTA_LARGE = Model("FacebookAI/roberta-large-mnli", "2a8f12d27941090092df78e4ba6f0928eb5eac98", 1430)
DEBERTA_XSMALL = Model("cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24", 290)
MULTILINGUAL = Model(
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    575,
)

# The columns of every result.
LABELS = ("entailment", "neutral", "contradiction")
MAX_TOKENS = 512

# A premise and a hypothesis.
Pair = tuple[str, str]
Loaded = TypeVar("Loaded")

_loaded: dict[Hashable, Any] = {}
_loading = threading.Lock()


class Nli:
    def __init__(self, model: Model) -> None:
        self._tokenizer, self._network = model.load("AutoModelForSequenceClassification")
        columns = {label.lower(): column for column, label in self._network.config.id2label.items()}
        if set(columns) != set(LABELS):
            raise WorkbenchError(f"{model.name} is not an NLI model: its labels are {', '.join(columns)}.")
        self._columns = [columns[label] for label in LABELS]
        self._lock = threading.Lock()

    def fits(self, pair: Pair) -> bool:
        with self._lock:
            return len(self._tokenizer(*pair)["input_ids"]) <= MAX_TOKENS

    def probabilities(self, pairs: Sequence[Pair]) -> Floats:
        """One row of `LABELS` for each pair, run one at a time."""
        import torch

        rows = []
        for pair in pairs:
            with self._lock, torch.inference_mode():
                encoded = self._tokenizer(*pair, return_tensors="pt").to(self._network.device)
                rows.append(self._network(**encoded).logits[0, self._columns].softmax(0).tolist())
        return np.array(rows, dtype=np.float64).reshape(-1, len(LABELS))


def once(loader: Callable[..., Loaded], *arguments: Hashable) -> Loaded:
    """The process's one copy of a model, however many threads ask for it."""
    with _loading:
        if (loader, arguments) not in _loaded:
            _loaded[loader, arguments] = loader(*arguments)
        return _loaded[loader, arguments]


def describe(row: Floats) -> str:
    return f"{LABELS[int(row.argmax())]} ({row.max():.0%})"
