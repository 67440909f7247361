"""The plain records that pass between readers, the store and scorers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

Triple = tuple[str, str, str]
Scalar = str | int | float | bool


@dataclass(frozen=True, slots=True)
class Input:
    """One item of a test set."""

    id: str
    triples: tuple[Triple, ...]
    references: tuple[str, ...] = ()
    # What its source says about it, such as `category`. Size and shape are derived from the triples.
    fields: Mapping[str, Scalar] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Case:
    """An input with the distinct texts to measure against it, so that it is prepared only once."""

    input: Input
    texts: Sequence[str]
