"""NLTK's METEOR. It has no paraphrases or function words, so it is not comparable with METEOR 1.5."""

import threading
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from types import SimpleNamespace

from workbench.metrics.arithmetic import countable, mean_of
from workbench.metrics.challenge import ChallengeScorer
from workbench.metrics.nltk_data import WORDNET, require
from workbench.metrics.options import Options
from workbench.records import Case
from workbench.scorer import Measurements, Metric

# NLTK's WordNet reader shares its open files between threads.
_reading_wordnet = threading.Lock()


def metric(options: Options) -> Metric:
    return Metric("meteor-nltk", "METEOR (NLTK)", Meteor(options), mean_of(0), decimals=3)


class Meteor(ChallengeScorer):
    """Statistics: the best score among the references, and 1."""

    batch_size = 4000
    width = 2

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.method = f"meteor-nltk|nltk:{version('nltk')}|case:lc|wordnet:3.0"

    def measure(self, cases: Sequence[Case]) -> Measurements:
        from nltk.corpus import wordnet
        from nltk.stem import PorterStemmer
        from nltk.translate.meteor_score import meteor_score

        split = self.splitter()
        require(WORDNET)
        scores = []
        with _reading_wordnet:
            # Looking words up again for every pair of texts is most of NLTK's time.
            stemmer = SimpleNamespace(stem=cache(PorterStemmer().stem))
            synonyms = SimpleNamespace(synsets=cache(wordnet.synsets))
            for case in cases:
                references = [split(reference) for reference in case.input.references]
                scores += [
                    meteor_score(references, split(text), stemmer=stemmer, wordnet=synonyms)
                    for text in case.texts
                ]
        return countable(scores, self.width)
