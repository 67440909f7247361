"""Rating criteria and screening questions, as data."""

import json
import math
from collections.abc import Mapping
from numbers import Real
from typing import Any, TypedDict

from workbench import bundled
from workbench.arguments import as_list, checked_name
from workbench.errors import WorkbenchError, unknown

BUILT_IN = ("webnlg2023",)
RANGES = {"scale": (1, 5), "yes-no": (0, 1), "slider": (0, 100)}


class Criterion(TypedDict):
    name: str
    kind: str
    question: str
    low: int
    high: int
    # What the two ends mean.
    labels: list[str]
    # Judged on the text alone: the facts are sent only once it is answered.
    before_data: bool


class Question(TypedDict):
    question: str
    options: list[str]
    # None only records the answer.
    answer: str | None


def checked_criteria(given: Any) -> list[Criterion]:
    """From records and the names of built-in sets. Those judged before the data come first."""
    criteria: list[Criterion] = []
    for entry in [given] if isinstance(given, Mapping) else as_list(given):
        if isinstance(entry, str):
            if entry not in BUILT_IN:
                raise unknown("built-in set of criteria", entry, BUILT_IN)
            records = json.loads((bundled.ROOT / "data" / "criteria" / f"{entry}.json").read_bytes())
            criteria += map(_criterion, records)
        else:
            criteria.append(_criterion(entry))
    if len({each["name"] for each in criteria}) < len(criteria):
        raise WorkbenchError("Two criteria have the same name.")
    return sorted(criteria, key=lambda each: not each["before_data"])


def _criterion(entry: Any) -> Criterion:
    _check_keys("criterion", entry, Criterion)
    name, kind = checked_name("criterion", entry.get("name")), entry.get("kind", "scale")
    if kind not in RANGES:
        raise unknown("kind of criterion", kind, RANGES)
    low, high = RANGES[kind]
    if kind != "yes-no":
        low, high = entry.get("low", low), entry.get("high", high)
    if not all(isinstance(end, Real) and float(end).is_integer() for end in (low, high)) or low >= high:
        raise WorkbenchError(
            f"'{name}' runs from a whole number to a higher one, not from {low!r} to {high!r}."
        )
    if kind == "scale" and not 0 <= low < high <= 9:
        raise WorkbenchError(f"A scale's points are the keys 0 to 9. Make '{name}' a slider.")
    labels = [str(label) for label in as_list(entry.get("labels"))]
    if len(labels) not in (0, 2):
        raise WorkbenchError(f"The labels of '{name}' are two: for its low end and its high end.")
    question, before = str(entry.get("question") or name), bool(entry.get("before_data"))
    return Criterion(
        name=name,
        kind=kind,
        question=question,
        low=int(low),
        high=int(high),
        labels=labels,
        before_data=before,
    )


def checked_value(criterion: Criterion, value: Any) -> float:
    is_number = isinstance(value, int | float) and math.isfinite(value)
    if not (is_number and criterion["low"] <= value <= criterion["high"] and float(value).is_integer()):
        raise WorkbenchError(
            f"{criterion['name']} is a whole number from {criterion['low']} to {criterion['high']}, not {value!r}."
        )
    return float(value)


def checked_questions(given: Any) -> list[Question]:
    questions = []
    for entry in [given] if isinstance(given, Mapping) else as_list(given):
        _check_keys("screening question", entry, Question)
        options = [str(option) for option in as_list(entry.get("options"))]
        answer = None if entry.get("answer") is None else str(entry["answer"])
        if not entry.get("question") or len(set(options)) < 2:
            raise WorkbenchError("A screening question has a `question` and at least two `options`.")
        if answer is not None and answer not in options:
            raise unknown("option", answer, options)
        questions.append(Question(question=str(entry["question"]), options=options, answer=answer))
    return questions


def _check_keys(what: str, entry: Any, record: type) -> None:
    keys = record.__annotations__
    if not isinstance(entry, Mapping):
        raise WorkbenchError(f"A {what} is a mapping of {', '.join(keys)}; got {entry!r}.")
    if unexpected := entry.keys() - keys.keys():
        raise unknown(f"part of a {what}", min(unexpected), keys)
