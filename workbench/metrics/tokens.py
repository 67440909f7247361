"""Cases as flat arrays of token numbers, which compiled code can work on in several threads."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, count, pairwise

import numpy as np
from numpy.typing import NDArray

from workbench.records import Case
from workbench.scorer import Floats

Integers = NDArray[np.int64]
Splitter = Callable[[str], Sequence[str]]

# Small enough to balance the threads and bound memory, large enough to hide the cost of a call.
_PAIRS_PER_CHUNK = 4096


@dataclass(frozen=True)
class Tokens:
    """Text `t` is `ids[starts[t] : starts[t + 1]]`."""

    ids: Integers
    starts: Integers

    @property
    def lengths(self) -> Integers:
        return np.diff(self.starts)


def all_texts(cases: Sequence[Case]) -> list[str]:
    """Each case's references followed by its outputs."""
    return [text for case in cases for text in (*case.input.references, *case.texts)]


def layout(cases: Sequence[Case]) -> Integers:
    """A row a case: where its references start, its outputs start and its outputs end in `all_texts`."""
    bounds = _offsets(len(part) for case in cases for part in (case.input.references, case.texts))
    return np.column_stack([bounds[:-1:2], bounds[1::2], bounds[2::2]])


def output_cases(rows: Integers) -> tuple[Integers, Integers]:
    """The text number of each output in these rows of a layout, and its case's row."""
    counts = rows[:, 2] - rows[:, 1]
    return ranges(rows[:, 1], counts), np.repeat(rows, counts, axis=0)


def pairs(rows: Integers) -> tuple[Integers, Integers, Integers]:
    """Each output against each of its references: both text numbers, and every output's first pair."""
    outputs, cases = output_cases(rows)
    counts = cases[:, 1] - cases[:, 0]
    return np.repeat(outputs, counts), ranges(cases[:, 0], counts), np.cumsum(counts) - counts


def ranges(starts: Integers, lengths: Integers) -> Integers:
    """The ranges with these starts and lengths, one after another."""
    return np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())


def number_tokens(texts: Iterable[str], split: Splitter, refine: Splitter | None = None) -> Tokens:
    """Splits texts and numbers their tokens. `refine` splits pieces further, each distinct one once."""
    tokens, pieces = _number(map(split, texts))
    if refine is None:
        return tokens
    parts, _ = _number(map(refine, pieces))
    sizes = parts.lengths[tokens.ids]
    ids = parts.ids[ranges(parts.starts[tokens.ids], sizes)]
    return Tokens(ids, np.concatenate([[0], np.cumsum(sizes)])[tokens.starts])


def number_in_order(texts: Iterable[str], split: Splitter) -> Tokens:
    """Numbers tokens so that the numbers sort as the tokens do."""
    tokens, vocabulary = _number(map(split, texts))
    order = sorted(range(len(vocabulary)), key=vocabulary.__getitem__)
    return Tokens(np.argsort(order)[tokens.ids], tokens.starts)


def number_characters(texts: Iterable[str]) -> Tokens:
    """The code points of each text, without its white space."""
    squeezed = ["".join(text.split()) for text in texts]
    points = np.frombuffer("".join(squeezed).encode("utf-32-le", "surrogatepass"), dtype="<u4")
    return Tokens(points.astype(np.int64), _offsets(map(len, squeezed)))


def in_parallel(measure: Callable[[Integers], Floats], rows: Integers) -> Floats:
    """Measures the rows of a layout a chunk at a time, on every core."""
    work = np.cumsum((rows[:, 1] - rows[:, 0]) * (rows[:, 2] - rows[:, 1]))
    cores = os.cpu_count() or 1
    chunk_size = np.clip(work.max(initial=0) // (4 * cores), 16, _PAIRS_PER_CHUNK)
    cuts = [0, *(np.flatnonzero(np.diff(work // chunk_size)) + 1), len(rows)]
    with ThreadPoolExecutor(cores) as pool:
        return np.concatenate(list(pool.map(measure, (rows[start:end] for start, end in pairwise(cuts)))))


def _number(texts: Iterable[Sequence[str]]) -> tuple[Tokens, list[str]]:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    lengths = []

    def counted(tokens: Sequence[str]) -> Sequence[str]:
        lengths.append(len(tokens))
        return tokens

    ids = np.fromiter(map(numbers.__getitem__, chain.from_iterable(map(counted, texts))), np.int64)
    return Tokens(ids, _offsets(lengths)), list(numbers)


def _offsets(lengths: Iterable[int]) -> Integers:
    return np.cumsum(np.fromiter(chain([0], lengths), np.int64))
