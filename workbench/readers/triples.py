"""The ways in which an input's facts are written."""

import re

from workbench.errors import WorkbenchError
from workbench.records import Triple


def parse_triple(written: str) -> Triple:
    """`subject | predicate | object`. Any further bar belongs to the object."""
    parts = re.split(r"\s\|\s", written.strip(), maxsplit=2)
    if len(parts) == 1:
        parts = written.split("|", 2)
    parts = [part.strip() for part in parts]
    if len(parts) != 3 or not all(parts):
        raise WorkbenchError(f"the triple {written.strip()!r} lacks a subject, a predicate or an object")
    return parts[0], parts[1], parts[2]
