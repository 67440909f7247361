"""One cell of a table -> a text, an id or a list."""

import ast
import json
import math
import numbers
import re
import reprlib
import unicodedata
from datetime import date, time
from typing import Any

from workbench.errors import WorkbenchError

MAX_TEXT_CHARACTERS = 100_000

_STRING_LITERAL = r"""(?:"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?)"""

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 90
brief = _brief.repr


class Pool:
    """Keeps equal values once. A long table repeats an input's facts and references for every system."""

    def __init__(self) -> None:
        self._kept: dict[str | int, Any] = {}

    def share(self, value: Any) -> Any:
        if isinstance(value, str):
            return self._kept.setdefault(value, value)
        if not isinstance(value, list | dict):
            return value
        try:
            kept = self._kept.setdefault(hash(repr(value)), value)
            return kept if kept == value else value
        except (RecursionError, ValueError):  # nested too deep, or holding arrays: it is refused later
            return value


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def as_text(value: Any) -> str | None:
    """The text as written, or None where there is none."""
    if isinstance(value, str):
        if len(value) > MAX_TEXT_CHARACTERS:
            raise WorkbenchError(f"a text is longer than the limit of {MAX_TEXT_CHARACTERS:,} characters")
        if not value.isascii() and re.search("[\ud800-\udfff]", value):
            raise WorkbenchError(f"the text {brief(value)} holds half of a character (a lone surrogate)")
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    if isinstance(value, numbers.Number | date | time):
        return str(value).removesuffix(" 00:00:00")
    raise WorkbenchError(f"expected a text, but found {brief(value)}")


def as_output(value: Any) -> str | None:
    if isinstance(value, list | tuple) and len(value) == 1:  # as `batch_decode` and pipelines return it
        value = value[0]
    text = as_text(value)
    return "" if text and text.isspace() else text


def as_label(value: Any) -> str:
    """An id or a name, free of what spreadsheets and editors add. It is "" where there is none."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return unicodedata.normalize("NFC", (as_text(value) or "").replace("\xa0", " ").strip())


def as_list(value: Any) -> Any:
    """A list that was saved into one cell, by JSON, Python or NumPy; any other value as it is."""
    if not isinstance(value, str) or not re.match(r"""\s*\[\s*([\[({"'].*)?\]\s*\Z""", value, re.S):
        return value
    try:
        try:
            return json.loads(value)
        except ValueError:
            as_text(value)  # Python's parser takes far more memory than JSON's
            # NumPy prints no commas, and Python would join its strings into one.
            spaced = re.sub(rf"""({_STRING_LITERAL}|\])(\s*(?=["'\[]))?""", _with_comma, value.strip())
            return ast.literal_eval(spaced)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise WorkbenchError(f"{brief(value)} looks like a list, but is not a well-formed one") from None


def _with_comma(item: re.Match[str]) -> str:
    return item[1] if item[2] is None else f"{item[1]}, "
