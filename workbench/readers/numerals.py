"""Numbers as scripts and spreadsheets write them. A column is judged as a whole, by its decimal mark."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial
from typing import Any

from workbench.errors import WorkbenchError
from workbench.readers.values import as_label, brief, is_blank
from workbench.records import Scalar

_MISSING = {"na", "n/a", "#n/a", "nan", "null", "none", "-"}
_LIKE_A_NUMBER = re.compile(r"[-+−]?[\d.,]++([eE][-+]?\d++)?\s*+%?")
# Unlike a code such as 007, or an id too long for a float.
_QUANTITY = re.compile(r"[-−]?(0|[1-9][0-9]{0,14})(?P<part>([.,][0-9]+)?([eE][-+]?[0-9]+)?)")
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_BOOLEANS = {"true": True, "false": False}


def is_missing(value: Any) -> bool:
    return is_blank(value) or str(value).strip().casefold() in _MISSING


def holds_numbers(column: Sequence[Any]) -> bool:
    """Whether most values are numbers, so that a faulty one is named and does not hide the column."""
    present = [str(value).strip() for value in column if not is_missing(value)]
    return 2 * sum(bool(_LIKE_A_NUMBER.fullmatch(value)) for value in present) > len(present)


def number_reader(column: Sequence[Any]) -> Callable[[Any], float | None]:
    """What reads one of this column's cells."""
    cells = (value.strip() for value in column if isinstance(value, str) and "," in value)
    has_commas = any(_LIKE_A_NUMBER.fullmatch(cell) and not _THOUSANDS.fullmatch(cell) for cell in cells)
    return partial(_as_number, decimal_mark="," if has_commas else ".")


def _as_number(value: Any, decimal_mark: str) -> float | None:
    if is_missing(value):
        return None
    written = value.strip() if isinstance(value, str) else value
    if isinstance(written, str):
        if decimal_mark not in written and _THOUSANDS.fullmatch(written):
            raise WorkbenchError(
                f"{written} may have a mark of decimals or thousands; write decimal points and no other mark"
            )
        written = written.replace("−", "-").replace(",", ".")
    with suppress(TypeError, ValueError, OverflowError):
        if math.isfinite(number := float(written)):
            return number
    raise WorkbenchError(f"{brief(value)} is not a finite number such as 1234.5")


def as_field_values(column: Sequence[Any], *, from_text: bool) -> list[Scalar | None]:
    """A column to slice by. A CSV file's numbers and booleans become what they are in any other format."""
    values = [_as_scalar(value) for value in column]
    distinct = set(values) - {None}
    texts = {value for value in distinct if isinstance(value, str)}
    if not texts or (texts == distinct and not from_text):
        return values
    meanings = _meanings(texts, beside_numbers=texts != distinct)
    return [meanings.get(value, value) for value in values]


def _meanings(texts: set[str], *, beside_numbers: bool) -> dict[Any, Scalar | None]:
    """Empty unless all of the texts are booleans, or all are numbers or missing."""
    if all(text.casefold() in _BOOLEANS for text in texts):
        return {text: _BOOLEANS[text.casefold()] for text in texts}
    found = [_QUANTITY.fullmatch(text) for text in texts if not is_missing(text)]
    if not all(found) or not (found or beside_numbers):
        return {}
    read = number_reader(list(texts))
    kind = float if any(match and match["part"] for match in found) else int
    try:
        meanings: dict[Any, Scalar | None] = {
            text: None if (number := read(text)) is None else kind(number) for text in texts
        }
    except WorkbenchError:
        return {}
    # Labels such as 1.1 and 1.10 must stay apart.
    return meanings if len(set(meanings.values()) - {None}) == len(found) else {}


def _as_scalar(value: Any) -> Scalar | None:
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, int) and abs(value) < 2**63:
        return value
    return None if isinstance(value, list | tuple | dict | bytes) else as_label(value) or None
