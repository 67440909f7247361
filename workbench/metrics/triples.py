"""Text-to-RDF: the WebNLG 2020 challenge's precision, recall and F1, and the same for whole triples."""

from collections.abc import Sequence

import numpy as np

from workbench.metrics.arithmetic import mean_of, ratio
from workbench.metrics.triple_pair import MATCHINGS, MEASURES
from workbench.metrics.triple_sets import match_triples, words_of
from workbench.metrics.triple_words import elements_of
from workbench.records import Case, Triple
from workbench.scorer import Floats, Measurements, Metric, Scorer

PAIR_METRICS = tuple(f"{measure}-{matching}" for matching in MATCHINGS for measure in MEASURES)
# Pairs come last, as `mean_of` expects.
STATISTICS = (*PAIR_METRICS, "whole", "offered", "wanted", "malformed", "pairs")
DEFAULT_TRIPLE_METRICS = tuple(f"f1-{matching}" for matching in MATCHINGS)
_LABELS = {"precision": "Precision", "recall": "Recall", "f1": "F1"}


class TripleScorer(Scorer):
    needs = ("triples",)
    batch_size = 4096
    width = len(STATISTICS)

    @property
    def key(self) -> str:
        return "triples|matching:webnlg2020|pairing:optimal|tok:nltk-words|version:1"

    def measure(self, cases: Sequence[Case]) -> Measurements:
        rows = [_statistics(case.input.triples, text) for case in cases for text in case.texts]
        return Measurements(np.array(rows, dtype=np.float64).reshape(-1, self.width))


def _statistics(gold: Sequence[Triple], output: str) -> list[float]:
    matches = match_triples(gold, output)
    wanted = {words_of(elements_of(triple)) for triple in gold}
    offered = {words_of(elements_of(match.candidate)) for match in matches if match.candidate}
    malformed = sum(match.status == "malformed" for match in matches)
    # The shorter set is padded with empty triples, which score nothing.
    pairs = max(len(gold), sum(match.line is not None for match in matches))
    sums = [sum(column) for column in zip(*(match.scores for match in matches), strict=True)]
    return [*sums, len(wanted & offered), len(offered) + malformed, len(wanted), malformed, pairs]


def _whole(measure: str, scorer: Scorer) -> Metric:
    whole, offered, wanted = (STATISTICS.index(name) for name in ("whole", "offered", "wanted"))
    out_of = {"precision": [offered], "recall": [wanted], "f1": [offered, wanted]}[measure]

    def score(sums: Floats) -> Floats:
        return ratio(sums[..., whole], sums[..., out_of].mean(axis=-1))

    return Metric(f"{measure}-triple", f"{_LABELS[measure]} (whole triples)", scorer, score, decimals=3)


def _metrics() -> dict[str, Metric]:
    scorer = TripleScorer()
    metrics = []
    for measure in ("f1", "precision", "recall"):
        for matching in MATCHINGS:
            name, label = f"{measure}-{matching}", f"{_LABELS[measure]} ({matching})"
            metrics.append(Metric(name, label, scorer, mean_of(STATISTICS.index(name)), decimals=3))
        metrics.append(_whole(measure, scorer))
    return {metric.name: metric for metric in metrics}


TRIPLE_METRICS = _metrics()
