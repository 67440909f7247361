"""The ways in which an input's facts are written."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from workbench.errors import WorkbenchError
from workbench.readers.values import as_list, as_text, brief, is_blank
from workbench.records import Triple

MAX_TRIPLES = 1000
# The subject of a meaning representation that has no name slot.
UNNAMED = "it"

PART_NAMES = (
    ("subject", "subj", "head", "s"),
    ("predicate", "property", "relation", "rel", "p"),
    ("object", "obj", "tail", "o"),
)
_MARKERS = [
    re.compile(rf"<(?:{names})>|\[(?:{names})\]|__(?:{names})__", re.I)
    for names in ("subject|subj|sub|head|s|h", "predicate|pred|relation|rel|p|r", "object|obj|tail|o|t")
]
_BETWEEN_TRIPLES = re.compile(r"(\n|&&|<br\s*/?>|<TSP>|<SEP>|\[SEP\]|\t|;)", re.I)
_BRACKET_SLOT = re.compile(r"\s*+([^\[\](),|]++)\[([^\[\]]*+)\]\s*+[,;]?\s*+")
_ACT = re.compile(r"\s*\??(\w++)\((.*)\)\s*", re.S)
_ACT_SLOT = re.compile(
    r"""\s*+([\w -]++)(?:=\s*+(?:'(.*?)'|"(.*?)"|([^,;'"][^,;]*+|)))?\s*+(?:[,;]|\Z)""", re.S
)


def parse_facts(value: Any) -> tuple[Triple, ...]:
    """An input's triples, from a list or from any notation that `docs/formats.md` lists."""
    if isinstance(value, Mapping) and isinstance(value.get("mtriple_set"), list):  # WebNLG on the Hub
        value = next(iter(value["mtriple_set"]), None)
    value = as_list(value)
    if is_blank(value):
        triples = []
    elif isinstance(value, str):
        triples = _parse_notation((as_text(value) or "").strip())
    elif isinstance(value, list | tuple):
        is_one = len(value) == 3 and all(isinstance(part, str) and "|" not in part for part in value)
        triples = [parse_triple(item) for item in ([value] if is_one else value)]
    else:
        triples = [parse_triple(value)]
    if not triples:
        raise WorkbenchError("the entry has no triples")
    if len(triples) > MAX_TRIPLES:
        raise WorkbenchError(f"the entry has more than the limit of {MAX_TRIPLES:,} triples")
    return tuple(triples)


def holds_facts(values: Sequence[Any]) -> bool:
    """Whether most of a column's first values are facts, so that a faulty one is still named as such."""
    sample = [value for value in values[:20] if not is_blank(value)]
    readable = 0
    for value in sample:
        try:
            # Any three strings make a triple, three references too.
            items = as_list(value)
            flat = isinstance(items, list) and isinstance(items[0], str) and "|" not in items[0]
            readable += not flat and bool(parse_facts(items))
        except (WorkbenchError, IndexError):
            continue
    return 2 * readable > len(sample)


def parse_triple(written: Any) -> Triple:
    """Three parts, as a list, a mapping or `subject | predicate | object`."""
    parts: Sequence[Any]
    if isinstance(written, str):
        # Any further bar belongs to the object.
        parts = re.split(r"(?<=\s)\|(?=\s|\Z)", written, maxsplit=2)
        if len(parts) == 1:
            parts = written.split("|", 2)
    elif isinstance(written, Mapping):
        named = {str(key).casefold(): part for key, part in written.items()}
        parts = [next((named[name] for name in names if name in named), None) for names in PART_NAMES]
    else:
        parts = written if isinstance(written, list | tuple) else [written]
    texts = [(as_text(part) or "").strip() for part in parts]
    if len(texts) != 3 or not all(texts):
        raise WorkbenchError(
            f"the triple {brief(written)} does not have three parts (subject, predicate and object)"
        )
    return texts[0], texts[1], texts[2]


def _parse_notation(text: str) -> list[Triple]:
    if _MARKERS[0].search(text) and _MARKERS[1].search(text):
        return _parse_marked(text)
    if slots := _match_all(_BRACKET_SLOT, text):
        return _slots_as_triples([(slot[1], slot[2]) for slot in slots])
    if " | " not in text and (triples := _parse_acts(text)):
        return triples
    if "|" in text:
        return _parse_barred(text)
    raise WorkbenchError(
        f"{brief(text)} is not written as triples (a | b | c), slots (name[x]) or a dialogue act"
    )


def _parse_marked(text: str) -> list[Triple]:
    """`<head> a <rel> b <tail> c`. Whatever precedes the first marker is a prompt."""
    triples = []
    for group in _MARKERS[0].split(text)[1:]:
        subject, *rest = _MARKERS[1].split(group)
        triples += [parse_triple([subject, *_MARKERS[2].split(pair)]) for pair in rest or [""]]
    return triples


def _parse_barred(text: str) -> list[Triple]:
    first, *rest = _BETWEEN_TRIPLES.split(text.rstrip("; "))
    pieces = [first]
    for separator, piece in zip(rest[::2], rest[1::2], strict=True):
        if "|" in piece or (separator not in (";", "&&") and piece.strip()):
            pieces.append(piece)
        elif piece.strip():  # the separator was part of a value
            pieces[-1] += separator + piece
    for piece in pieces:
        if piece.count("|") > 3:
            raise WorkbenchError(
                f"cannot tell where the triples of {brief(piece)} end; put `&&` or a line break between them"
            )
    return [parse_triple(piece) for piece in pieces]


def _parse_acts(text: str) -> list[Triple]:
    """`inform(name=X,area=centre)`. A slot with no value is the act's object: (it, request, area)."""
    pairs = []
    for written in re.split(r"(?<=\))\s*&\s*(?=\??\w+\()", text):
        act = _ACT.fullmatch(written)
        if not act:
            return []
        slots = _match_all(_BRACKET_SLOT, act[2]) or _match_all(_ACT_SLOT, act[2])
        if not slots and act[2].strip():
            raise WorkbenchError(f"cannot read the slots of the dialogue act {brief(written)}")
        for slot in slots:
            value = next(filter(None, slot.groups()[1:]), "").strip()
            pairs.append((slot[1], value) if value else (act[1], slot[1]))
        if not slots:
            pairs.append(("act", act[1]))
    return _slots_as_triples(pairs)


def _slots_as_triples(slots: list[tuple[str, str]]) -> list[Triple]:
    slots = [(slot.strip(), value.strip()) for slot, value in slots]
    name = next((slot for slot in slots if slot[0].casefold() == "name"), None)
    others = [slot for slot in slots if slot != name] or slots
    return [parse_triple((name[1] if name else UNNAMED, *slot)) for slot in others]


def _match_all(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """Matches that cover the whole text, or none: nothing may be skipped."""
    matches, position = [], 0
    while position < len(text):
        match = pattern.match(text, position)
        if not match:
            return []
        matches.append(match)
        position = match.end()
    return matches
