"""Which words of a text say which fact, without a model."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from workbench.faithfulness.judgement import Span
from workbench.faithfulness.mentions import Mention, find_mentions, terms_of
from workbench.faithfulness.values import Value, predicate_words, read_value
from workbench.faithfulness.verbaliser import default_template
from workbench.faithfulness.words import find_numbers, likeness, split_sentences, split_words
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
        if fact.mention is None or fact.mention.coverage < ENOUGH:
            return []
        positions = {*range(fact.mention.words[0], fact.mention.words[-1] + 1), *fact.cues}
        uses = Counter(value for other in self.facts for value in (other.subject, other.object))
        if uses[fact.subject] == 1:
            subjects = [m for m in self.mentions.get(fact.subject, ()) if m.coverage >= ENOUGH]
            if subjects:
                nearest = min(subjects, key=lambda m: (-m.coverage, distance(m, fact.mention)))
                positions.update(range(nearest.words[0], nearest.words[-1] + 1))
        return self.join(positions)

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
        cues = [
            position
            for position, word in enumerate(self.words)
            if position not in self.named and any(likeness(term, word.key) for term in terms)
        ]
        if object_.answer is not None:
            # Yes or no is said by the predicate's own words.
            run = tuple(cue for cue in cues if cue - cues[0] <= 3)
            return AlignedFact(subject, object_, Mention(run, 1.0) if run else None, terms, run)
        taken = [fact.mention for fact in self.facts if fact.object == object_]

        def near(mention: Mention) -> tuple[int, ...]:
            sentence = self.sentence_of[mention.words[0]]
            close = [
                cue
                for cue in cues
                if self.sentence_of[cue] == sentence and distance(Mention((cue,), 1), mention) <= _REACH
            ]
            close.sort(key=lambda cue: distance(Mention((cue,), 1), mention))
            nearest = {next(t for t in terms if likeness(t, self.words[n].key)): n for n in reversed(close)}
            return tuple(sorted(nearest.values()))

        def merit(mention: Mention) -> float:
            gap = min((distance(Mention((cue,), 1), mention) for cue in near(mention)), default=_REACH + 4)
            return mention.coverage - 0.02 * gap - 0.1 * (mention in taken)

        # Of `Abilene, Texas`, the last word also says that it is in Texas.
        options = self.mentions[object_] or [m for m in self.candidates[object_] if m.coverage > 0.9]
        mention = max(options, key=merit, default=None)
        return AlignedFact(subject, object_, mention, terms, near(mention) if mention else ())


def align(triples: Sequence[Triple], text: str) -> list[list[Span]]:
    """For each fact, the words that say it."""
    alignment = Alignment(triples, text)
    return [alignment.spans(fact) for fact in alignment.facts]


def distance(one: Mention, other: Mention) -> int:
    """In words: 1 for neighbours."""
    return max(one.words[0] - other.words[-1], other.words[0] - one.words[-1], 0)


def _outweighs(rival: Mention, mention: Mention) -> bool:
    if len(rival.words) > len(mention.words):
        return rival.coverage >= min(mention.coverage, 0.6)
    return len(rival.words) == len(mention.words) and rival.coverage > mention.coverage
