"""Which words of a text say which fact, without a model."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from workbench.faithfulness.judgement import Span
from workbench.faithfulness.mentions import Mention, find_mentions, terms_of
from workbench.faithfulness.values import Value, predicate_words, read_value
from workbench.faithfulness.verbaliser import default_template
from workbench.faithfulness.words import find_numbers, likeness, split_sentences, split_words, stem
from workbench.records import Triple

# A mention that says less of a name than this is not shown as saying it.
ENOUGH = 0.45
# How many words from its object a predicate's word may stand.
_REACH = 8


@dataclass(frozen=True)
class AlignedFact:
    subject: Value
    object: Value
    # The mention of the object that says this fact.
    mention: Mention | None
    # The words that could say the predicate, and the positions of those found near the mention.
    terms: tuple[str, ...]
    cues: tuple[int, ...]


class Alignment:
    """A text with the mentions of an input's subjects and objects, shared out among its facts."""

    def __init__(self, triples: Sequence[Triple], text: str, templates: Mapping[str, str] | None = None):
        self.triples, self.text = triples, text
        self.words = split_words(text)
        self.numbers = find_numbers(text, self.words)
        self.sentences = split_sentences(text)
        self.sentence_of = self._number_sentences()
        pairs = [(read_value(subject), read_value(object_)) for subject, _, object_ in triples]
        values = dict.fromkeys(value for pair in pairs for value in pair if value.answer is None)
        # Every mention, and then those that are not just part of another name.
        self.candidates = {value: find_mentions(value, self.words, self.numbers) for value in values}
        self.mentions = self._settle_overlaps()
        self.named = {
            n for found in self.mentions.values() for m in found if m.coverage >= ENOUGH for n in m.words
        }
        self.facts: list[AlignedFact] = []
        for (subject, object_), (_, predicate, _) in zip(pairs, triples, strict=True):
            template = (templates or {}).get(predicate) or default_template(predicate, object_)
            wording = template.replace("<s>", "").replace("<o>", "")
            terms = tuple(dict.fromkeys(terms_of(f"{predicate_words(predicate)} {wording}")))
            self.facts.append(self._place(subject, object_, terms))

    def spans(self, fact: AlignedFact) -> list[Span]:
        """The fact's object and predicate, and its subject where no other fact has it."""
        mention = fact.mention
        if mention is None or mention.coverage < ENOUGH:
            return []
        positions = {*mention.extent, *fact.cues}
        uses = Counter(value for other in self.facts for value in (other.subject, other.object))
        if uses[fact.subject] == 1:
            subjects = [m for m in self.mentions.get(fact.subject, ()) if m.coverage >= ENOUGH]
            if subjects:
                nearest = min(subjects, key=lambda m: (-m.coverage, distance(m, mention)))
                positions.update(nearest.extent)
        return self.join(positions)

    def cues(self, terms: Sequence[str]) -> list[int]:
        """Positions of the words, outside names, that could say a predicate."""
        return [
            position
            for position, word in enumerate(self.words)
            if position not in self.named and any(likeness(term, word.key) for term in terms)
        ]

    def is_repeated(self, fact: AlignedFact) -> bool:
        """Whether the object is named, in the same way or with the predicate, more often than facts need."""
        mentions = [mention for mention in self.mentions.get(fact.object, ()) if mention.coverage >= 0.9]
        needed = sum(other.object == fact.object for other in self.facts)
        if len(mentions) <= needed:
            return False
        # Something with facts of its own is named again to introduce them.
        has_facts = any(other.subject == fact.object for other in self.facts)
        cues = self.cues(fact.terms)

        def lead_in(mention: Mention) -> tuple[str, ...]:
            start = self.sentence_of.index(self.sentence_of[mention.words[0]])
            if not has_facts or self._near(cues, mention):
                start = max(start, mention.words[0] - 3)
            return tuple(word.key for word in self.words[start : mention.words[-1] + 1])

        # A name that opens a sentence is its subject.
        lead_ins = Counter(words for m in mentions if len(words := lead_in(m)) > len(m.extent))
        with_predicate = {near for mention in mentions if (near := self._near(cues, mention))}
        return max(lead_ins.values(), default=0) > needed or (not has_facts and len(with_predicate) > needed)

    def join(self, positions: Iterable[int]) -> list[Span]:
        """Spans of words, with neighbours merged."""
        spans: list[Span] = []
        previous = None
        for position in sorted(positions):
            word = self.words[position]
            start = spans.pop()[0] if previous == position - 1 else word.start
            spans.append((start, word.end))
            previous = position
        return spans

    def _number_sentences(self) -> list[int]:
        numbers, sentence = [], 0
        for word in self.words:
            while word.start >= self.sentences[sentence][1]:
                sentence += 1
            numbers.append(sentence)
        return numbers

    def _settle_overlaps(self) -> dict[Value, list[Mention]]:
        """`Aarhus` within `Aarhus Airport` is no mention of the city."""
        owners: dict[int, list[tuple[Value, Mention]]] = {}
        for value, found in self.candidates.items():
            for mention in found:
                for position in mention.words:
                    owners.setdefault(position, []).append((value, mention))

        def is_swallowed(value: Value, mention: Mention) -> bool:
            return all(
                any(other != value and _outweighs(rival, mention) for other, rival in owners[position])
                for position in mention.words
            )

        return {
            value: [mention for mention in found if not is_swallowed(value, mention)]
            for value, found in self.candidates.items()
        }

    def _place(self, subject: Value, object_: Value, terms: tuple[str, ...]) -> AlignedFact:
        cues = self.cues(terms)
        if object_.answer is not None:
            # Yes or no is said by the predicate's own words.
            run = tuple(cue for cue in cues if cue - cues[0] <= 3)
            return AlignedFact(subject, object_, Mention(run, 1.0) if run else None, terms, run)
        taken = [fact.mention for fact in self.facts if fact.object == object_]

        def merit(mention: Mention) -> float:
            gap = min((_gap(cue, mention) for cue in self._near(cues, mention)), default=_REACH + 4)
            return mention.coverage - 0.02 * gap - 0.1 * (mention in taken)

        # Of `Abilene, Texas`, the last word also says that it is in Texas.
        options = self.mentions[object_] or [m for m in self.candidates[object_] if m.coverage > 0.9]
        mention = max(options, key=merit, default=None)
        return AlignedFact(subject, object_, mention, terms, self._near(cues, mention) if mention else ())

    def _near(self, cues: Sequence[int], mention: Mention) -> tuple[int, ...]:
        """The cues within reach in the mention's sentence: of two like words, the nearer."""
        sentence = self.sentence_of[mention.words[0]]
        close = [cue for cue in cues if _gap(cue, mention) <= _REACH and self.sentence_of[cue] == sentence]
        close.sort(key=lambda cue: -_gap(cue, mention))
        return tuple(sorted({stem(self.words[cue].key): cue for cue in close}.values()))


def align(triples: Sequence[Triple], text: str) -> list[list[Span]]:
    """For each fact, the words that say it."""
    alignment = Alignment(triples, text)
    return [alignment.spans(fact) for fact in alignment.facts]


def distance(one: Mention, other: Mention) -> int:
    """In words: 1 for neighbours."""
    return max(one.words[0] - other.words[-1], other.words[0] - one.words[-1], 0)


def _gap(position: int, mention: Mention) -> int:
    return max(position - mention.words[-1], mention.words[0] - position, 0)


def _outweighs(rival: Mention, mention: Mention) -> bool:
    if len(rival.words) > len(mention.words):
        return rival.coverage >= min(mention.coverage, 0.6)
    return len(rival.words) == len(mention.words) and rival.coverage > mention.coverage
