"""Error types, as data."""

import json
import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, TypedDict

from workbench import bundled
from workbench.errors import WorkbenchError, unknown

BUILT_IN = ("faithfulness", "rel2text", "accuracy")
# Which flag a type confirms. A plain `error` confirms none, and a fault of the `data` is no error of the system.
COUNTS_AS = ("error", "omission", "hallucination", "both", "data")
SEVERITIES = ("minor", "major", "critical")
ANY_ERROR = "any-error"


class ErrorType(TypedDict):
    type: str
    description: str
    counts_as: str


def type_key(name: str) -> str:
    """`Wrong coreference` and `wrong_coreference` are one type."""
    return re.sub(r"[\s_-]+", "-", name.strip().casefold())


@cache
def built_in(name: str) -> list[ErrorType]:
    if name not in BUILT_IN:
        raise unknown("taxonomy", name, BUILT_IN)
    return json.loads((bundled.ROOT / "data" / "taxonomies" / f"{name}.json").read_bytes())


def find(types: Iterable[ErrorType], name: object) -> ErrorType | None:
    return next((each for each in types if type_key(each["type"]) == type_key(str(name))), None)


def described(name: str) -> ErrorType:
    """A type met in a file, with its built-in meaning if it has one."""
    known = find((each for taxonomy in BUILT_IN for each in built_in(taxonomy)), name)
    return known or checked([name])[0]


def checked(entries: Any) -> list[ErrorType]:
    """From names, a mapping of names to descriptions, or records of `type`, `description` and `counts_as`."""
    if isinstance(entries, Mapping):
        entries = [{"type": name, "description": description} for name, description in entries.items()]
    if not isinstance(entries, list | tuple) or not entries:
        raise WorkbenchError("A taxonomy is a list of at least one error type.")
    types: list[ErrorType] = []
    for entry in entries:
        given = entry if isinstance(entry, Mapping) else {"type": entry}
        name = given.get("type")
        if not isinstance(name, str) or not name.strip() or not name.isprintable():
            raise WorkbenchError(f"An error type's name is text on one line, not {name!r}.")
        if type_key(name) in ("any", "none", ANY_ERROR):
            raise WorkbenchError(f"An error type cannot be named '{name}', which is a filter of its own.")
        if find(types, name):
            raise WorkbenchError(f"The taxonomy has two types named '{name}'.")
        usual = type_key(name) if type_key(name) in ("omission", "hallucination") else "error"
        counts_as = given.get("counts_as") or usual
        if counts_as not in COUNTS_AS:
            raise unknown("value of counts_as", counts_as, COUNTS_AS)
        description = str(given.get("description") or "")
        types.append({"type": name.strip(), "description": description, "counts_as": counts_as})
    return types
