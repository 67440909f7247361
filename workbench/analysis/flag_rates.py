"""Flags as metrics."""

import numpy as np

from workbench.faithfulness import STATISTICS, Method
from workbench.scorer import Floats, Metric

# Label, what is counted, out of what, and whether more is better.
FLAG_RATES = {
    "omission-rate": ("Omissions per fact", "facts_not_said", "facts", False),
    "hallucination-rate": ("Hallucinations per output", "hallucination", "outputs", False),
    "entailed-rate": ("Share entailed", "entailed", "outputs", True),
    "incomplete-rate": ("Outputs with an omission", "omission", "outputs", False),
}


def flag_rate(name: str, method: Method) -> Metric:
    label, counted, out_of, higher_is_better = FLAG_RATES[name]
    events, trials = STATISTICS.index(counted), STATISTICS.index(out_of)

    def score(sums: Floats) -> Floats:
        return sums[..., events] / np.maximum(sums[..., trials], 1)

    return Metric(name, label, method, score, higher_is_better, rate=(events, trials), decimals=3)
