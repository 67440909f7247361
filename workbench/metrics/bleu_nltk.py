"""NLTK's corpus BLEU with smoothing method 3, as the WebNLG challenges computed it."""

from collections.abc import Sequence

from workbench.metrics import bleu
from workbench.metrics.challenge import ChallengeScorer
from workbench.metrics.options import Options
from workbench.metrics.tokens import all_texts, layout, number_tokens
from workbench.records import Case
from workbench.scorer import Floats, Measurements, Metric


def metric(options: Options) -> Metric:
    return Metric("bleu-nltk", "BLEU (NLTK)", BleuNltk(options), score, decimals=3)


class BleuNltk(ChallengeScorer):
    """Statistics: BLEU's, except that NLTK counts at least one n-gram of each order in every output."""

    method = "bleu-nltk|case:mixed|smooth:method3"
    width = bleu.Bleu.width

    def measure(self, cases: Sequence[Case]) -> Measurements:
        statistics = bleu.bleu_statistics(number_tokens(all_texts(cases), self.splitter()), layout(cases))
        statistics[:, -bleu.ORDERS :] = statistics[:, -bleu.ORDERS :].clip(min=1)
        return Measurements(statistics)


def score(sums: Floats) -> Floats:
    return bleu.score(sums) / 100
