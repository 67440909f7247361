"""The tokens of the WebNLG challenges' evaluation script: razdel's for Russian, otherwise NLTK's."""

from importlib.metadata import version

from workbench.metrics.nltk_data import PUNKT, require
from workbench.metrics.options import Options
from workbench.metrics.tokens import Splitter
from workbench.scorer import Scorer


class ChallengeScorer(Scorer):
    needs = ("references",)
    batch_size = 8000
    # The start of the signature.
    method: str

    def __init__(self, options: Options) -> None:
        self._package = "razdel" if options.language == "ru" else "nltk"

    @property
    def key(self) -> str:
        return f"{self.method}|tok:{self._package}-{version(self._package)}"

    def splitter(self) -> Splitter:
        if self._package == "razdel":
            from razdel import tokenize

            return lambda text: [word for token in tokenize(text) for word in token.text.split()]
        from nltk import word_tokenize

        require(PUNKT)
        return word_tokenize
