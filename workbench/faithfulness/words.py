"""A text as words, numbers and sentences, however it was cased, accented or tokenised."""

import html
import re
from dataclasses import dataclass
from functools import lru_cache

import regex
from anyascii import anyascii
from rapidfuzz.distance import Indel

from workbench.faithfulness.judgement import Span
from workbench.faithfulness.lexicon import ABBREVIATIONS, NUMBER_WORDS, SCALES, STOP_WORDS, SYNONYMS

# How tokenisers write punctuation: `&quot;`, `-LRB-`.
_ESCAPE = re.compile(r"(?i:& ?(?:amp|apos|quot|lt|gt|#\d{2,4}) ?;|-[lr][rsc]b-)")
# Marks belong to their letter. Chinese characters count as words, and so do stretches of other unspaced scripts.
_WORD = regex.compile(
    _ESCAPE.pattern + r"(*SKIP)(*FAIL)|\d{1,40}|\p{Han}|(?:(?!\p{Han})[\p{L}\p{Nl}\p{No}]\p{M}{0,4}){1,40}"
)
_SENTENCE_END = re.compile(r"[.!?]+[\"”')]*\s+|[。！？]+\s*|\n\s*")
_GROUPED = r"\d{1,3}(?:(?: ?, ?|[ \u00a0\u202f])\d{3}(?!\d))+"
_FRACTION = r"(?: ?\. ?\d+)"
# Every way to read the digits that start at one place, since `1,500` and `3 . 5` are ambiguous.
_NUMBER_FORMS = [
    (re.compile(rf"{_GROUPED}{_FRACTION}?"), r"[,\s]"),
    (re.compile(rf"\d+{_FRACTION}(?:[eE][-+]?\d+)?"), r"\s"),
    (re.compile(r"\d+, ?\d+"), r"\s"),
    (re.compile(r"\d{1,3}(?:\.\d{3}(?!\d)){2,}"), r"\."),
    (re.compile(r"\d+"), r"\s"),
]
_LONGEST_NUMBER = 60


@dataclass(frozen=True, slots=True)
class Word:
    start: int
    end: int
    # Lower-cased ASCII.
    key: str

    @property
    def is_content(self) -> bool:
        return self.key not in STOP_WORDS


@dataclass(frozen=True, slots=True)
class Number:
    value: float
    # The value of its last digit's place: 0.1 for `2.5`, and 100,000 for `2.5 million`.
    step: float
    # Positions of its words.
    words: range


def split_words(text: str) -> list[Word]:
    return [Word(match.start(), match.end(), fold(match[0])) for match in _WORD.finditer(text)]


def unescaped(text: str) -> str:
    def plain(match: re.Match[str]) -> str:
        escape = match[0].lower().replace(" ", "")
        return html.unescape(escape) if escape[0] == "&" else "(" if escape[1] == "l" else ")"

    return _ESCAPE.sub(plain, text)


@lru_cache(maxsize=262144)
def fold(word: str) -> str:
    folded = re.sub(r"[^a-z0-9]", "", anyascii(word).lower()) or word
    return (folded.lstrip("0") or "0") if folded.isdigit() else folded


@lru_cache(maxsize=262144)
def stem(key: str) -> str:
    if key in SYNONYMS:
        return SYNONYMS[key]
    stemmed = re.sub(r"(?<=\w{3})(ations?|ings?|ers?|ors?|ions?|ed|ies|es|e|s|y)$", "", key)
    return re.sub(r"([^aeiou\d])\1$", r"\1", stemmed) if key.isalpha() else key


@lru_cache(maxsize=1048576)
def likeness(one: str, other: str) -> float:
    """1 for the same word, less for another form or spelling of it, and 0 for a different word."""
    if one == other:
        return 1.0
    if one.isdigit() or other.isdigit():
        return float(NUMBER_WORDS.get(one, one) == NUMBER_WORDS.get(other, other))
    if stem(one) == stem(other):
        return 0.95
    shorter, longer = sorted((one, other), key=len)
    if len(shorter) < 4 or one in STOP_WORDS or other in STOP_WORDS:
        return 0.0
    if longer.startswith(shorter[: max(4, len(shorter) - 1)]) and len(longer) - len(shorter) <= 3:
        return 0.8
    return 0.7 if Indel.normalized_similarity(one, other) >= 0.8 else 0.0


def find_numbers(text: str, words: list[Word]) -> list[Number]:
    numbers = []
    for first, word in enumerate(words):
        if word.key in NUMBER_WORDS:
            numbers += _scaled(Number(float(NUMBER_WORDS[word.key]), 1, range(first, first + 1)), words)
        # The digits after a decimal point, or of a later group, are not a number of their own.
        if not word.key.isdigit() or re.search(r"\d\.$", text[max(0, word.start - 2) : word.start]):
            continue
        for form, noise in _NUMBER_FORMS:
            if match := form.match(text, word.start, word.start + _LONGEST_NUMBER):
                digits = re.sub(noise, "", match[0]).replace(",", ".")
                last = first + len(_WORD.findall(match[0]))
                step = 10.0 ** -len(digits.partition(".")[2])
                numbers += _scaled(Number(float(digits), step, range(first, last)), words)
    return numbers


def _scaled(number: Number, words: list[Word]) -> list[Number]:
    after = number.words.stop
    scale = SCALES.get(words[after].key) if after < len(words) else None
    if scale is None:
        return [number]
    return [number, Number(number.value * scale, number.step * scale, range(number.words.start, after + 1))]


def split_sentences(text: str) -> list[Span]:
    """Spans that hold all of the text's words. In doubt, it does not split."""
    spans, start = [], 0
    for match in _SENTENCE_END.finditer(text):
        before = re.search(r"(\w*) ?$", text[max(start, match.start() - 20) : match.start()])
        word, following = before[1] if before else "", text[match.end() : match.end() + 1]
        is_initial = len(word) == 1 and word.isalpha()
        in_number = word[-1:].isdigit() and following.isdigit()
        if match[0][0] == "." and (is_initial or in_number or word.lower() in ABBREVIATIONS):
            continue
        spans.append((start, match.start() + len(match[0].rstrip())))
        start = match.end()
    spans.append((start, len(text.rstrip())))
    return [(start, end) for start, end in spans if _WORD.search(text, start, end)]
