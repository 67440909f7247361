"""Facts and a text as the network's tokens, marked with what the aligner matched."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import Any

from workbench.faithfulness.alignment import Alignment
from workbench.faithfulness.lexicon import SCALES
from workbench.faithfulness.mentions import terms_of
from workbench.faithfulness.words import Word, likeness, split_words

# A token is punctuation, or in a word that the other side lacks, resembles or has. Then the same for the text.
_PUNCTUATION, _ABSENT, _SIMILAR, _PRESENT = range(4)
_TEXT_SIDE = 4
MARKS = 8

# No run of punctuation needs more characters than this to be judged.
_LONGEST = 60
_QUOTES = str.maketrans({"’": "'", "‘": "'", "`": "'", "“": '"', "”": '"', "–": "-", "_": " "})


@dataclass(frozen=True)
class Encoded:
    tokens: list[int]
    marks: list[int]
    # The tokens of each fact, and the first token of each word.
    facts: list[range]
    words: list[int]


class Encoder:
    def __init__(self, tokenizer: Any) -> None:
        self._start, self._separator = tokenizer.cls_token_id, tokenizer.sep_token_id
        self._backend = tokenizer.backend_tokenizer
        self._backend.no_truncation()
        self._backend.no_padding()

    def encode(
        self, alignment: Alignment, sentences: Sequence[str], facts: Sequence[int], words: Sequence[int]
    ) -> Encoded:
        """Some of the facts, given as `sentences`, and the words at some of the text's positions."""
        tokens, marks, fact_tokens = [self._start], [_PUNCTUATION], []
        text_keys = frozenset(alignment.words[position].key for position in words)
        fact_keys: set[str] = set()
        matched: dict[int, float] = {}
        shown = set(words)
        for number in facts:
            fact, sentence = alignment.facts[number], sentences[number]
            found: dict[str, float] = {}
            for value in (fact.subject, fact.object):
                # Only the aligner knows that `2,777` is 2777, or `USA` the United States.
                for mention in alignment.candidates.get(value, ()):
                    if mention.coverage >= 0.8 and mention.words[0] in shown and mention.respelt:
                        matched.update(dict.fromkeys(mention.words, mention.coverage))
                        found.update(dict.fromkeys(terms_of(value.core), mention.coverage))
            own = split_words(sentence)
            fact_keys.update(word.key for word in own)
            scores = [max(found.get(word.key, 0), _best(word.key, text_keys)) for word in own]
            ids, own_marks, _ = self._tokenise(sentence, own, range(len(own)), scores, {})
            fact_tokens.append(range(len(tokens), len(tokens) + len(ids)))
            tokens += ids
            marks += own_marks
        keys = frozenset(fact_keys)
        scores = [max(matched.get(n, 0), _best(alignment.words[n].key, keys)) for n in words]
        spellings = _number_spellings(alignment, shown)
        ids, own_marks, firsts = self._tokenise(alignment.text, alignment.words, words, scores, spellings)
        return Encoded(
            [*tokens, self._separator, *ids, self._separator],
            [*marks, _PUNCTUATION, *(mark + _TEXT_SIDE for mark in own_marks), _PUNCTUATION],
            fact_tokens,
            [len(tokens) + 1 + first for first in firsts],
        )

    def _tokenise(
        self,
        text: str,
        words: Sequence[Word],
        positions: Sequence[int],
        scores: Sequence[float],
        spellings: Mapping[int, str],
    ) -> tuple[list[int], list[int], list[int]]:
        """The tokens, their marks, and each word's first token."""
        plain = ""
        starts: list[int] = []
        ends = []
        for position in positions:
            word, after = words[position], words[position + 1] if position + 1 < len(words) else None
            spelling = spellings.get(position, text[word.start : word.end])
            starts.append(len(plain) if spelling else starts[-1])
            plain += unicodedata.normalize("NFC", spelling).lower()
            ends.append(len(plain))
            if spellings.get(position + 1) != "":
                gap = text[word.end : after.start if after else None]
                plain += _tidy(gap, _joins(word, after, gap))
        encoding = self._backend.encode(plain.strip() or ".", add_special_tokens=False)
        token_ends = [end for _, end in encoding.offsets]
        marks = [_PUNCTUATION] * len(token_ends)
        firsts = [min(bisect_right(token_ends, start), len(marks) - 1) for start in starts]
        for first, end, score in zip(firsts, ends, scores, strict=True):
            stop = max(first + 1, bisect_right(token_ends, end))
            marks[first:stop] = [_PRESENT if score > 0.9 else _SIMILAR if score else _ABSENT] * (stop - first)
        return encoding.ids, marks, firsts


def _number_spellings(alignment: Alignment, shown: set[int]) -> dict[int, str]:
    """By position: `1.8 billion` is spelt as the fact spells it, since the network cannot do arithmetic.

    The number's first word carries all of it, and its other words are empty.
    """
    found = [
        (mention, value)
        for value, mentions in alignment.candidates.items()
        if value.number is not None
        for mention in mentions
    ]
    spellings: dict[int, str] = {}
    for mention, value in sorted(found, key=lambda pair: (-pair[0].coverage, -len(pair[0].words))):
        keys = (alignment.words[position].key for position in mention.words)
        own = mention.words[: len(list(takewhile(lambda key: key.isdigit() or key in (*SCALES, "e"), keys)))]
        if own and shown.issuperset(own) and spellings.keys().isdisjoint(own):
            spellings |= dict.fromkeys(own, "") | {own[0]: value.core.lstrip("+-")}
    return spellings


def _best(key: str, others: frozenset[str]) -> float:
    return 1.0 if key in others else max((likeness(key, other) for other in others), default=0.0)


def _joins(word: Word, after: Word | None, gap: str) -> bool:
    """Whether the gap is inside a number or a word: `3 . 5`, `1 , 500`, `Alan 's`."""
    if after is None:
        return False
    mark = gap.strip().translate(_QUOTES)
    if word.key.isdigit() and after.key.isdigit():
        return mark in (".", ":") or (mark == "," and after.end - after.start == 3)
    return mark == "'" and after.key in ("s", "t")


@lru_cache(maxsize=4096)
def _tidy(gap: str, joins: bool) -> str:
    """What stands between two words, spaced in one way, so that tokenised text reads the same."""
    marks = re.sub(r"\s", "", gap.translate(_QUOTES))
    if joins or not gap or marks in ("-", "/"):
        return marks
    marks = re.sub(r"[\"']", "", marks)[:_LONGEST]
    return re.sub(r"[(\[£$€&]*$", r" \g<0>", marks, count=1).replace("&", "& ")
