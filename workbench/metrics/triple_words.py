"""A triple's elements as the words that the WebNLG 2020 challenge compares."""

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from workbench.records import Triple

Words = tuple[str, ...]

_PUNCTUATION = frozenset(string.punctuation)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_BAR = re.compile(r"(?:(?<=\s)|\A)\|(?=\s|\Z)")


@dataclass(frozen=True, slots=True)
class Element:
    # Without punctuation tokens.
    words: Words
    # A candidate keeps punctuation tokens of several characters, and NLTK writes quotation marks as two.
    as_candidate: Words
    # Elements in each other's places are compared without any word that holds punctuation.
    as_swapped: Words


Elements = tuple[Element, Element, Element]


def lines_of(output: str) -> list[str]:
    """An output is stored as one triple a line."""
    return output.split("\n") if output else []


def parse_candidate(line: str, gold: Sequence[Triple]) -> Triple | None:
    """None for a malformed triple. A further bar is part of the object only where a gold object has one."""
    most = 2 if any("|" in triple[2] for triple in gold) else 0
    parts = _BAR.split(line, maxsplit=most)
    if len(parts) == 1:
        parts = line.split("|", most or -1)
    parts = [part.strip() for part in parts]
    return (parts[0], parts[1], parts[2]) if len(parts) == 3 and all(parts) else None


def elements_of(triple: Triple) -> Elements:
    return _element(triple[0], False), _element(triple[1], False), _element(triple[2], True)


@lru_cache(maxsize=1 << 16)
def _element(written: str, is_object: bool) -> Element:
    text = " ".join(_CAMEL_HUMP.sub(" ", written).lower().replace("_", " ").split())
    if is_object and text.endswith(")"):
        text = text.partition(" (")[0]
    tokens = _tokeniser().tokenize(text)
    return Element(
        tuple(token for token in tokens if not _PUNCTUATION.issuperset(token)),
        tuple(token for token in tokens if token not in _PUNCTUATION),
        tuple(token for token in tokens if _PUNCTUATION.isdisjoint(token)),
    )


@cache
def _tokeniser() -> Any:
    # NLTK's word tokeniser without its sentence splitter, which would need downloaded data.
    from nltk.tokenize import NLTKWordTokenizer

    return NLTKWordTokenizer()
