"""How well a text fits an input: the cosine of their word stems, rare stems weighing most.

Stems are transliterated and spelled by sound, so names and numbers match in Russian or Irish outputs too.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, count
from typing import Any

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray
from scipy import sparse

from workbench.records import Input

Floats = NDArray[Any]
Positions = NDArray[Any]

_PIECES = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_SOUNDS = str.maketrans("cqwyjz", "kkviis", "h")
_DOUBLED = re.compile(r"(.)\1+")
_STEM_LETTERS = 4
_PAIRS_AT_ONCE = 100_000


def stems(word: str) -> tuple[str, ...]:
    found = []
    for piece in _PIECES.findall(anyascii(word).replace("'", "")):
        if piece.isdigit():
            found.append(piece.lstrip("0") or "0")
        else:
            sounds = piece.lower().replace("ph", "f").replace("x", "ks").translate(_SOUNDS)
            found.append(_DOUBLED.sub(r"\1", sounds)[:_STEM_LETTERS] or piece.lower())
    return tuple(found)


class InputIndex:
    """A dataset's inputs as vectors. Build it once for all of the dataset's systems."""

    def __init__(self, inputs: Sequence[Input], *, use_references: bool = True) -> None:
        self.inputs = inputs
        self._stem_numbers: dict[str, int] = defaultdict(count().__next__)
        # Systems share most of their words, so each is stemmed once for all of them.
        self._stems_of = cache(stems)
        facts = [" ".join(chain.from_iterable(item.triples)).replace("_", " ") for item in inputs]
        references = [" ".join(item.references) if use_references else "" for item in inputs]
        both = self._stems_in([*facts, *references], learn=True)
        in_facts, in_references = both[: len(inputs)], both[len(inputs) :]
        holders = np.bincount((in_facts + in_references).indices, minlength=both.shape[1])
        self._weights = np.log((len(inputs) + 1) / (holders + 0.5)).astype(np.float32)
        self.vectors = _unit_rows(self._weighted(in_facts) + self._weighted(in_references))

    def __len__(self) -> int:
        return len(self.inputs)

    def embed(self, texts: Sequence[str | None]) -> sparse.csr_array:
        """Unit vectors over the stems that some input has."""
        return self._weighted(self._stems_in([text or "" for text in texts], learn=False))

    def known_share(self, texts: Iterable[str]) -> float:
        """The share of the texts' stems that some input has."""
        found = [stem in self._stem_numbers for text in texts for stem in set(stems(text))]
        return sum(found) / max(len(found), 1)

    def _weighted(self, present: sparse.csr_array) -> sparse.csr_array:
        present.data = self._weights[present.indices]
        return _unit_rows(present)

    def _stems_in(self, texts: Sequence[str], *, learn: bool) -> sparse.csr_array:
        # Each distinct word is stemmed once; a product of two sparse matrices does the rest.
        word_numbers: dict[str, int] = defaultdict(count().__next__)
        words = _incidence(map(word_numbers.__getitem__, text.split()) for text in texts)
        known = self._stem_numbers
        stemmed = _incidence(
            [known[s] for s in found if learn or s in known] for found in map(self._stems_of, word_numbers)
        )
        present = _matrix(*words, len(word_numbers)) @ _matrix(*stemmed, len(known))
        present.sort_indices()
        return present


_latest: list[InputIndex] = []


def index_of(inputs: Sequence[Input]) -> InputIndex:
    """The index of these very inputs, kept so that adding systems one at a time builds it once."""
    index = next((index for index in _latest if index.inputs is inputs), None) or InputIndex(inputs)
    _latest[:] = [index]
    return index


def _incidence(rows: Iterable[Iterable[int]]) -> tuple[Positions, Positions]:
    columns: list[int] = []
    ends = [0]
    for row in rows:
        columns.extend(row)
        ends.append(len(columns))
    return np.array(columns, np.int32), np.array(ends, np.int32)


def _matrix(columns: Positions, ends: Positions, width: int) -> sparse.csr_array:
    shape = (len(ends) - 1, width)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, ends), shape=shape)


def _unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1))
    matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
    return matrix


def pair_fits(left: sparse.csr_array, right: sparse.csr_array, rows: Positions, others: Positions) -> Floats:
    """The fit of each `left[row]` with its `right[other]`; 0 where there is no such other."""
    fits = np.zeros(len(rows), np.float32)
    inside = np.flatnonzero((others >= 0) & (others < right.shape[0]))
    for start in range(0, len(inside), _PAIRS_AT_ONCE):
        some = inside[start : start + _PAIRS_AT_ONCE]
        fits[some] = left[rows[some]].multiply(right[others[some]]).sum(axis=1)
    return fits


def all_fits(left: sparse.csr_array, right: sparse.csr_array) -> Floats:
    """Every row of `left` against every row of `right`."""
    return (right @ left.T).T.toarray()


def decoy_fits(
    left: sparse.csr_array, right: sparse.csr_array, rows: Positions, own: Positions, draws: int
) -> Floats:
    """Fits with other rows drawn at random, the same on every run: one row of results a draw."""
    size = right.shape[0]
    steps = np.random.default_rng(draws).integers(1, max(size, 2), (draws, len(rows)), np.int32)
    return np.array([pair_fits(left, right, rows, (own + step) % size) for step in steps])
