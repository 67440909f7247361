"""The one interface behind every computed value, metrics and flags alike."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from workbench.models import Model
from workbench.records import Case, Input

Floats = NDArray[np.float64]
Need = Literal["references", "triples"]


@dataclass(frozen=True)
class Measurements:
    """One row for each text of each case, in order."""

    statistics: Floats
    # Optional JSON evidence, stored beside the statistics.
    details: Sequence[str] | None = None


class Scorer(ABC):
    """Turns texts into statistics that can be summed over any slice.

    Creating one is cheap and contacts nothing: models load on the first `measure`.
    """

    # Inputs that lack one of these are never passed to `measure`.
    needs: tuple[Need, ...] = ()
    # About how many texts to measure between two saves: a few seconds of work.
    batch_size: int = 256
    # The number of statistics for each text.
    width: int
    # What it downloads on first use.
    models: Sequence[Model] = ()
    # Shown with every result, such as that the language is unmeasured.
    caveat: str | None = None
    # Whether its values say nothing about one output, and so are left out of examples.
    summary_only: bool = False

    @property
    @abstractmethod
    def key(self) -> str:
        """Everything but the texts that decides the statistics: method, settings, model revision."""

    def context(self, item: Input) -> object:
        """The part of an input that the statistics depend on, as a JSON value."""
        return [getattr(item, need) for need in self.needs]

    @abstractmethod
    def measure(self, cases: Sequence[Case]) -> Measurements:
        """Finite statistics for every text, or a `WorkbenchError` that says why there are none."""

    def signature(self, reference_counts: Sequence[int]) -> str:
        """The string to cite, given the distinct numbers of references among the scored inputs."""
        return self.key

    def __getstate__(self) -> dict[str, object]:
        """A cluster's worker gets the settings, and loads its own models and tokenisers."""
        cached = {name for name in vars(self) if isinstance(getattr(type(self), name, None), cached_property)}
        return {name: value for name, value in vars(self).items() if name not in cached}


@dataclass(frozen=True)
class Metric:
    """A score of summed statistics. Several metrics may share one scorer's statistics."""

    name: str
    label: str
    scorer: Scorer
    # Maps sums of shape (..., width) to scores of shape (...), so that a bootstrap is one call.
    score: Callable[[Floats], Floats]
    # None where neither direction is better, as for length.
    higher_is_better: bool | None = True
    # For a proportion: the columns that count its events and its trials.
    rate: tuple[int, int] | None = None
    # The score of a single text, where that is not `score` (sentence BLEU uses the effective order).
    text_score: Callable[[Floats], Floats] | None = None
    decimals: int = 2


class RecordedScorer(Scorer):
    """Statistics that people or other programs supplied. They belong to a system, and cannot be computed."""

    @abstractmethod
    def recorded(self, systems: Sequence[str]) -> Floats:
        """Shape (systems, inputs, width): NaN where nothing is recorded for the current text."""

    def measure(self, cases: Sequence[Case]) -> Measurements:
        raise TypeError("Recorded statistics are read, not measured.")
