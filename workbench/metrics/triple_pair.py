"""How well one candidate triple matches one gold triple, in the WebNLG 2020 challenge's four ways.

The elements are laid out along one line of words, each as a gold span and some candidate spans, and the spans
are counted as SemEval 2013 task 9.1 counts named entities, with the element's place as its type. The layout has
oddities, marked below. The published figures depend on them.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from workbench.metrics.triple_words import Elements, Words

MATCHINGS = ("exact", "type", "partial", "strict")
MEASURES = ("precision", "recall", "f1")
# Every measure of the first matching, then of the second, and so on.
PairScores = tuple[float, ...]
NO_MATCH: PairScores = (0.0,) * (len(MATCHINGS) * len(MEASURES))

_SUBJECT, _PREDICATE, _OBJECT = range(3)
_SWAPS = ((_SUBJECT, _OBJECT), (_SUBJECT, _PREDICATE), (_PREDICATE, _OBJECT))

# The first and the last word.
Span = tuple[int, int]
TypedSpan = tuple[int, int, int]


@dataclass(frozen=True, slots=True)
class Layout:
    shares_words: bool
    width: int
    gold: tuple[Span, ...]
    candidate: tuple[Span, ...]


def score_pair(gold: Elements, candidate: Elements) -> PairScores:
    layouts = [_lay_out(gold[place].words, candidate[place].as_candidate) for place in range(3)]
    starts = [0, layouts[0].width, layouts[0].width + layouts[1].width]
    # Which of the candidate's elements stands in each place.
    sources = [_SUBJECT, _PREDICATE, _OBJECT]
    for first, second in _SWAPS:
        if layouts[first].shares_words or layouts[second].shares_words:
            continue
        forward = _lay_out(gold[first].as_swapped, candidate[second].as_swapped)
        backward = _lay_out(gold[second].as_swapped, candidate[first].as_swapped)
        if not forward.shares_words and not backward.shares_words:
            continue
        layouts[first], layouts[second] = forward, backward
        sources[first], sources[second] = second, first
        # Oddity: only the places up to the swap move, so later spans may come to overlap them.
        for place in range(1, second + 1):
            starts[place] = starts[place - 1] + layouts[place - 1].width
        if (first, second) == (_SUBJECT, _OBJECT):
            # Oddity: the predicate is then credited with the object's match, and not with its own.
            layouts[_PREDICATE] = _lay_out(gold[second].as_swapped, candidate[first].as_swapped, attach=False)
        break
    gold_spans, candidate_spans = [], []
    for place, (layout, start) in enumerate(zip(layouts, starts, strict=True)):
        gold_spans += [(start + low, start + high, place) for low, high in layout.gold]
        candidate_spans += [(start + low, start + high, sources[place]) for low, high in layout.candidate]
    return _count(tuple(gold_spans), tuple(candidate_spans))


@lru_cache(maxsize=1 << 16)
def _lay_out(gold: Words, candidate: Words, attach: bool = True) -> Layout:
    if set(gold).isdisjoint(candidate):
        gold_spans = ((0, len(gold) - 1),) if gold else ()
        if gold and not candidate:
            return Layout(False, 1, gold_spans, ())
        width = len(gold) + len(candidate)
        return Layout(False, width, gold_spans, ((len(gold), width - 1),))

    run_at, links = _shared_runs(gold, candidate)
    first, last = min(links), max(links)
    # Extra words before the gold element's first word, or after its last, widen that match.
    before = range(first if links[first] == 0 else 0)
    after = range(last + 1, len(candidate) if links[last] == len(gold) - 1 else 0)
    line = [run_at.get(position) for position in range(len(gold))]
    if attach:
        line = [line[0]] * len(before) + line + [line[-1]] * len(after)
    # Any other stretch of extra words is a span of its own, beyond the gold element.
    placed = {*links, *before, *after}
    for number, (is_placed, stretch) in enumerate(groupby(range(len(candidate)), placed.__contains__), 1):
        line += [] if is_placed else [-number for _ in stretch]
    start = len(before) if attach else 0
    return Layout(True, len(line), ((start, start + len(gold) - 1),), _spans_along(line))


def _shared_runs(gold: Words, candidate: Words) -> tuple[dict[int, int], dict[int, int]]:
    """Matches runs of words, longest first. Returns gold positions' runs, and candidate positions' partners."""
    run_at: dict[int, int] = {}
    links: dict[int, int] = {}
    while True:
        # The length of the free run that starts at each pair of positions.
        lengths: dict[tuple[int, int], int] = {}
        for i in reversed(range(len(candidate))):
            for j, word in enumerate(gold):
                if word == candidate[i] and i not in links and j not in run_at:
                    lengths[i, j] = 1 + lengths.get((i + 1, j + 1), 0)
        if not lengths:
            return run_at, links
        i, j = min(lengths, key=lambda start: (-lengths[start], start))
        for step in range(lengths[i, j]):
            run_at[j + step], links[i + step] = j, j + step


def _spans_along(line: list[int | None]) -> tuple[Span, ...]:
    """The candidate's spans, given the run that each word belongs to: None for a gold word that it lacks."""
    starts = [at for at, run in enumerate(line) if run is not None and (at == 0 or line[at - 1] != run)]
    spans = []
    for start, limit in zip(starts, [*starts[1:], len(line)], strict=True):
        end = start + line.count(line[start]) - 1
        # Oddity: a run is counted again, one word longer, for each gold word that is lacking after it.
        furthest = max(end, limit - 2) if limit == len(line) else limit - 1
        spans += [(start, stop) for stop in range(end, furthest + 1)]
    return tuple(spans)


@lru_cache(maxsize=1 << 16)
def _count(gold: tuple[TypedSpan, ...], candidate: tuple[TypedSpan, ...]) -> PairScores:
    exact = typed = strict = overlapping = 0
    met: list[TypedSpan] = []
    for span in candidate:
        for other in [span] if span in gold else gold:
            same_words, same_type = span[:2] == other[:2], span[2] == other[2]
            # Oddity: a span's last word does not count towards an overlap.
            if same_words or max(span[0], other[0]) < min(span[1], other[1]):
                met.append(other)
                exact += same_words
                overlapping += not same_words
                typed += same_type
                strict += same_words and same_type
                break
    if not met:
        return NO_MATCH
    actual, possible = len(candidate), len(met) + sum(span not in met for span in gold)
    credits = (exact, typed, exact + overlapping / 2, strict)
    return tuple(
        score
        for credit in credits
        for score in (credit / actual, credit / possible, 2 * credit / (actual + possible))
    )
