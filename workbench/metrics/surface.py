"""Length, repetition and distinct n-grams, which need only the output."""

from collections.abc import Sequence

import regex

from workbench.metrics.arithmetic import countable, mean_of, ratio
from workbench.metrics.ngrams import count_ngrams
from workbench.metrics.options import Options
from workbench.records import Case
from workbench.scorer import Floats, Measurements, Metric, Scorer

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
# What lies between spaces, from its first letter or digit to its last.
_WORD = regex.compile(
    rf"[{_UNSPACED}]|[\p{{L}}\p{{N}}](?:[^\s{_UNSPACED}]*(?![{_UNSPACED}])[\p{{L}}\p{{M}}\p{{N}}])?"
)

_WORDS, _DISTINCT_WORDS, _BIGRAMS, _DISTINCT_BIGRAMS, _FOURGRAMS, _REPEATED_FOURGRAMS = range(6)


def length(options: Options) -> Metric:
    return Metric("length", "Length (words)", Surface(), mean_of(_WORDS), higher_is_better=None, decimals=1)


def repetition(options: Options) -> Metric:
    def score(sums: Floats) -> Floats:
        return ratio(sums[..., _REPEATED_FOURGRAMS], sums[..., _FOURGRAMS])

    rate = (_REPEATED_FOURGRAMS, _FOURGRAMS)
    return Metric("repetition", "Repetition", Surface(), score, higher_is_better=False, rate=rate, decimals=3)


def distinct(options: Options, order: int) -> Metric:
    different, total = {1: (_DISTINCT_WORDS, _WORDS), 2: (_DISTINCT_BIGRAMS, _BIGRAMS)}[order]

    def score(sums: Floats) -> Floats:
        return ratio(sums[..., different], sums[..., total], float("nan"))

    return Metric(f"distinct-{order}", f"Distinct-{order}", Surface(), score, decimals=3)


class Surface(Scorer):
    """Statistics: words, bigrams and 4-grams, each with those distinct or repeated within the text, and 1."""

    batch_size = 30_000
    width = 7

    @property
    def key(self) -> str:
        return "surface|case:lc|punct:no|scope:output"

    def measure(self, cases: Sequence[Case]) -> Measurements:
        return countable([_count(text) for case in cases for text in case.texts], self.width)


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _count(text: str) -> list[int]:
    found = words(text)
    bigrams, fourgrams = count_ngrams(found, 2), count_ngrams(found, 4)
    repeated = fourgrams.total() - len(fourgrams)
    return [len(found), len(set(found)), bigrams.total(), len(bigrams), fourgrams.total(), repeated]
