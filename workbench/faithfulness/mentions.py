"""Where a text mentions a subject or an object."""

import datetime
from dataclasses import dataclass
from functools import lru_cache

from workbench.faithfulness.lexicon import ALIASES, NUMBER_WORDS, STOP_WORDS
from workbench.faithfulness.values import MONTHS, Value
from workbench.faithfulness.words import Number, Word, likeness, split_words

# How many other words may stand between two words of one name.
_GAP = 2


@dataclass(frozen=True, slots=True)
class Mention:
    # Positions of the text's words that match, in order.
    words: tuple[int, ...]
    # The share of the name that they say, from 0 to 1.
    coverage: float
    # Whether it matches as a whole and not word by word: a number, a date, initials or an alias.
    respelt: bool = False

    @property
    def extent(self) -> range:
        return range(self.words[0], self.words[-1] + 1)


def find_mentions(value: Value, words: list[Word], numbers: list[Number]) -> list[Mention]:
    if value.date:
        return _date_mentions(value.date, words)
    if value.number is not None:
        return _number_mentions(value, words, numbers)
    terms = terms_of(value.name)
    mentions = _name_mentions(terms, words)
    for spelling in _other_spellings(value.name):
        for first in range(len(words) - len(spelling) + 1):
            if all(words[first + offset].key == key for offset, key in enumerate(spelling)):
                mentions.append(Mention(tuple(range(first, first + len(spelling))), 0.95, True))
    return mentions


@lru_cache(maxsize=65536)
def terms_of(name: str) -> tuple[str, ...]:
    """The words that identify a name."""
    keys = [word.key for word in split_words(name)]
    return tuple([key for key in keys if key not in STOP_WORDS] or keys)


@lru_cache(maxsize=65536)
def _other_spellings(name: str) -> list[tuple[str, ...]]:
    """Aliases, initials, and the name or two of its words run together."""
    keys, terms = [word.key for word in split_words(name)], terms_of(name)
    spellings = [tuple(alias.split()) for alias in ALIASES.get(" ".join(keys), ())]
    if len(terms) > 1 and all(term.isalpha() for term in terms):
        initials = tuple(term[0] for term in terms)
        if "".join(initials) not in STOP_WORDS:
            spellings += [initials, ("".join(initials),)]
    if 1 < len(keys) < 8:
        spellings.append(("".join(keys),))
        spellings += [(*keys[:n], keys[n] + keys[n + 1], *keys[n + 2 :]) for n in range(len(keys) - 1)]
    if len(keys) == 1 and name.isupper() and len(keys[0]) > 1:
        spellings.append(tuple(keys[0]))
    return spellings


def _weight(term: str) -> float:
    return 0.3 if len(term) == 1 and term.isalpha() else 1.0


def _name_mentions(terms: tuple[str, ...], words: list[Word]) -> list[Mention]:
    """Runs of nearby words, each matching a different term. The fullest and tightest are taken first."""
    hits = {
        position: matches
        for position, word in enumerate(words)
        if (matches := [(n, score) for n, term in enumerate(terms) if (score := likeness(term, word.key))])
    }
    total = sum(map(_weight, terms))
    runs = []
    for first in hits:
        used: dict[int, int] = {}
        said, last, position = 0.0, first, first
        while position - last <= _GAP + 1 and len(used) < len(terms):
            if unused := [match for match in hits.get(position, ()) if match[0] not in used]:
                term, score = max(unused, key=lambda match: match[1])
                used[term], last = position, position
                said += _weight(terms[term]) * score
            position += 1
        runs.append(Mention(tuple(used.values()), said / total))
    return _disjoint(sorted(runs, key=lambda run: (-round(run.coverage, 6), run.words[-1] - run.words[0])))


def _disjoint(best_first: list[Mention]) -> list[Mention]:
    taken: set[int] = set()
    mentions = []
    for run in best_first:
        if taken.isdisjoint(run.words):
            taken.update(run.words)
            mentions.append(run)
    return mentions


def _number_mentions(value: Value, words: list[Word], numbers: list[Number]) -> list[Mention]:
    assert value.number is not None
    target, unit = abs(value.number), terms_of(value.unit)
    mentions = []
    for number in numbers:
        error = abs(number.value - target)
        is_rounded = error <= number.step / 2 and error <= 0.02 * target
        if error <= 1e-12 * target or is_rounded:
            after = range(number.words.stop, min(len(words), number.words.stop + len(unit) + 1))
            unit_words = [n for n in after if any(likeness(term, words[n].key) for term in unit)]
            mentions.append(
                Mention((*number.words, *unit_words), 1.0 if error <= 1e-12 * target else 0.8, True)
            )
    # `84.0` is read both as 84.0 and as 84.
    return _disjoint(sorted(mentions, key=lambda mention: (-mention.coverage, -len(mention.words))))


def _date_mentions(date: datetime.date, words: list[Word]) -> list[Mention]:
    month = MONTHS[date.month - 1].lower()
    spelt = {month, month[:3], month[:4]}
    as_digits = [
        Word(
            word.start,
            word.end,
            str(date.month) if word.key in spelt else NUMBER_WORDS.get(word.key, word.key),
        )
        for word in words
    ]
    mentions = _name_mentions((str(date.year), str(date.month), str(date.day)), as_digits)
    # A day or a month alone is any number.
    return [
        Mention(mention.words, mention.coverage, True)
        for mention in mentions
        if len(mention.words) > 1 or as_digits[mention.words[0]].key == str(date.year)
    ]
