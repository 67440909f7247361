"""An input as a reader finds it, before its id is made unique and its language chosen."""

from dataclasses import dataclass, field

from workbench.readers.references import Reference
from workbench.records import Scalar, Triple


@dataclass(slots=True)
class Entry:
    id: str
    triples: tuple[Triple, ...]
    references: list[Reference] = field(default_factory=list)
    fields: dict[str, Scalar] = field(default_factory=dict)
    # By system.
    outputs: dict[str, str] = field(default_factory=dict)
