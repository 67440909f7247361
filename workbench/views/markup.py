"""Cutting a text into runs of words that carry the same marks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from workbench.example import Output
from workbench.faithfulness import UnsupportedSpan


@dataclass(frozen=True)
class Run:
    text: str
    # The facts that it says, and those of them whose words end here, where their numbers are printed.
    facts: Sequence[int] = ()
    ends: Sequence[int] = ()
    unsupported: UnsupportedSpan | None = None
    tags: Sequence[str] = ()


def readable(value: str) -> str:
    return value.replace("_", " ").strip('"')


def marked_runs(output: Output) -> list[Run]:
    text = output.text or ""
    facts = [(start, end, index) for index, spans in enumerate(output.alignment) for start, end in spans]
    unsupported = output.judgement.unsupported if output.judgement else ()
    tags = [(tag["start"], tag["end"], tag["type"]) for tag in output.tags if tag["start"] is not None]
    edges = {0, len(text), *(edge for start, end, _ in [*facts, *tags] for edge in (start, end))}
    edges |= {edge for span in unsupported for edge in (span.start, span.end)}
    last = {index: max(end for _, end in spans) for index, spans in enumerate(output.alignment) if spans}
    return [
        Run(
            text[left:right],
            list(dict.fromkeys(index for start, end, index in facts if start <= left < end)),
            [index for index, end in last.items() if end == right],
            next((span for span in unsupported if span.start <= left < span.end), None),
            [name for start, end, name in tags if start <= left < end],
        )
        for left, right in pairwise(sorted(edges))
    ]


def word_differences(base: str, text: str) -> list[tuple[str, str]]:
    """Pieces of `text` that are `same` or `added`, and the `removed` pieces of `base` between them."""
    old, new = (re.findall(r"\s*(?:\w+|[^\w\s])\s*", each) for each in (base, text))
    matcher = SequenceMatcher(
        None, [word.strip() for word in old], [word.strip() for word in new], autojunk=False
    )
    pieces = []
    for operation, old_start, old_end, start, end in matcher.get_opcodes():
        if operation in ("replace", "delete"):
            pieces.append(("removed", "".join(old[old_start:old_end])))
        if operation != "delete":
            pieces.append(("same" if operation == "equal" else "added", "".join(new[start:end])))
    return pieces
