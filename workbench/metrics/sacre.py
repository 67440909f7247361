"""What BLEU, chrF++ and TER take from sacrebleu: tokenisers, settings and signatures."""

from abc import abstractmethod
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Any

from workbench.metrics.options import Options
from workbench.scorer import Scorer


class SacreScorer(Scorer):
    """Computes the same statistics as a sacrebleu metric, in the same order."""

    needs = ("references",)
    batch_size = 30_000
    name: str

    def __init__(self, options: Options) -> None:
        self.options = options

    @abstractmethod
    def create_original(self) -> Any:
        """sacrebleu's metric with these options."""

    @cached_property
    def original(self) -> Any:
        return self.create_original()

    @cached_property
    def key(self) -> str:
        return f"{self.name}|{self._signature(None)}"

    def signature(self, reference_counts: Sequence[int]) -> str:
        counts = {int(count) for count in reference_counts}
        return self._signature(counts.pop() if len(counts) == 1 else -1)

    def _signature(self, references: int | None) -> str:
        metric = copy(self.original)
        metric.num_refs = references
        return str(metric.get_signature())
