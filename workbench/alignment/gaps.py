"""Where a file with the wrong number of lines lacks them, or has too many."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.alignment.similarity import Floats, InputIndex, Positions, decoy_fits, pair_fits

MAX_PAIRS = 2_000_000
# In units of fit. It keeps a gap of several lines in one piece.
_GAP_COST = 0.05
_SHOWN = 20


@dataclass(frozen=True, slots=True)
class Gap:
    """After `line` lines of the file and `input` inputs, `size` lines are missing (or, if negative, surplus)."""

    line: int
    input: int
    size: int


def find_gaps(index: InputIndex, texts: Sequence[str | None]) -> list[Gap]:
    """The likeliest places, assuming that the order is right; none if that order does not fit."""
    is_short = len(texts) < len(index)
    fewer, more = index.embed(texts), index.vectors
    if not is_short:
        fewer, more = more, fewer
    count, difference = fewer.shape[0], abs(len(texts) - len(index))
    # Beyond the budget, evenly spaced lines stand for the rest, and places are approximate.
    examined = min(count, MAX_PAIRS // (difference + 1))
    if not difference or examined < 2:
        return []
    rows = np.linspace(0, count - 1, examined).astype(int)
    others = rows[:, None] + np.arange(difference + 1)
    fits = pair_fits(fewer, more, np.repeat(rows, difference + 1), others.ravel()).reshape(others.shape)
    skipped = _best_rising_path(fits)
    chosen = fits[np.arange(examined), skipped]
    decoys = decoy_fits(fewer, more, rows, rows + skipped, 8)
    if (chosen > decoys.max(axis=0)).mean() < 0.5:
        return []
    steps = np.diff(skipped, prepend=0, append=difference)
    # With a gap after every few lines, any texts can be made to fit.
    if np.count_nonzero(steps) > max(1, examined / 4):
        return []
    gaps = []
    for at in np.flatnonzero(steps):
        before = int(rows[at]) if at < examined else count
        other, size = before + (int(skipped[at - 1]) if at else 0), int(steps[at])
        gaps.append(Gap(before, other, size) if is_short else Gap(other, before, -size))
    return gaps


def positions_around(gaps: Sequence[Gap], count: int) -> list[int | None]:
    """The input of each of `count` lines, or None for a surplus line."""
    positions: list[int | None] = []
    following = 0
    for gap in [*gaps, Gap(count, 0, 0)]:
        positions += range(following, following + gap.line - len(positions))
        positions += [None] * -gap.size
        following = gap.input + max(gap.size, 0)
    return positions


def _best_rising_path(fits: Floats) -> Positions:
    """A column for each row, never less than the last row's, with the greatest total fit."""
    totals = np.empty(fits.shape)
    previous = np.full(fits.shape[1], -_GAP_COST)
    previous[0] = 0
    for row, row_fits in enumerate(fits):
        previous = totals[row] = np.maximum(previous, np.maximum.accumulate(previous) - _GAP_COST) + row_fits
    path = np.empty(len(fits), int)
    column = fits.shape[1] - 1
    for row in reversed(range(len(fits))):
        best = int(totals[row, : column + 1].argmax())
        if totals[row, best] - _GAP_COST > totals[row, column]:
            column = best
        path[row] = column
    return path


def describe_gaps(gaps: Sequence[Gap], index: InputIndex) -> str:
    if not gaps:
        return ""
    places = []
    for gap in gaps[:_SHOWN]:
        if gap.size < 0:
            places.append(
                f"line {gap.line + 1}" if gap.size == -1 else f"lines {gap.line + 1}–{gap.line - gap.size}"
            )
        else:
            first, last = index.inputs[gap.input].id, index.inputs[gap.input + gap.size - 1].id
            inputs = f"input {first}" if gap.size == 1 else f"{gap.size} inputs, {first} to {last}"
            places.append(f"{f'after line {gap.line}' if gap.line else 'at the start'} ({inputs})")
    if len(gaps) > _SHOWN:
        places.append(f"and {len(gaps) - _SHOWN} more places")
    return f"{'Lines seem to be missing' if gaps[0].size > 0 else 'The surplus seems to be'} {', '.join(places)}."
