"""The tokens of the WebNLG challenges' evaluation script: razdel's for Russian, otherwise NLTK's."""

import re
from importlib.metadata import version

from workbench.metrics.nltk_data import PUNKT, require
from workbench.metrics.options import Options
from workbench.metrics.tokens import Splitter
from workbench.scorer import Scorer

# An apostrophe before a single letter or digit that is not a clitic.
_OPENING_APOSTROPHE = re.compile(r"'(?![mtsdn])(?=\w\b)", re.IGNORECASE)


class ChallengeScorer(Scorer):
    needs = ("references",)
    batch_size = 8000
    # The start of the signature.
    method: str

    def __init__(self, options: Options) -> None:
        self._package = "razdel" if options.language == "ru" else "nltk"

    @property
    def key(self) -> str:
        return f"{self.method}|tok:webnlg|{self._package}:{version(self._package)}"

    def splitter(self) -> Splitter:
        return _razdel_splitter() if self._package == "razdel" else _nltk_splitter()


def _razdel_splitter() -> Splitter:
    from razdel import tokenize

    return lambda text: [word for token in tokenize(text) for word in token.text.split()]


def _nltk_splitter() -> Splitter:
    """`word_tokenize` as it was. Recent releases also split at dashes and after any opening apostrophe."""
    from nltk.tokenize import NLTKWordTokenizer, sent_tokenize

    require(PUNKT)
    words = NLTKWordTokenizer()
    words.STARTING_QUOTES = [*words.STARTING_QUOTES[:-1], (_OPENING_APOSTROPHE, "' ")]
    words.PUNCTUATION = [rule for rule in words.PUNCTUATION if not rule[0].fullmatch("–")]
    return lambda text: [word for sentence in sent_tokenize(text) for word in words.tokenize(sentence)]
