"""What the aligner tells the network about each word of the facts and of the text."""

from collections.abc import Hashable, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from workbench.faithfulness.alignment import ENOUGH, AlignedFact, Alignment
from workbench.faithfulness.mentions import terms_of
from workbench.faithfulness.values import Value
from workbench.faithfulness.words import Word, likeness, stem

# A mention that says this much of a value says it in full, or rounds it.
_WHOLE = 0.8


class Match(IntEnum):
    """Whether the other side lacks, resembles or has the word."""

    PUNCTUATION = 0
    ABSENT = auto()
    SIMILAR = auto()
    PRESENT = auto()


class Role(IntEnum):
    # In a fact.
    WORDING = 0
    QUALIFIER = auto()
    SUBJECT = auto()
    OBJECT = auto()
    # In the text.
    PROSE = auto()
    NAME = auto()


class Named(IntEnum):
    """How fully the text names the subject or object that the word belongs to."""

    NO_VALUE = 0
    NOWHERE = auto()
    INSIDE_ANOTHER = auto()
    PARTLY = auto()
    WHOLLY = auto()


class Mark(NamedTuple):
    match: Match
    role: Role
    named: Named = Named.NO_VALUE
    # Words with the same link name the same value, or are forms of one word.
    link: Hashable = None


class Marker:
    """Marks one piece of a text: the words at some of its positions, and the facts tested against them."""

    def __init__(self, alignment: Alignment, positions: Sequence[int]) -> None:
        self._alignment, self._positions, self._shown = alignment, positions, set(positions)
        self._text_keys = frozenset(alignment.words[position].key for position in positions)
        self._fact_keys: set[str] = set()
        self._values: dict[Value, None] = {}

    def mark_fact(self, fact: AlignedFact, sentence: str, words: Sequence[Word]) -> list[Mark]:
        self._fact_keys.update(fact.terms, (word.key for word in words))
        self._values.update(dict.fromkeys((fact.subject, fact.object)))
        marks = [Mark(_match(_best(w.key, self._text_keys)), Role.WORDING, link=_link(w)) for w in words]
        slots = [(fact.subject, Role.SUBJECT), (fact.object, Role.OBJECT)]
        # The longer first, since it may hold the other.
        for value, role in sorted(slots, key=lambda slot: -len(slot[0].full_name)):
            start = sentence.rfind(value.full_name) if role is Role.OBJECT else sentence.find(value.full_name)
            if start < 0 or value.answer is not None:
                continue
            end = start + len(value.full_name)
            sentence = sentence[:start] + " " * (end - start) + sentence[end:]
            named, respelt = self._how_named(value), self._respelt(value)
            for number, word in enumerate(words):
                if start <= word.start < start + len(value.name):
                    match = _match(respelt if word.key in terms_of(value.core) else 0)
                    marks[number] = Mark(max(match, marks[number].match), role, named, value)
                elif start <= word.start < end:
                    marks[number] = marks[number]._replace(role=Role.QUALIFIER)
        return marks

    def mark_text(self) -> list[Mark]:
        """Against the facts marked so far."""
        words, keys = self._alignment.words, frozenset(self._fact_keys)
        marks = {
            n: Mark(_match(_best(words[n].key, keys)), Role.PROSE, link=_link(words[n]))
            for n in self._positions
        }
        found = [(m, value) for value in self._values for m in self._alignment.mentions.get(value, ())]
        for mention, value in sorted(found, key=lambda pair: (pair[0].coverage, len(pair[0].words))):
            named = Named.WHOLLY if mention.coverage >= _WHOLE else Named.PARTLY
            match = _match(mention.coverage if mention.respelt and named is Named.WHOLLY else 0)
            for position in self._shown.intersection(mention.words):
                marks[position] = Mark(max(match, marks[position].match), Role.NAME, named, value)
        return [marks[position] for position in self._positions]

    def _how_named(self, value: Value) -> Named:
        own, anywhere = (
            max((m.coverage for m in mentions[value] if m.words[0] in self._shown), default=0.0)
            for mentions in (self._alignment.mentions, self._alignment.candidates)
        )
        if own >= _WHOLE:
            return Named.WHOLLY
        if anywhere >= _WHOLE:
            return Named.INSIDE_ANOTHER
        return Named.PARTLY if own >= ENOUGH else Named.NOWHERE

    def _respelt(self, value: Value) -> float:
        """Only the aligner knows that `2,777` is 2777, or `USA` the United States."""
        mentions = (m for m in self._alignment.candidates[value] if m.respelt and m.words[0] in self._shown)
        return max((m.coverage for m in mentions if m.coverage >= _WHOLE), default=0.0)


def _best(key: str, others: frozenset[str]) -> float:
    return 1.0 if key in others else max((likeness(key, other) for other in others), default=0.0)


def _match(score: float) -> Match:
    return Match.PRESENT if score > 0.9 else Match.SIMILAR if score else Match.ABSENT


def _link(word: Word) -> str | None:
    return stem(word.key) if word.is_content else None
