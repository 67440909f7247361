"""Translation edit rate (Snover et al. 2006), equal to sacrebleu's."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.metrics.arithmetic import ratio
from workbench.metrics.options import Options
from workbench.metrics.sacre import SacreScorer
from workbench.metrics.tokens import Integers, all_texts, in_parallel, layout, number_tokens, output_cases
from workbench.records import Case
from workbench.scorer import Floats, Measurements, Metric


def metric(options: Options) -> Metric:
    return Metric("ter", "TER", Ter(options), score, higher_is_better=False)


class Ter(SacreScorer):
    """Statistics: the fewest edits that reach any reference, and the references' mean length."""

    name = "ter"
    width = 2

    def create_original(self) -> Any:
        from sacrebleu.metrics import TER

        return TER()

    def measure(self, cases: Sequence[Case]) -> Measurements:
        from workbench.metrics.ter_kernel import fewest_edits

        # With its default settings, sacrebleu's TER tokeniser does no more than this.
        tokens = number_tokens(map(str.lower, all_texts(cases)), str.split)
        vocabulary = tokens.ids.max(initial=0) + 1

        def measure(rows: Integers) -> Floats:
            outputs, cases = output_cases(rows)
            first, end = cases[:, 0], cases[:, 1]
            edits = fewest_edits(tokens.ids, tokens.starts, outputs, cases, vocabulary)
            return np.column_stack([edits, (tokens.starts[end] - tokens.starts[first]) / (end - first)])

        return Measurements(in_parallel(measure, layout(cases)))


def score(sums: Floats) -> Floats:
    edits, length = sums[..., 0], sums[..., 1]
    return 100 * np.where(length > 0, ratio(edits, length), edits > 0)
