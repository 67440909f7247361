"""Find stretches of outputs that belong to other inputs.

A low fit alone proves nothing, since the system may be bad. The evidence is that a run of lines fits *other*
inputs: all at one distance (a slip, a moved block), or in no order (a shuffle).
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from workbench.alignment.misfits import Misfit
from workbench.alignment.similarity import Floats, InputIndex, Positions, all_fits, decoy_fits, pair_fits

# Up to this many lines, every one is examined; beyond it, those that a cheaper screen doubts.
_EXAMINE_ALL = 3000
_DECOYS = 12
_MAX_SHIFTS = 24
# A line's evidence is at most 1, so a stretch is reported from about this many lines.
_EVIDENCE = 8.0
# Taken off each line's evidence for a shift, so that chance never adds up over a long file.
_SCEPTICISM = 0.15
_MIN_LINES = 4
_SAMPLE = 200


def check_alignment(index: InputIndex, texts: Sequence[str | None]) -> list[Misfit]:
    """The misaligned stretches, in order; none if all is well, or if there is too little to judge by."""
    pairing = _Pairing(index, texts)
    if len(pairing.lines) < _MIN_LINES or not pairing.examined.any():
        return []
    misfits = pairing.shifted_stretches()
    misfits = sorted(misfits + pairing.shuffled_stretches(misfits), key=lambda misfit: misfit.start)
    # A few lines at either end may have too little evidence, or no input at the shifted place.
    if misfits and misfits[0].shift is None and misfits[0].start <= 3:
        misfits[0] = misfits[0]._replace(start=0)
    if misfits and misfits[-1].stop >= len(texts) - 3:
        misfits[-1] = misfits[-1]._replace(stop=len(texts))
    return misfits


class _Pairing:
    """Outputs beside their inputs. Arrays run over `lines`, the outputs that share a stem with some input."""

    def __init__(self, index: InputIndex, texts: Sequence[str | None]) -> None:
        self.index, self.raw_texts = index, texts
        self.texts, self.inputs = index.embed(texts), index.vectors
        self.lines = np.flatnonzero(np.diff(self.texts.indptr))
        self.own = self._fits_at(self.lines, 0)
        self.examined = self._screen() if len(self.lines) > _EXAMINE_ALL else self.lines >= 0
        self.decoys = self._decoys(np.flatnonzero(self.examined), _DECOYS)

    def _fits_at(self, lines: Positions, shift: int) -> Floats:
        return pair_fits(self.texts, self.inputs, lines, lines + shift)

    def _decoys(self, some: Positions, draws: int) -> Floats:
        # Drawn among the inputs that have an output: a partial system may cover a single domain.
        return decoy_fits(self.texts, self.inputs[self.lines], self.lines[some], some, draws)

    def _screen(self) -> Positions:
        """The neighbourhoods in which many lines fit the next, the previous or a random input as well."""
        rivals = [self._fits_at(self.lines, step) for step in (-1, 1)]
        beaten = np.max([*rivals, *self._decoys(np.arange(len(self.lines)), 2)], axis=0) >= self.own
        return _moving_mean(_moving_mean(beaten, 16) >= 0.4, 33) > 0

    def shifted_stretches(self) -> list[Misfit]:
        gains, runs = {}, []
        for shift in self._likely_shifts():
            gains[shift], found = self._runs_at(shift)
            runs += [(gains[shift][start:stop].sum(), start, stop, shift) for start, stop in found]
        # Each line goes to the shift that gains most; 0 is none.
        shifts = np.zeros(len(self.lines), int)
        accepted = []
        for _, start, stop, shift in sorted(runs, reverse=True):
            free = start + np.flatnonzero(shifts[start:stop] == 0)
            if len(free) > (stop - start) / 2:
                shifts[free] = shift
                accepted.append((start, stop, shift))
        # Where neighbouring inputs are nearly the same, a stretch goes on past its clear evidence.
        for start, stop, shift in accepted:
            for side in (slice(stop, None), slice(start - 1, None, -1) if start else slice(0)):
                beyond, gain = shifts[side][:_EXAMINE_ALL], gains[shift][side][:_EXAMINE_ALL]
                totals = np.cumsum(np.where(beyond == 0, gain - 0.01 * abs(shift), -np.inf))
                beyond[: np.argmax(np.append(0, totals))] = shift
        edges = np.flatnonzero(np.diff(shifts, prepend=0, append=0)).tolist()
        return [self._misfit(a, b, int(shifts[a])) for a, b in pairwise(edges) if shifts[a]]

    def _likely_shifts(self) -> list[int]:
        """Slips by a line or two, and the distances at which the worst-fitting lines find their best inputs."""
        lines, own = self.lines[self.examined], self.own[self.examined]
        budget = max(48, _EXAMINE_ALL**2 // len(self.index))
        worst = np.sort(np.argsort(_moving_mean(own, 16), kind="stable")[: max(budget, len(lines) // 2)])
        probes = lines[_evenly(worst, budget)]
        votes: Counter[int] = Counter()
        for line, fits in zip(probes, all_fits(self.texts[probes], self.inputs), strict=True):
            if (top := fits.max()) > 1.02 * fits[line]:
                distances = np.flatnonzero(fits >= 0.97 * top) - line
                votes.update(distances[np.argsort(np.abs(distances), kind="stable")[:4]].tolist())
        voted = [shift for shift, count in votes.most_common(_MAX_SHIFTS) if count >= 5]
        return list(dict.fromkeys([1, -1, 2, -2, *voted]))

    def _runs_at(self, shift: int) -> tuple[Floats, list[tuple[int, int]]]:
        """What each line gains by the shift, and the runs in which that is beyond chance."""
        lines, own = self.lines[self.examined], self.own[self.examined]
        by_input = np.zeros(len(self.index), np.float32)
        by_input[self.lines] = self.own
        fit = self._fits_at(lines, shift)
        # Against both the line's own input and the other input's own line: a text that omits facts fits a
        # smaller input better than its own, but no better than that input's text does.
        gain = fit - (own + by_input.take(lines + shift, mode="clip")) / 2
        clear = (gain > 0.01) & (fit > own) & (fit > 0.9 * self.decoys.max(axis=0))
        evidence = self._spread(np.where(clear, 1, np.where(gain > 0, 0, -1)) - _SCEPTICISM)
        gain, fit = self._spread(gain), self._spread(fit)
        runs = [
            (start, stop)
            for start, stop in _runs(evidence, _EVIDENCE)
            # Datasets built from a grid of slots repeat themselves, so a short run must gain much.
            if evidence[start:stop].sum() > 2 * _EVIDENCE
            or gain[start:stop].sum() > fit[start:stop].sum() / 2
        ]
        if abs(shift) == 1:
            # A weak system on near-identical neighbours gains little a line, but steadily.
            lead = fit - self._spread(1.5 * self.decoys.mean(axis=0))
            runs += [
                (start, stop)
                for start, stop in _runs(gain - 0.003, 0.7)
                if stop - start >= 40 and (lead[start:stop] > 0).mean() > 0.65
                if gain[start:stop].mean() > 3 * gain[start:stop].std() / (stop - start) ** 0.5
            ]
        return gain, [(start, stop) for start, stop in runs if self._are_varied(self.lines[start:stop])]

    def shuffled_stretches(self, shifted: list[Misfit]) -> list[Misfit]:
        own = self.own[self.examined]
        # A line in its place beats nearly every decoy; a shuffled one, half of them.
        beaten = (self.decoys > own).mean(axis=0) + (self.decoys == own).mean(axis=0) / 2
        evidence = self._spread(np.where(beaten > 0.1, 1, -1))
        misplaced = np.zeros(len(self.lines), bool)
        for misfit in shifted:
            misplaced[slice(*np.searchsorted(self.lines, [misfit.start, misfit.stop]))] = True
        evidence[misplaced] = -1
        runs = _runs(evidence, min(_EVIDENCE, max(_MIN_LINES - 1, len(self.lines) / 3)))
        for start, stop in runs:
            misplaced[start:stop] = True
        if sum(stop - start for start, stop in runs) > 0.8 * len(self.lines) and self._fit_by_chance():
            return [Misfit(0, len(self.index), None)]
        # Checking a stretch reads every input, so only the longest are checked.
        return [
            self._misfit(start, stop, None)
            for start, stop in sorted(runs, key=lambda run: run[0] - run[1])[:_MAX_SHIFTS]
            if self._are_varied(self.lines[start:stop])
            and self._belong_elsewhere(self.lines[start:stop], misplaced)
        ]

    def _belong_elsewhere(self, lines: Positions, misplaced: Positions) -> bool:
        """Whether these lines are good texts for different inputs that lack one. A bad system's are not."""
        sample = _evenly(lines, _SAMPLE if len(self.index) < 50_000 else 48)
        fits = all_fits(self.texts[sample], self.inputs)
        vacant = np.ones(len(self.index), bool)
        vacant[self.lines[~misplaced]] = False
        among_vacant = np.where(vacant, fits, 0)
        best, own = among_vacant.max(axis=1), fits[np.arange(len(sample)), sample]
        usual = np.median(self.own[~misplaced]) if (~misplaced).sum() >= _EVIDENCE else 0.5
        good = (best >= 0.9 * fits.max(axis=1)) & (best >= 0.7 * usual) & (best > 1.5 * own)
        return len(set(among_vacant.argmax(axis=1)[good].tolist())) >= max(_MIN_LINES, 0.4 * len(sample))

    def _fit_by_chance(self) -> bool:
        """Whether varied texts in the dataset's own words fit no better than decoys throughout."""
        sample = [self.raw_texts[line] or "" for line in _evenly(self.lines, _SAMPLE)]
        at_chance = self.own[self.examined].mean() < 1.25 * self.decoys.mean()
        return (
            len(sample) >= 30
            and at_chance
            and self._are_varied(self.lines)
            and self.index.known_share(sample) > 0.3
        )

    def _are_varied(self, lines: Positions) -> bool:
        """Whether these are different texts with something to say, and not a few stock phrases."""
        ends, stems = self.texts.indptr, self.texts.indices
        sample = [stems[ends[line] : ends[line + 1]].tobytes() for line in _evenly(lines, _SAMPLE)]
        return len(set(sample)) > 0.35 * len(sample) and bool(np.median(ends[lines + 1] - ends[lines]) >= 3)

    def _spread(self, evidence: Floats) -> Floats:
        """From the examined lines to all: those that the screen cleared speak against."""
        spread = np.full(len(self.lines), -1, np.float32)
        spread[self.examined] = evidence
        return spread

    def _misfit(self, start: int, stop: int, shift: int | None) -> Misfit:
        return Misfit(int(self.lines[start]), int(self.lines[stop - 1]) + 1, shift)


def _moving_mean(values: Floats, width: int) -> Floats:
    return np.convolve(values, np.ones(width) / width)[width // 2 :][: len(values)]


def _evenly(items: Positions, most: int) -> Positions:
    return items[np.linspace(0, len(items) - 1, min(most, len(items))).astype(int)]


def _runs(evidence: Floats, needed: float) -> list[tuple[int, int]]:
    """(Start, stop) of the stretches whose evidence adds up to `needed`, and never falls by as much."""
    totals = np.append(0, np.cumsum(evidence, dtype=float))
    if (totals - np.minimum.accumulate(totals)).max() < needed:
        return []
    runs = []
    start = peak = 0
    low = high = 0.0
    for at, total in enumerate([*totals.tolist(), -np.inf]):
        if total > high:
            peak, high = at, total
        elif total <= low or total <= high - needed:
            if high - low >= needed:
                runs.append((start, peak))
            start = peak = at
            low = high = total
    return runs
