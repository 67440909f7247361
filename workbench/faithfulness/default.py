"""The default method: an aligner and one pass of a small adapted NLI model for each text."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from workbench.faithfulness import nli
from workbench.faithfulness.alignment import Alignment
from workbench.faithfulness.evidence import fact_verdict, unsupported_spans
from workbench.faithfulness.judgement import Judgement, Method
from workbench.faithfulness.reader import Reader, Reading
from workbench.faithfulness.scoring import Calibration, probability, signals
from workbench.faithfulness.templates import checked
from workbench.faithfulness.verbaliser import verbalise
from workbench.records import Case, Input, Triple

WEIGHTS = Path(__file__).parent / "weights"
BASE_MODELS = {"english": nli.DEBERTA_XSMALL, "multilingual": nli.MULTILINGUAL}
# Raise it with any change of code that changes a judgement, so that stored ones are not reused.
_VERSION = 4


class Default(Method):
    def __init__(self, lang: str = "en", templates: Mapping[str, str] | None = None) -> None:
        self.adapter = "english" if lang == "en" else "multilingual"
        self.models = (BASE_MODELS[self.adapter],)
        self.batch_size = 64 if lang == "en" else 16
        self._templates = checked(templates)
        if lang not in ("en", "ru"):
            self.caveat = (
                f"Flags in '{lang}' come from a multilingual model whose accuracy was measured only on Russian. "
                "Read some before you report a rate."
            )

    @property
    def key(self) -> str:
        return f"flags:default|v:{_VERSION}|nli:{self.models[0].identity}|weights:{_digest(self.adapter)}"

    def context(self, item: Input) -> object:
        return [
            item.triples,
            self._sentences(item.triples),
            [self._templates.get(p) for _, p, _ in item.triples],
        ]

    def judge(self, cases: Sequence[Case]) -> list[Judgement]:
        calibration = Calibration(
            **json.loads((WEIGHTS / f"{self.adapter}.json").read_text(encoding="utf-8"))
        )
        return [
            self._decide(alignment, reading, calibration)
            if reading
            else Judgement.of_empty_text(len(alignment.facts))
            for alignment, reading in self.read(cases)
        ]

    def read(self, cases: Sequence[Case]) -> list[tuple[Alignment, Reading | None]]:
        """What the aligner and the network find in each text. A text without words has no reading."""
        alignments = [
            Alignment(case.input.triples, text, self._templates) for case in cases for text in case.texts
        ]
        worded = [
            (alignment, self._sentences(alignment.triples)) for alignment in alignments if alignment.words
        ]
        reader = nli.once(Reader, self.models[0], WEIGHTS / f"{self.adapter}.safetensors") if worded else None
        readings = iter(reader.read(worded) if reader else [])
        return [(alignment, next(readings) if alignment.words else None) for alignment in alignments]

    def _sentences(self, triples: Sequence[Triple]) -> list[str]:
        return [verbalise(triple, self._templates, qualified=True) for triple in triples]

    def _decide(self, alignment: Alignment, reading: Reading, calibration: Calibration) -> Judgement:
        unsaid = probability(reading.facts[:, 0])
        doubt = probability(reading.words[:, 0])
        hallucination = bool(doubt.max() > 0.5)
        spans = unsupported_spans(alignment, doubt, probability(reading.words[:, 1])) if hallucination else []
        facts = [
            fact_verdict(alignment, fact, sentence, 1 - float(chance), bool(kind > 0), spans)
            for fact, sentence, chance, kind in zip(
                alignment.facts, self._sentences(alignment.triples), unsaid, reading.facts[:, 1], strict=True
            )
        ]
        found = signals(alignment, reading)
        return Judgement(
            facts,
            omission_score=sum(weight * found[name] for name, weight in calibration.omission.items()),
            hallucination=hallucination,
            hallucination_score=sum(
                weight * found[name] for name, weight in calibration.hallucination.items()
            ),
            unsupported=spans,
            evidence=f"Tested every word against the facts: the most doubtful is {doubt.max():.0%} likely to be "
            "unsupported.",
            hallucination_probability=float(doubt.max()),
        )


@cache
def _digest(adapter: str) -> str:
    # Parsed, since a checkout may change the line endings of JSON.
    calibration = json.dumps(json.loads((WEIGHTS / f"{adapter}.json").read_bytes()))
    return hashlib.sha256(
        calibration.encode() + (WEIGHTS / f"{adapter}.safetensors").read_bytes()
    ).hexdigest()[:10]
