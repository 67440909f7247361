"""Stratified samples with known inclusion probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from workbench.analysis.fields import Positions
from workbench.scorer import Floats

ALLOCATIONS = ("proportional", "equal")


@dataclass(frozen=True)
class Sample:
    dataset: str
    systems: list[str]
    # input_id, stratum, probability; and `system` in a sample of outputs.
    table: pd.DataFrame
    # The inputs that it was drawn from.
    frame: list[str]
    # How it was drawn, for the record.
    method: dict[str, Any]

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        return f"{describe(self.method)}\n{self.table}"


def describe(method: dict[str, Any]) -> str:
    strata = (
        f"stratified by {' and '.join(method['by'])} ({method['allocation']})"
        if method["by"]
        else "at random"
    )
    unit = " with ".join(filter(None, [method["unit"], method.get("filter")]))
    return f"{method['n']:,} of {method['population']:,} {unit}, {strata}, seed {method['seed']}"


def expected_counts(sizes: Floats, n: int, allocation: str) -> Floats:
    """Each stratum's share of the sample. What a small stratum cannot take goes to the others."""
    if allocation == "proportional":
        return sizes * n / sizes.sum()
    counts, left = np.zeros(len(sizes)), float(n)
    for done, index in enumerate(np.argsort(sizes, kind="stable")):
        counts[index] = min(sizes[index], left / (len(sizes) - done))
        left -= counts[index]
    return counts


def draw(
    strata: Sequence[Positions], n: int, allocation: str, random: np.random.Generator
) -> tuple[Positions, Positions, Floats]:
    """Exactly `n` members, with their strata's indices and their inclusion probabilities.

    Shares are rounded at random, so that the members of a stratum too small for a whole place keep their chance.
    """
    sizes = np.array([len(members) for members in strata], dtype=float)
    expected = expected_counts(sizes, n, allocation)
    edges = np.floor(np.round(np.cumsum(expected), 9) + random.random()).astype(int)
    counts = np.diff(edges, prepend=0)
    members = [random.choice(each, count, replace=False) for each, count in zip(strata, counts, strict=True)]
    return (
        np.concatenate(members),
        np.repeat(np.arange(len(strata)), counts),
        np.repeat(expected / sizes, counts),
    )
