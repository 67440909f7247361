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
from workbench.faithfulness.marks import Mark, Marker, Match, Role
from workbench.faithfulness.words import Word, split_words, unescaped

# No run of punctuation needs more characters than this to be judged.
_LONGEST = 60
_QUOTES = str.maketrans({"’": "'", "‘": "'", "`": "'", "“": '"', "”": '"', "–": "-", "_": " "})


@dataclass(frozen=True)
class Encoded:
    tokens: list[int]
    marks: list[Mark]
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
        marker, blank = Marker(alignment, words), Mark(Match.PUNCTUATION, Role.WORDING)
        tokens, marks, fact_tokens = [self._start], [blank], []
        for number in facts:
            sentence = sentences[number]
            own = split_words(sentence)
            ids, extents = self._tokenise(sentence, own, range(len(own)), {})
            fact_tokens.append(range(len(tokens), len(tokens) + len(ids)))
            tokens += ids
            marks += _spread(
                marker.mark_fact(alignment.facts[number], sentence, own), extents, blank, len(ids)
            )
        spellings = _number_spellings(alignment, set(words))
        ids, extents = self._tokenise(alignment.text, alignment.words, words, spellings)
        text_marks = _spread(marker.mark_text(), extents, Mark(Match.PUNCTUATION, Role.PROSE), len(ids))
        return Encoded(
            [*tokens, self._separator, *ids, self._separator],
            [*marks, blank, *text_marks, blank],
            fact_tokens,
            [len(tokens) + 1 + extent.start for extent in extents],
        )

    def _tokenise(
        self, text: str, words: Sequence[Word], positions: Sequence[int], spellings: Mapping[int, str]
    ) -> tuple[list[int], list[range]]:
        """The tokens, and which of them are each word's."""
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
                gap = unescaped(text[word.end : after.start if after else None])
                plain += _tidy(gap, _joins(word, after, gap))
        encoding = self._backend.encode(plain.strip() or ".", add_special_tokens=False)
        token_ends = [end for _, end in encoding.offsets]
        firsts = [min(bisect_right(token_ends, start), len(token_ends) - 1) for start in starts]
        return encoding.ids, [
            range(first, max(first + 1, bisect_right(token_ends, end)))
            for first, end in zip(firsts, ends, strict=True)
        ]


def _spread(marks: Sequence[Mark], extents: Sequence[range], blank: Mark, length: int) -> list[Mark]:
    """From one mark for each word to one for each token."""
    by_token = {token: mark for mark, extent in zip(marks, extents, strict=True) for token in extent}
    return [by_token.get(token, blank) for token in range(length)]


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
