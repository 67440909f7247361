"""What there is to judge, and checking a tag against it."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from workbench.annotation.taxonomies import SEVERITIES
from workbench.arguments import is_whole_number
from workbench.errors import WorkbenchError, unknown
from workbench.store import people
from workbench.store.people import Row
from workbench.study import Study

MAX_NOTE_CHARACTERS = 10_000


def judged_outputs(study: Study, outputs: Iterable[tuple[str, int]]) -> dict[tuple[str, int], Row]:
    """What there is to judge for each system and position. Where there is no such output, `text` is None."""
    pairs = list(dict.fromkeys(outputs))
    known = [name for name in dict(pairs) if name in study.systems or name in study.built_in_systems]
    positions = np.unique(np.array([position for _, position in pairs], dtype=np.intp))
    columns = {int(position): column for column, position in enumerate(positions)}
    texts = dict(zip(known, study.texts(known, positions), strict=True))
    return {
        (system, position): people.judged(
            system, item.id, item.triples, texts[system][columns[position]] if system in texts else None
        )
        for system, position in pairs
        for item in [study.inputs[position]]
    }


def checked_target(text: str, facts: int, fact: Any, span: Any) -> Row:
    """The columns `fact`, `start` and `end`."""
    if fact is not None and not (is_whole_number(fact) and 0 <= fact < facts):
        raise WorkbenchError(f"The input has {facts} facts, counted from 0; got {fact!r}.")
    if span is not None:
        is_pair = isinstance(span, tuple | list) and len(span) == 2 and all(map(is_whole_number, span))
        if not is_pair or not 0 <= span[0] < span[1] <= len(text):
            raise WorkbenchError(
                f"A span is (start, end) with 0 <= start < end <= {len(text)}, the text's length; got {span!r}."
            )
    start, end = (None, None) if span is None else map(int, span)
    return {"fact": None if fact is None else int(fact), "start": start, "end": end}


def checked_remarks(severity: Any, note: Any) -> Row:
    if severity is not None and severity not in SEVERITIES:
        raise unknown("severity", severity, SEVERITIES)
    if note is not None and not (isinstance(note, str) and len(note) <= MAX_NOTE_CHARACTERS):
        raise WorkbenchError(f"A note is a text of up to {MAX_NOTE_CHARACTERS:,} characters.")
    if note and re.search("[\ud800-\udfff]", note):
        raise WorkbenchError("The note holds half of a character (a lone surrogate).")
    return {"severity": severity, "note": note or None}
