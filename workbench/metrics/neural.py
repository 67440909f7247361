"""What the metrics that run a pretrained model share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from workbench.errors import WorkbenchError
from workbench.models import Model
from workbench.scorer import Scorer

# Token numbers under "input_ids", and whatever else the tokeniser gives for each token.
Encoding = Mapping[str, Sequence[int]]

_TOKENS_PER_BATCH = {"cpu": 768, "cuda": 8192}


class NeuralScorer(Scorer):
    """A scorer whose model loads on first use."""

    batch_size = 96
    auto_class: str

    def __init__(self, model: Model, **load_options: Any) -> None:
        self.model = model
        self.models = (model,)
        self._load_options = load_options

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        tokenizer, network = self.model.load(self.auto_class, **self._load_options)
        use_onednn(network)
        return tokenizer, network

    @property
    def tokenizer(self) -> Any:
        return self._loaded[0]

    @property
    def network(self) -> Any:
        return self._loaded[1]

    @property
    def window(self) -> int:
        """The most tokens that the model reads at once."""
        limit = self.tokenizer.model_max_length
        return min(limit, getattr(self.network.config, "max_position_embeddings", limit))

    def require_head(self, endings: tuple[str, ...], purpose: str) -> None:
        """transformers would give a model of another kind a new head, with random weights."""
        architectures = self.network.config.architectures or []
        if not any(name.endswith(endings) for name in architectures):
            found = ", ".join(architectures) or "not stated"
            raise WorkbenchError(f"{self.model.name} is not {purpose}: its architecture is {found}.")

    def run(self, encodings: Sequence[Encoding], read: Callable[[int, Any], Any]) -> list[Any]:
        """`read(index, output)` for each encoding, `output` being its row of the network's first result."""
        import torch

        device, padding = self.network.device, getattr(self.network.config, "pad_token_id", None) or 0
        lengths = [len(encoding["input_ids"]) for encoding in encodings]
        results: list[Any] = [None] * len(encodings)
        for batch in _batches(lengths, _TOKENS_PER_BATCH[device.type]):
            rows = [{**encodings[index], "attention_mask": [1] * lengths[index]} for index in batch]
            tensors = {
                name: torch.nn.utils.rnn.pad_sequence(
                    [torch.tensor(row[name]) for row in rows],
                    batch_first=True,
                    padding_value=padding if name == "input_ids" else 0,
                ).to(device)
                for name in rows[0]
            }
            with torch.inference_mode():
                try:
                    outputs = self.network(**tensors)[0]
                except (IndexError, RuntimeError, ValueError) as error:
                    raise WorkbenchError(f"The model {self.model.name} failed: {error}") from error
                for index, output in zip(batch, outputs, strict=True):
                    results[index] = read(index, output)
        return results


def use_onednn(network: Any) -> None:
    """Runs linear layers through oneDNN, still in float32: twice the default's speed on AMD processors."""
    import torch

    def forward(weight: Any, bias: Any, values: Any) -> Any:
        return torch.nn.functional.linear(values.to_mkldnn(), weight, bias).to_dense()

    vectorised = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    if network.device.type == "cpu" and torch.backends.mkldnn.is_available() and vectorised:
        for layer in network.modules():
            if type(layer) is torch.nn.Linear:
                layer.forward = partial(forward, layer.weight, layer.bias)  # type: ignore[method-assign]


def _batches(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Indices in batches of similar length, so that little work goes into padding."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
    start = 0
    while start < len(order):
        size = max(1, tokens // lengths[order[start]])
        yield order[start : start + size]
        start += size
