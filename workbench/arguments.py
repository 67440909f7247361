"""Checks of what callers pass."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np

from workbench.errors import WorkbenchError


def as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def is_whole_number(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool | np.bool_)


def checked_name(kind: str, name: object) -> str:
    if not isinstance(name, str) or not name.strip() or not name.isprintable():
        raise WorkbenchError(f"A {kind}'s name is text on one line, not {name!r}.")
    return name
