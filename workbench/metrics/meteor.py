"""NLTK's METEOR. It has no paraphrases or function words, so it is not comparable with METEOR 1.5."""

import threading
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from types import SimpleNamespace

from workbench.metrics.arithmetic import countable, mean_of
from workbench.metrics.nltk_data import PUNKT, WORDNET, require
from workbench.metrics.options import Options
from workbench.records import Case
from workbench.scorer import Measurements, Metric, Scorer

# NLTK's WordNet reader shares its open files between threads.
_reading_wordnet = threading.Lock()


def metric(options: Options) -> Metric:
    return Metric("meteor-nltk", "METEOR (NLTK)", Meteor(), mean_of(0), decimals=3)


class Meteor(Scorer):
    """Statistics: the best score among the references, and 1."""

    needs = ("references",)
    batch_size = 4000
    width = 2

    @property
    def key(self) -> str:
        return f"meteor-nltk|case:lc|tok:nltk|wordnet:3.0|nltk:{version('nltk')}"

    def measure(self, cases: Sequence[Case]) -> Measurements:
        from nltk import word_tokenize
        from nltk.corpus import wordnet
        from nltk.stem import PorterStemmer
        from nltk.translate.meteor_score import meteor_score

        require(PUNKT)
        require(WORDNET)
        scores = []
        with _reading_wordnet:
            # Looking words up again for every pair of texts is most of NLTK's time.
            stemmer = SimpleNamespace(stem=cache(PorterStemmer().stem))
            synonyms = SimpleNamespace(synsets=cache(wordnet.synsets))
            for case in cases:
                references = [word_tokenize(reference) for reference in case.input.references]
                scores += [
                    meteor_score(references, word_tokenize(text), stemmer=stemmer, wordnet=synonyms)
                    for text in case.texts
                ]
        return countable(scores, self.width)
