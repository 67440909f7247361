"""Any model that gives one number for a reference and an output, as BLEURT's PyTorch conversions do."""

from collections.abc import Sequence
from itertools import islice

from workbench.errors import WorkbenchError
from workbench.metrics.arithmetic import countable, mean_of
from workbench.metrics.neural import Encoding, NeuralScorer
from workbench.models import Model
from workbench.records import Case, Input
from workbench.scorer import Measurements, Metric


def metric(model: Model) -> Metric:
    return Metric(f"regression:{model.name}", model.name, Regression(model), mean_of(0), decimals=3)


class Regression(NeuralScorer):
    """Statistics: the model's highest value among the references, and 1."""

    needs = ("references",)
    width = 2
    auto_class = "AutoModelForSequenceClassification"

    @property
    def key(self) -> str:
        return f"regression|model:{self.model.identity}|references:max"

    def measure(self, cases: Sequence[Case]) -> Measurements:
        self.require_head(("ForSequenceClassification",), "a regression model")
        if (labels := self.network.config.num_labels) != 1:
            raise WorkbenchError(f"{self.model.name} is not a regression model: it has {labels} labels.")
        outputs = [(case.input, text) for case in cases for text in case.texts]
        encodings = [self._encode(item, other, text) for item, text in outputs for other in item.references]
        values = iter(self.run(encodings, lambda _, logits: logits.item()))
        return countable([max(islice(values, len(item.references))) for item, _ in outputs], self.width)

    def _encode(self, item: Input, reference: str, text: str) -> Encoding:
        # As a batch, since the tokeniser takes a lone empty second text for no second text.
        encoding = {name: rows[0] for name, rows in self.tokenizer([reference], [text]).items()}
        if (length := len(encoding["input_ids"])) > self.window:
            raise WorkbenchError(
                f"An output of input {item.id} and its reference make {length} tokens, but {self.model.name} "
                f"reads at most {self.window}. Use a model with a longer window, or leave that input out."
            )
        return encoding
