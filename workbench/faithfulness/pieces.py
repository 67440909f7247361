"""Testing a pair that is too long for a model in pieces, so that nothing is cut."""

from collections.abc import Callable

from workbench.faithfulness.nli import Pair
from workbench.faithfulness.words import split_sentences
from workbench.scorer import Floats


def in_pieces(pair: Pair, fits: Callable[[Pair], bool], test: Callable[[Pair], Floats]) -> Floats:
    """A hypothesis is entailed if each of its pieces is entailed by some piece of the premise."""
    if fits(pair):
        return test(pair)
    premise, hypothesis = pair
    if len(hypothesis) > len(premise):
        rows = [in_pieces((premise, half), fits, test) for half in halves(hypothesis)]
        return min(rows, key=lambda row: row[0])
    rows = [in_pieces((half, hypothesis), fits, test) for half in halves(premise)]
    return max(rows, key=lambda row: row[0])


def halves(text: str) -> tuple[str, str]:
    """Split near the middle: between sentences if possible, else between words, else anywhere."""
    middle = len(text) // 2
    between_sentences = [start for start, _ in split_sentences(text)[1:]]
    between_words = [n for n, character in enumerate(text) if character.isspace() and 0 < n < len(text) - 1]
    cut = min(between_sentences or between_words or [middle], key=lambda place: abs(place - middle))
    return text[:cut].strip(), text[cut:].strip()
