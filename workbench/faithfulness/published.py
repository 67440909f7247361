"""The published method: two NLI tests with a large model (Dušek and Kasner 2020)."""

from collections.abc import Mapping, Sequence

from workbench.faithfulness import nli
from workbench.faithfulness.alignment import align
from workbench.faithfulness.judgement import FactVerdict, Judgement, Method
from workbench.faithfulness.pieces import in_pieces
from workbench.faithfulness.templates import checked, fill
from workbench.faithfulness.values import predicate_words, spaced
from workbench.models import Model
from workbench.records import Case, Input, Triple
from workbench.scorer import Floats


class DusekKasner(Method):
    """The text must entail each fact, and all facts together must entail the text."""

    batch_size = 4

    def __init__(
        self, lang: str = "en", templates: Mapping[str, str] | None = None, model: Model = nli.ROBERTA_LARGE
    ) -> None:
        self.models = (model,)
        self._templates = checked(templates)
        if lang != "en":
            self.caveat = f"This method's model reads English only; its flags on '{lang}' are unmeasured."

    @property
    def key(self) -> str:
        return f"flags:dusek-kasner|v:2|nli:{self.models[0].identity}"

    def context(self, item: Input) -> object:
        return [item.triples, [self._sentence(triple) for triple in item.triples]]

    def judge(self, cases: Sequence[Case]) -> list[Judgement]:
        return [self._judge(case.input.triples, text) for case in cases for text in case.texts]

    def _sentence(self, triple: Triple) -> str:
        """By the user's template, or else the paper's back-off template."""
        subject, predicate, object_ = triple
        template = self._templates.get(predicate) or f"The {predicate_words(predicate)} of <s> is <o>."
        return fill(template, spaced(subject).strip('"'), spaced(object_).strip('"'))

    def _judge(self, triples: Sequence[Triple], text: str) -> Judgement:
        if not text.strip():
            return Judgement.of_empty_text(len(triples))
        sentences = [self._sentence(triple) for triple in triples]
        facts = []
        for sentence, spans in zip(sentences, align(triples, text), strict=True):
            row = self._test((text, sentence))
            evidence = f"Tested “{sentence}” against the text: {nli.describe(row)}."
            if row.argmax() == 0:
                facts.append(FactVerdict("said", float(row[0]), spans, evidence=evidence))
            else:
                facts.append(FactVerdict("omitted", float(row[0]), evidence=evidence))
        row = self._test((" ".join(sentences), text))
        return Judgement(
            facts,
            omission_score=1 - min((fact.probability for fact in facts), default=1.0),
            hallucination=bool(row.argmax() != 0),
            hallucination_score=1 - float(row[0]),
            evidence=f"Tested the text against all facts: {nli.describe(row)}.",
            hallucination_probability=1 - float(row[0]),
        )

    def _test(self, pair: nli.Pair) -> Floats:
        model = nli.once(nli.Nli, self.models[0])
        return in_pieces(pair, model.fits, lambda piece: model.probabilities([piece])[0])
