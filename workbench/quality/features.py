"""Outputs as blocks of numbers, and the scaling of those blocks that is learnt from training texts."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from workbench.analysis.fields import Positions
from workbench.quality.embedding import POOLINGS, embedder
from workbench.quality.judgements import Item
from workbench.quality.signals import BAGS, describe
from workbench.scorer import Floats

# Raise it whenever a feature changes in a way that the probes below might not show.
VERSION = 1
_PROBES: list[Item] = [
    (
        (("Oslo_Opera_House", "openingDate", "2008-04-12"), ("Oslo_Opera_House", "cost", "4.4e9"), ("Oslo", "x", "USA")),
        "The opera house, opened on 12th April 2008, cost 4.4 billion. It cost 4.4 billion in the United States.",
    ),
    (
        (("The Anchor", "familyFriendly", "no"), ("The Anchor", "priceRange", "cheap"), ("The Anchor", "food", "Thai")),
        "the anchor is not for children and has low prices",
    ),
]
_BUCKETS = 1 << 16
_WAVES = 600
_MOST_DEVIATIONS = 5

# Each has a row for each item. Bags of terms are sparse.
Blocks = dict[str, Any]
Arrays = dict[str, NDArray]


@cache
def features_version(pretrained: bool) -> str:
    """It also changes with the aligner's behaviour, which is no part of this package's own code."""
    seen = [([round(float(value), 6) for value in numbers], bags) for numbers, bags in map(describe, _PROBES)]
    digest = hashlib.sha256(repr([seen, embedder().key if pretrained else None]).encode())
    return f"{VERSION}.{digest.hexdigest()[:8]}"


def raw_blocks(items: Sequence[Item], embeddings: Floats | None) -> Blocks:
    from sklearn.feature_extraction import FeatureHasher

    hasher = FeatureHasher(_BUCKETS, input_type="string", alternate_sign=False, dtype=np.float32)
    numbers: list[list[float]] = []
    hashed: dict[str, list[Any]] = {name: [] for name in BAGS}
    # A few hundred at a time, since the terms take far more room than their counts.
    for start in range(0, len(items), 256):
        described = [describe(item) for item in items[start : start + 256]]
        numbers += [row for row, _ in described]
        for name in BAGS:
            hashed[name].append(hasher.transform(bags[name] for _, bags in described))
    blocks = {"signals": np.array(numbers, dtype=np.float32)}
    blocks |= {name: sparse.csr_array(sparse.vstack(parts)) for name, parts in hashed.items()}
    if embeddings is not None:
        blocks |= dict(zip(POOLINGS, np.hsplit(embeddings.astype(np.float32), len(POOLINGS)), strict=True))
    return blocks


def learn_scaling(blocks: Blocks, rows: Positions) -> Arrays:
    """From the training rows alone."""
    scaling = {}
    for name, block in blocks.items():
        if name in BAGS:
            texts = np.bincount(block[rows].indices, minlength=_BUCKETS)
            scaling[f"{name}/idf"] = np.where(texts > 1, 1 + np.log((1 + len(rows)) / (1 + texts)), 0)
        else:
            spread = block[rows].std(axis=0)
            scaling[f"{name}/mean"] = block[rows].mean(axis=0)
            scaling[f"{name}/spread"] = np.where(spread > 1e-5, spread, np.inf)
    # Random Fourier features, with which a linear model follows curves and interactions of the signals.
    random = np.random.default_rng(0)
    scaling["curves/directions"] = random.normal(size=(blocks["signals"].shape[1], _WAVES))
    scaling["curves/phases"] = random.uniform(0, 2 * np.pi, _WAVES)
    return {name: values.astype(np.float32) for name, values in scaling.items()}


def scaled(blocks: Blocks, scaling: Mapping[str, NDArray]) -> Blocks:
    """Every row of every block gets a length of about 1."""
    from sklearn.preprocessing import normalize

    found = {}
    for name, block in blocks.items():
        if name in BAGS:
            weighted = block.copy()
            weighted.data = (1 + np.log(block.data)) * scaling[f"{name}/idf"][block.indices]
            weighted.eliminate_zeros()
            found[name] = normalize(weighted)
        else:
            deviations = (block - scaling[f"{name}/mean"]) / scaling[f"{name}/spread"]
            found[name] = deviations.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS) / block.shape[1] ** 0.5
    waves = np.cos(found["signals"] @ scaling["curves/directions"] + scaling["curves/phases"])
    return found | {"curves": waves * (2 / _WAVES) ** 0.5}
