"""A DeBERTa-v3 NLI model, adapted to give a verdict on every fact and every word in one pass.

It runs the pretrained weights itself, because that allows three things that `transformers` does not:
low-rank updates, the aligner's marks and links as inputs, and attention to only the distances that occur.
"""

from collections.abc import Hashable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from workbench.faithfulness.encoding import Encoded
from workbench.faithfulness.marks import Match, Named, Role

RANK = 8


class Adapted(nn.Module):
    """Frozen linear layers side by side, plus a learnt low-rank update (LoRA)."""

    def __init__(self, *layers: nn.Linear) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.cat([layer.weight for layer in layers]), requires_grad=False)
        self.bias = nn.Parameter(torch.cat([layer.bias for layer in layers]), requires_grad=False)
        outputs, inputs = self.weight.shape
        self.down = nn.Parameter(torch.randn(RANK * len(layers), inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, RANK * len(layers)))
        self._merged: tuple[Tensor, Tensor] | None = None

    def merge(self) -> None:
        """Fold the update into the weights. oneDNN multiplies them in float32 too, on some CPUs twice as fast."""
        weight, bias = self.weight + self.up @ self.down, self.bias.data
        if weight.is_cpu and torch.backends.mkldnn.is_available():
            weight, bias = weight.to_mkldnn(), bias.to_mkldnn()
        self._merged = weight, bias
        del self.weight

    def forward(self, states: Tensor) -> Tensor:
        if self._merged is None:
            rows = states.flatten(0, -2)
            frozen = functional.linear(rows, self.weight, self.bias)
            return frozen.addmm(rows @ self.down.T, self.up.T).unflatten(0, states.shape[:-1])
        weight, bias = self._merged
        return functional.linear(states.to_mkldnn() if weight.is_mkldnn else states, weight, bias).to_dense()


class Layer(nn.Module):
    def __init__(self, source: Any) -> None:
        super().__init__()
        attention = source.attention.self
        self.heads = attention.num_attention_heads
        self.project = Adapted(attention.query_proj, attention.key_proj, attention.value_proj)
        self.mix, self.mix_norm = Adapted(source.attention.output.dense), source.attention.output.LayerNorm
        self.widen = Adapted(source.intermediate.dense)
        self.narrow, self.narrow_norm = Adapted(source.output.dense), source.output.LayerNorm
        # How much more each head attends to a linked token: on its own side, and on the other.
        self.link_bias = nn.Parameter(torch.zeros(self.heads, 2))

    def forward(self, states: Tensor, distances: Tensor, padding: Tensor, links: Tensor) -> Tensor:
        query, key, value = self._split(states)
        distance_query, distance_key, _ = self._split(distances[None])
        scale = (3 * query.shape[-1]) ** -0.5
        query = query * scale
        scores = query @ key.mT + padding.to(query.dtype)
        scores = scores + (self.link_bias @ links).view_as(scores)
        scores = scores + _by_offset(query, distance_key[:, 0].flip(1))
        scores = scores + _by_offset(key, distance_query[:, 0] * scale).mT
        attended = (scores.softmax(-1) @ value).permute(1, 2, 0, 3).flatten(2)
        states = self.mix_norm(states + self.mix(attended))
        return self.narrow_norm(states + self.narrow(functional.gelu(self.widen(states))))

    def _split(self, states: Tensor) -> Sequence[Tensor]:
        """Queries, keys and values, each of shape (heads, batch, length, size)."""
        return (
            self.project(states)
            .unflatten(-1, (3, self.heads, -1))
            .permute(2, 3, 0, 1, 4)
            .contiguous()
            .unbind()
        )


def _by_offset(vectors: Tensor, table: Tensor) -> Tensor:
    """Entry (i, j) is vector i times the table's row for j - i. The rows run from -length to length."""
    heads, batch, length, _ = vectors.shape
    products = (vectors.flatten(1, 2) @ table.mT).view(heads, batch, -1)
    return products[..., length:].view(heads, batch, length, 2 * length)[..., :length]


def _columns(item: Encoded) -> Tensor:
    """For each token: its id, the three parts of its mark, and its link as a number, 0 for none."""
    numbers: dict[Hashable, int] = {None: 0}
    return torch.tensor(
        [
            (token, mark.match, mark.role, mark.named, numbers.setdefault(mark.link, len(numbers)))
            for token, mark in zip(item.tokens, item.marks, strict=True)
        ]
    )


class Network(nn.Module):
    def __init__(self, pretrained: Any) -> None:
        super().__init__()
        source, size = pretrained.deberta.requires_grad_(False), pretrained.config.hidden_size
        self.tokens, self.token_norm = source.embeddings.word_embeddings, source.embeddings.LayerNorm
        self.distances = nn.Parameter(source.encoder.get_rel_embedding(), requires_grad=False)
        self.farthest = source.encoder.max_relative_positions
        self.layers = nn.ModuleList(Layer(layer) for layer in source.encoder.layer)
        # One row for each match in each role, then one for each degree of naming in each role.
        self.marks = nn.Parameter(torch.zeros((len(Match) + len(Named)) * len(Role), size))
        # Log-odds that a fact is not said, and that it is then distorted rather than omitted.
        self.fact_head = nn.Linear(2 * size, 2)
        # Log-odds that a word is unsupported, and that it is then intrinsic rather than extrinsic.
        self.word_head = nn.Linear(size, 2)

    def learnt(self) -> dict[str, nn.Parameter]:
        return {name: weights for name, weights in self.named_parameters() if weights.requires_grad}

    @torch.no_grad()
    def adopt(self, learnt: dict[str, Tensor]) -> None:
        """Take on trained weights, for inference only."""
        for name, weights in self.learnt().items():
            weights.copy_(learnt[name])
        for module in self.modules():
            if isinstance(module, Adapted):
                module.merge()

    def states(self, batch: Sequence[Encoded]) -> Tensor:
        device = self.marks.device
        rows = nn.utils.rnn.pad_sequence([_columns(item) for item in batch], batch_first=True).to(device)
        tokens, match, role, named, link = rows.unbind(-1)
        length, buckets = tokens.shape[1], len(self.distances) // 2
        lengths = torch.tensor([len(item.tokens) for item in batch], device=device)
        padding = -1e4 * (torch.arange(length, device=device) >= lengths[:, None, None])
        offsets = make_log_bucket_position(torch.arange(-length, length + 1), buckets, self.farthest)
        distances = self.distances[(offsets.long() + buckets).clamp(0, 2 * buckets - 1)]
        marks = self.marks[match * len(Role) + role] + self.marks[(len(Match) + named) * len(Role) + role]
        states = (self.token_norm(self.tokens(tokens)) + marks).to(distances.dtype)
        in_text = role >= Role.PROSE
        linked = (link[:, :, None] == link[:, None]) & (link[:, None] > 0)
        crosses = in_text[:, :, None] != in_text[:, None]
        links = torch.stack([linked & ~crosses, linked & crosses]).flatten(1).to(states.dtype)
        for layer in self.layers:
            states = layer(states, distances, padding, links)
        return states

    def forward(self, batch: Sequence[Encoded]) -> list[tuple[Tensor, Tensor]]:
        """For each item, two log-odds for each of its facts and two for each of its words."""
        results = []
        for item, states in zip(batch, self.states(batch).unbind(), strict=True):
            parts = [states[tokens.start : tokens.stop] for tokens in item.facts]
            pooled = torch.stack([torch.cat([part.mean(0), part.amax(0)]) for part in parts])
            results.append((self.fact_head(pooled).float(), self.word_head(states[item.words]).float()))
        return results
