"""Pairing an output's triples with the gold triples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.metrics.triple_pair import MEASURES, NO_MATCH, PairScores, score_pair
from workbench.metrics.triple_words import Elements, Words, elements_of, lines_of, parse_candidate
from workbench.records import Triple

F1S = slice(MEASURES.index("f1"), None, len(MEASURES))


@dataclass(frozen=True, slots=True)
class Match:
    """A gold triple, a candidate, or a pair of them that has something in common."""

    # matched, partly matched, missed, spurious or malformed.
    status: str
    # The gold triple's number.
    fact: int | None
    # The candidate as it was written, and its elements unless it is malformed.
    line: str | None = None
    candidate: Triple | None = None
    scores: PairScores = NO_MATCH


def match_triples(gold: Sequence[Triple], output: str) -> list[Match]:
    """Every gold triple in order, then the candidates left over, under the pairing with the best mean F1."""
    from scipy.optimize import linear_sum_assignment

    lines = lines_of(output)
    parsed = [parse_candidate(line, gold) for line in lines]
    wanted = [elements_of(triple) for triple in gold]
    offered = [elements_of(triple) if triple else None for triple in parsed]
    vocabularies = [frozenset().union(*words_of(each)) for each in wanted]
    scores = [_against_each(one, wanted, vocabularies) for one in offered]
    merits = np.reshape([[sum(pair[F1S]) for pair in row] for row in scores], (len(lines), len(gold)))
    matches = [Match("missed", fact) for fact in range(len(gold))]
    left_over = dict.fromkeys(range(len(lines)))
    for row, fact in zip(*linear_sum_assignment(merits, maximize=True), strict=True):
        if (one := offered[row]) and merits[row, fact] > 0:
            status = "matched" if words_of(one) == words_of(wanted[fact]) else "partly matched"
            matches[fact] = Match(status, int(fact), lines[row], parsed[row], scores[row][fact])
            del left_over[row]
    return matches + [
        Match("spurious" if parsed[row] else "malformed", None, lines[row], parsed[row]) for row in left_over
    ]


def _against_each(
    candidate: Elements | None, gold: Sequence[Elements], vocabularies: Sequence[frozenset[str]]
) -> list[PairScores]:
    if candidate is None:
        return [NO_MATCH] * len(gold)
    words = frozenset().union(*words_of(candidate))
    # Most pairs share no word. They score nothing, unless an element with no words shifts the others.
    is_regular = all(element.as_candidate for element in candidate)
    return [
        NO_MATCH if is_regular and words.isdisjoint(vocabulary) else score_pair(each, candidate)
        for each, vocabulary in zip(gold, vocabularies, strict=True)
    ]


def words_of(elements: Elements) -> tuple[Words, ...]:
    """What two triples must share to be the same."""
    return tuple(element.words for element in elements)
