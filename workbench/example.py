"""One input with everything known about its outputs, ready to be drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.faithfulness import Judgement, Span
from workbench.records import Input, Scalar


@dataclass(frozen=True)
class Output:
    system: str
    colour: int | None
    # None is no output.
    text: str | None
    # For each fact, the words that say it. Known before any model has run.
    alignment: Sequence[Sequence[Span]] = ()
    judgement: Judgement | None = None
    # Formatted scores by the metric's label.
    scores: Mapping[str, str] = field(default_factory=dict)
    # Rows of `Dataset.tags`.
    tags: Sequence[Mapping[Any, Any]] = ()
    note: str | None = None


@dataclass(frozen=True)
class Example:
    input: Input
    fields: Mapping[str, Scalar]
    outputs: Sequence[Output]
