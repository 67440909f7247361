"""chrF++ (Popović 2017), equal to sacrebleu's."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.metrics.arithmetic import ratio
from workbench.metrics.ngrams import ngram_matches, ngram_totals
from workbench.metrics.options import Options
from workbench.metrics.sacre import SacreScorer
from workbench.metrics.tokens import (
    Integers,
    all_texts,
    in_parallel,
    layout,
    number_characters,
    number_tokens,
    pairs,
)
from workbench.records import Case
from workbench.scorer import Floats, Measurements, Metric

CHARACTER_ORDERS = 6
WORD_ORDERS = 2
BETA = 2


def metric(options: Options) -> Metric:
    return Metric("chrf++", "chrF++", Chrf(options), score)


class Chrf(SacreScorer):
    """Statistics, against the best reference: output, reference and shared n-grams of each order."""

    name = "chrf++"
    width = 3 * (CHARACTER_ORDERS + WORD_ORDERS)

    def create_original(self) -> Any:
        from sacrebleu.metrics import CHRF

        return CHRF(CHARACTER_ORDERS, WORD_ORDERS, BETA, lowercase=self.options.lowercase)

    def measure(self, cases: Sequence[Case]) -> Measurements:
        texts = [text.lower() if self.options.lowercase else text for text in all_texts(cases)]
        units = [
            (number_characters(texts), CHARACTER_ORDERS),
            (number_tokens(texts, str.split, self.original._remove_punctuation), WORD_ORDERS),
        ]
        totals = np.hstack([ngram_totals(tokens.lengths, orders) for tokens, orders in units]).astype(float)

        def measure(rows: Integers) -> Floats:
            outputs, references, firsts = pairs(rows)
            matches = np.hstack(
                [ngram_matches(tokens, rows, orders, pooled=False) for tokens, orders in units]
            )
            wanted = totals[references]
            statistics = np.stack([totals[outputs] * (wanted > 0), wanted, matches], axis=-1)
            statistics = statistics.reshape(-1, self.width)
            # The sort is stable, so the first of equally good references wins.
            return statistics[np.lexsort((-score(statistics), outputs))[firsts]]

        return Measurements(in_parallel(measure, layout(cases)))


def score(sums: Floats) -> Floats:
    """Rounds exactly as sacrebleu does, since the last bit can decide which reference is best."""
    precision = recall = orders = np.zeros(sums.shape[:-1])
    for column in range(0, sums.shape[-1], 3):
        written, wanted, shared = (sums[..., column + offset] for offset in range(3))
        precision = precision + ratio(shared, written)
        recall = recall + ratio(shared, wanted)
        orders = orders + ((written > 0) & (wanted > 0))
    precision, recall = ratio(precision, orders), ratio(recall, orders)
    return 100 * ratio((1 + BETA**2) * precision * recall, BETA**2 * precision + recall)
