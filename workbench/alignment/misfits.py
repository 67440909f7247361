"""Misaligned stretches, and how they are put to the user."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.records import Input

_SHOWN = 4


class Misfit(NamedTuple):
    """Outputs `start` to `stop` (from 0, end exclusive) do not fit their inputs."""

    start: int
    stop: int
    # They fit the inputs this much further on; None if they are in no order.
    shift: int | None


def summarise_misfits(misfits: Sequence[Misfit]) -> str:
    """A few words that stay beside the system's name."""
    return f"misaligned from line {misfits[0].start + 1}"


def describe_misfits(misfits: Sequence[Misfit], inputs: Sequence[Input]) -> str:
    """The first stretch and the longest ones."""
    longest = sorted(misfits, key=lambda misfit: misfit.start - misfit.stop)[:_SHOWN]
    places = []
    for start, stop, shift in sorted({misfits[0], *longest}, key=lambda misfit: misfit.start):
        lines = f"lines {start + 1}–{stop} (from input {inputs[start].id})"
        if shift is not None:
            distance = f"{abs(shift)} line{'s' * (abs(shift) > 1)} {'later' if shift > 0 else 'earlier'}"
            places.append(f"{lines} fit the inputs {distance}")
        elif stop - start == len(inputs):
            places.append(f"lines 1–{stop}, the whole file, seem shuffled or made for other inputs")
        else:
            places.append(f"{lines} seem shuffled")
    if len(misfits) > len(places):
        places.append(
            f"in all, {sum(stop - start for start, stop, _ in misfits)} lines in {len(misfits)} stretches"
        )
    return "; ".join(places)
