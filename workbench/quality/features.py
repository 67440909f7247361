"""Outputs as blocks of numbers, and the scaling of those blocks that is learnt from training texts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.analysis.fields import Mask, Positions
from workbench.quality.embedding import POOLINGS, Progress, quietly
from workbench.quality.judgements import Item
from workbench.quality.pretrained import Readings
from workbench.quality.signals import BAGS, describe

_BUCKETS = 1 << 20
_WAVES = 600
_MOST_DEVIATIONS = 5

# Each has a row for each item. Bags of terms are sparse.
Blocks = dict[str, Any]
Arrays = dict[str, NDArray]


def raw_blocks(items: Sequence[Item], readings: Readings | None, progress: Progress = quietly) -> Blocks:
    from scipy import sparse
    from sklearn.feature_extraction import FeatureHasher

    hasher = FeatureHasher(_BUCKETS, input_type="string", alternate_sign=False, dtype=np.float32)
    numbers: list[list[float]] = []
    hashed: dict[str, list[Any]] = {name: [] for name in BAGS}
    # A few hundred at a time, since the terms take far more room than their counts.
    for start in range(0, len(items), 256):
        progress("Aligning facts", start, len(items))
        described = [describe(item) for item in items[start : start + 256]]
        numbers += [row for row, _ in described]
        for name in BAGS:
            hashed[name].append(hasher.transform(bags[name] for _, bags in described))
    blocks = {"signals": np.array(numbers, dtype=np.float32)}
    blocks |= {name: sparse.csr_array(sparse.vstack(parts)) for name, parts in hashed.items()}
    if readings:
        blocks["signals"] = np.hstack([blocks["signals"], readings.flags], dtype=np.float32)
        blocks |= dict(
            zip(POOLINGS, np.hsplit(readings.embeddings.astype(np.float32), len(POOLINGS)), strict=True)
        )
    return blocks


def has_words(blocks: Blocks) -> Mask:
    """The first signal grows from 0 with the number of words."""
    return blocks["signals"][:, 0] > 0


def learn_scaling(blocks: Blocks, rows: Positions) -> Arrays:
    """From the training rows alone."""
    scaling, terms = {}, {}
    for name, block in blocks.items():
        if name in BAGS:
            texts = np.bincount(block[rows].indices, minlength=_BUCKETS)
            terms[f"{name}/terms"] = kept = np.flatnonzero(texts > 1).astype(np.int32)
            scaling[f"{name}/idf"] = 1 + np.log((1 + len(rows)) / (1 + texts[kept]))
        else:
            spread = block[rows].std(axis=0)
            scaling[f"{name}/mean"] = block[rows].mean(axis=0)
            scaling[f"{name}/spread"] = np.where(spread > 1e-5, spread, np.inf)
    # Random Fourier features, with which a linear model follows curves and interactions of the signals.
    random = np.random.default_rng(0)
    scaling["curves/directions"] = random.normal(size=(blocks["signals"].shape[1], _WAVES))
    scaling["curves/phases"] = random.uniform(0, 2 * np.pi, _WAVES)
    return terms | {name: values.astype(np.float32) for name, values in scaling.items()}


def scaled(blocks: Blocks, scaling: Mapping[str, NDArray]) -> Blocks:
    """Every row of every block gets a length of about 1."""
    from sklearn.preprocessing import normalize

    found = {}
    for name, block in blocks.items():
        if name in BAGS:
            weighted = block[:, scaling[f"{name}/terms"]]
            weighted.data = (1 + np.log(weighted.data)) * scaling[f"{name}/idf"][weighted.indices]
            found[name] = normalize(weighted)
        else:
            deviations = (block - scaling[f"{name}/mean"]) / scaling[f"{name}/spread"]
            found[name] = deviations.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS) / block.shape[1] ** 0.5
    waves = np.cos(found["signals"] @ scaling["curves/directions"] + scaling["curves/phases"])
    return found | {"curves": waves * (2 / _WAVES) ** 0.5}
