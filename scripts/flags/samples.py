"""A training sample: facts and a text, with labels that follow them through edits."""

import random
from collections.abc import Iterable
from dataclasses import dataclass

from workbench.faithfulness import Span
from workbench.faithfulness.alignment import ENOUGH, Alignment
from workbench.faithfulness.mentions import Mention, find_mentions
from workbench.faithfulness.values import read_value
from workbench.records import Triple

# One label for each character of the text.
SUPPORTED, UNKNOWN, EXTRINSIC, INTRINSIC = "s", "?", "e", "i"


@dataclass(frozen=True)
class Correct:
    """A text that says its facts and no more."""

    triples: tuple[Triple, ...]
    text: str
    lang: str = "en"


class Sample:
    def __init__(self, correct: Correct) -> None:
        self.triples, self.text, self.lang = list(correct.triples), correct.text, correct.lang
        self.statuses = ["said"] * len(self.triples)
        self.labels = SUPPORTED * len(self.text)
        self._alignment = Alignment([], "")

    def alignment(self) -> Alignment:
        if (self._alignment.triples, self._alignment.text) != (self.triples, self.text):
            self._alignment = Alignment(list(self.triples), self.text)
        return self._alignment

    def entities(self) -> list[str]:
        return list(dict.fromkeys(part for s, _, o in self.triples for part in (s, o)))

    def is_clean(self) -> bool:
        return set(self.labels) == {SUPPORTED} and set(self.statuses) == {"said"}

    def hints_at(self, raw: str, coverage: float = ENOUGH) -> bool:
        alignment = self.alignment()
        mentions = find_mentions(read_value(raw), alignment.words, alignment.numbers)
        return any(mention.coverage >= coverage for mention in mentions)

    def spans_of(self, raw: str) -> list[Span]:
        """The value's mentions, or none if one of them is partial and could not be edited cleanly."""
        alignment = self.alignment()
        mentions = [m for m in alignment.mentions.get(read_value(raw), ()) if m.coverage >= 0.3]
        if any(mention.coverage < 0.8 for mention in mentions):
            return []
        return alignment.join({position for mention in mentions for position in mention.extent})

    def only_mention(self, fact: int) -> Mention | None:
        """The mention that says the fact's object, if there is no doubt which it is."""
        return (
            self.alignment().facts[fact].mention if len(self.spans_of(self.triples[fact][2])) == 1 else None
        )

    def replace(self, span: Span, text: str, label: str | None = None) -> None:
        start, end = span
        label = label or self.labels[start]
        self.text = self.text[:start] + text + self.text[end:]
        self.labels = self.labels[:start] + label * len(text) + self.labels[end:]

    def label(self, span: Span, label: str) -> None:
        self.replace(span, self.text[span[0] : span[1]], label)

    def append(self, text: str, label: str = SUPPORTED) -> None:
        self.replace((len(self.text), len(self.text)), f" {text}", label)

    def insert_sentence(self, sentence: str, label: str, chance: random.Random) -> int:
        """After one of the text's sentences. Returns where it starts."""
        _, end = chance.choice(self.alignment().sentences or [(0, 0)])
        self.replace((end, end), f" {sentence}", label)
        return end + 1

    def extend(self, more: Correct) -> None:
        self.append(more.text)
        self.triples += more.triples
        self.statuses += ["said"] * len(more.triples)

    def rewrite(self, text: str) -> None:
        self.text, self.labels = text, SUPPORTED * len(text)

    def rename(self, old: str, new: str) -> bool:
        """On both sides, so that the labels hold."""
        spans = self.spans_of(old)
        for span in reversed(spans):
            self.replace(span, read_value(new).name)
        if spans:
            self.triples = [(new if s == old else s, p, new if o == old else o) for s, p, o in self.triples]
        return bool(spans)

    def misstate(self, fact: int, name: str) -> bool:
        """Write another name in place of the fact's object."""
        object_ = self.triples[fact][2]
        if sum(object_ in triple for triple in self.triples) > 1:
            return False
        self.replace(self.spans_of(object_)[0], name, INTRINSIC)
        self.statuses[fact] = "distorted"
        return True

    def distort(self, facts: Iterable[int]) -> None:
        for fact in facts:
            self.blame(fact, INTRINSIC, cues=False)
            self.statuses[fact] = "distorted"

    def blame(self, fact: int, label: str, *, cues: bool = True) -> None:
        """Label the words that say the fact. Unmatched words near them may say it too, so they are unknown."""
        alignment = self.alignment()
        aligned = alignment.facts[fact]
        mention = aligned.mention if aligned.mention and aligned.mention.coverage >= ENOUGH else None
        others = {
            position
            for other in alignment.facts
            if other.mention and other.object not in (aligned.object, aligned.subject)
            for position in (*other.mention.extent, *other.cues)
        }
        for position, word in enumerate(alignment.words):
            is_near = mention is None or (
                alignment.sentence_of[position] == alignment.sentence_of[mention.words[0]]
                and mention.words[0] - 7 <= position <= mention.words[-1] + 5
            )
            if mention and (position in mention.extent or (cues and position in set(aligned.cues) - others)):
                self.label((word.start, word.end), label)
            elif is_near and position not in others and self.labels[word.start] == SUPPORTED:
                self.label((word.start, word.end), UNKNOWN)
