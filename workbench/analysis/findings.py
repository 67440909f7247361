"""Searching slices for where a system does unusually badly. docs/findings.md gives the method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from scipy.special import ndtr, ndtri

from workbench.analysis.candidates import Candidates
from workbench.analysis.fields import Positions
from workbench.analysis.intervals import TAIL, Resampling, expanded_percentiles, resampled_sums
from workbench.analysis.scores import text_scores
from workbench.analysis.significance import LEVEL
from workbench.scorer import Floats, Metric

# The tilts at which a tail's probability is bounded, for values of unit variance.
_TILTS = np.geomspace(0.01, 12, 80)
# How many systems' worth of weight the pooled spread has beside an input's own.
_PRIOR_SYSTEMS = 4
_SAME_SLICE = 0.5
# A pair of conditions must be clearly better than a single one to be preferred to it.
_PAIR_WEIGHT = 0.9
# Each further finding about one system counts for less, so that the top of the list is not all about it.
_REPEAT_WEIGHT = 0.6
# On a very large test set nearly every slice is significant, so the search stops at the clearest.
_PER_SYSTEM = 20


@dataclass
class Finding:
    metric: Metric
    # None where every system does badly.
    system: int | None
    # Rows of the candidates: the slice that shows the weakness most clearly, and those that it explains.
    slice: int
    merged: list[int]
    members: Positions
    p_adjusted: float
    # The shortfall, in standard deviations of outputs' scores, times its normal score: large and clear.
    severity: float
    also: list[Metric] = field(default_factory=list)


@dataclass(frozen=True)
class Effect:
    score: float
    expected: float
    low: float
    high: float


def search(searched: Sequence[tuple[Metric, Floats]], slices: Candidates, limit: int = 0) -> list[Finding]:
    """The worst first. Each metric has statistics of shape (inputs, systems, width)."""
    tests = len(slices.conditions) * sum(values.shape[1] + (values.shape[1] > 1) for _, values in searched)
    found = [
        each
        for metric, values in searched
        if tests
        for each in _search(metric, values, slices, tests, max(limit, _PER_SYSTEM))
    ]
    kept: list[Finding] = []
    for finding in sorted(found, key=lambda each: -each.severity):
        if twin := next((each for each in kept if _same_weakness(each, finding)), None):
            twin.also.append(finding.metric)
        else:
            finding.severity *= _REPEAT_WEIGHT ** sum(each.system == finding.system for each in kept)
            kept.append(finding)
    return sorted(kept, key=lambda each: -each.severity)


def _same_weakness(a: Finding, b: Finding) -> bool:
    if a.system != b.system or a.metric is b.metric:
        return False
    return len(np.intersect1d(a.members, b.members)) >= _SAME_SLICE * max(len(a.members), len(b.members))


def _search(
    metric: Metric, statistics: Floats, slices: Candidates, tests: int, most: int
) -> Iterator[Finding]:
    badness = text_scores(metric, list(statistics.swapaxes(0, 1))) * (-1 if metric.higher_is_better else 1)
    threshold = -ndtri(LEVEL / tests)
    sizes, spread = np.diff(slices.members.indptr), badness.std()
    for system, excess, tested in _excesses(badness):
        if not tested.std() > 1e-9:
            continue
        tested = (tested - tested.mean()) / tested.std()
        surprise = _surprise(tested, slices.members @ tested, sizes)
        for row, merged in islice(_distinct(slices, tested, surprise, threshold), most):
            members = slices.of(row)
            shortfall = excess[members].mean() - np.delete(excess, members).mean()
            severity = shortfall * surprise[row] / spread
            yield Finding(metric, system, row, merged, members, tests * ndtr(-surprise[row]), severity)


def _excesses(badness: Floats) -> Iterator[tuple[int | None, Floats, Floats]]:
    """For each system, how much worse than the others it is on each input: plainly, and as it is tested."""
    count = len(badness)
    if count == 1:
        yield 0, badness[0], badness[0]
        return
    centred = badness - badness.mean(axis=1, keepdims=True)
    for system, own in enumerate(centred):
        others = np.delete(centred, system, axis=0)
        excess = own - others.mean(axis=0)
        # Where the others scatter, as on short texts, a gap means less.
        scatter = others.var(axis=0) * len(others)
        spread = scatter + _PRIOR_SYSTEMS * excess.var()
        yield system, excess, excess / np.sqrt(np.maximum(spread, 1e-18))
    yield None, badness.min(axis=0), badness.min(axis=0)


def _surprise(values: Floats, sums: Floats, sizes: Positions) -> Floats:
    """Slices' sums as normal scores, for inputs drawn at random without replacement.

    Rare large values make the normal approximation far too bold, so the likelihood ratio caps it.
    """
    count = len(values)
    normal = sums / np.sqrt(sizes * (count - sizes) / (count - 1))
    cumulants = _TILTS * values.max() + np.log(np.exp(np.outer(_TILTS, values - values.max())).mean(axis=1))
    log_ratio = (np.outer(normal * np.sqrt(sizes), _TILTS) - np.outer(sizes, cumulants)).max(axis=1)
    return np.minimum(normal, np.sqrt(2 * np.maximum(log_ratio, 0)))


def _distinct(
    slices: Candidates, tested: Floats, surprise: Floats, threshold: float
) -> Iterator[tuple[int, list[int]]]:
    """The clearest slice, then each further one that stands out even without the inputs already explained."""
    rows = np.flatnonzero(surprise > threshold)
    weights = [1 if len(slices.conditions[row]) == 1 else _PAIR_WEIGHT for row in rows]
    rows = rows[np.argsort(-surprise[rows] * weights, kind="stable")]
    unexplained = np.ones(len(tested), dtype=bool)
    while len(rows):
        best, rows = rows[0], rows[1:]
        unexplained[slices.of(best)] = False
        members = slices.members[rows]
        sizes = members @ unexplained
        stands = (sizes > 0) & (sizes < unexplained.sum())
        if stands.any() and (rest := tested[unexplained]).std() > 1e-9:
            values = (tested - rest.mean()) / rest.std() * unexplained
            stands[stands] = (
                _surprise(values[unexplained], (members @ values)[stands], sizes[stands]) > threshold
            )
        else:
            stands[:] = False
        overlaps = members @ np.isin(np.arange(len(tested)), slices.of(best))
        stands &= overlaps < _SAME_SLICE * np.maximum(np.diff(members.indptr), len(slices.of(best)))
        yield int(best), rows[~stands & (overlaps > 0)].tolist()
        rows = rows[stands]


class Effects:
    """Findings' sizes as corpus scores, from one bootstrap of all the inputs."""

    def __init__(self, metric: Metric, statistics: Floats, resampling: Resampling) -> None:
        self._metric, self._statistics, self._resampling = metric, statistics, resampling
        self._total = statistics.sum(axis=0)
        self._totals = resampled_sums(statistics, resampling)

    def of(self, finding: Finding) -> Effect | None:
        """None if corpus scores do not bear out what the outputs' own scores suggested."""
        inside = self._statistics[finding.members].sum(axis=0)
        draws = resampled_sums(self._statistics, self._resampling, finding.members)
        here, elsewhere = self._metric.score(inside), self._metric.score(self._total - inside)
        score, expected = self._against_expected(here, elsewhere, finding.system)
        drawn_here, drawn_elsewhere = self._metric.score(draws), self._metric.score(self._totals - draws)
        gaps = np.subtract(*self._against_expected(drawn_here, drawn_elsewhere, finding.system))
        low, high = expanded_percentiles(gaps, len(finding.members))
        worse = -1 if self._metric.higher_is_better else 1
        holds = min(worse * low, worse * high) > 0
        if finding.system is None:
            holds &= (worse * (here - elsewhere) > 0).all()
        else:
            # A leader that merely gains less than the others on easy inputs is not doing badly.
            changes = worse * (drawn_here - drawn_elsewhere)[:, finding.system]
            holds &= np.quantile(changes, TAIL) > 0 or worse * score > worse * np.median(here)
        return Effect(float(score), float(expected), float(low), float(high)) if holds else None

    def _against_expected(self, here: Floats, elsewhere: Floats, system: int | None) -> tuple[Floats, Floats]:
        """A system is expected to score as it does elsewhere, plus the other systems' median change."""
        if system is None:
            return here.mean(axis=-1), elsewhere.mean(axis=-1)
        changes = np.delete(here - elsewhere, system, axis=-1)
        expected = elsewhere[..., system] + (np.median(changes, axis=-1) if changes.size else 0)
        return here[..., system], expected.clip(0, 1) if self._metric.rate else expected
