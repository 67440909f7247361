"""Who judges which output. Annotators, systems and inputs are indices here."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np


class Task(NamedTuple):
    annotator: int
    system: int
    # A row of the sample.
    unit: int


def latin_squares(
    inputs: int, systems: int, annotators: int, overlap: int, random: np.random.Generator
) -> list[Task]:
    """In each square an annotator meets each system once, on different inputs, and no output is judged twice.

    On the `overlap` inputs everyone judges the same output, so that their agreement can be measured.
    """
    order = random.permutation(inputs).tolist()
    in_turn = random.permutation(systems).tolist()
    tasks = [
        Task(annotator, in_turn[index % systems], unit)
        for index, unit in enumerate(order[:overlap])
        for annotator in range(annotators)
    ]
    rest, side = order[overlap:], max(systems, annotators)
    for start in range(0, len(rest), side):
        # Symbols beyond the systems are a pause for that annotator.
        symbols, shifts = random.permutation(side), random.permutation(side)
        for row, unit in enumerate(rest[start : start + side]):
            met = (int(symbols[(row + shift) % side]) for shift in shifts[:annotators])
            tasks += [
                Task(annotator, system, unit) for annotator, system in enumerate(met) if system < systems
            ]
    return tasks


def chance_of_being_judged(inputs: int, systems: int, annotators: int, overlap: int) -> float:
    """For one system's output on an input that is in the sample."""
    return (overlap / systems + (inputs - overlap) * min(annotators / systems, 1)) / inputs


def deal(
    outputs: Sequence[tuple[int, str]], annotators: int, overlap: int, random: np.random.Generator
) -> Iterator[Task]:
    """For pairs of a system and an input, which fill no square: as even as they allow, and no input twice."""
    seen: Counter[tuple[int, object]] = Counter()
    for index, unit in enumerate(random.permutation(len(outputs)).tolist()):
        system, input_id = outputs[unit]
        loads = [
            (seen[each, input_id], seen[each, system], seen[each, None], each) for each in range(annotators)
        ]
        for annotator in range(annotators) if index < overlap else [min(loads)[-1]]:
            seen.update([(annotator, input_id), (annotator, system), (annotator, None)])
            yield Task(annotator, system, unit)
