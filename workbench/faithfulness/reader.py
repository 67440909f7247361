"""Running the network over texts: in pieces when they are long, and in batches of like length."""

import threading
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from workbench.faithfulness.alignment import ENOUGH, Alignment
from workbench.faithfulness.encoding import Encoded, Encoder
from workbench.models import Model
from workbench.scorer import Floats

# About the most that the network saw in training.
_MOST_FACTS, _MOST_WORDS = 10, 110
# A longer text is read in windows, each after the sentences that may name what `it` is.
_WINDOW, _OPENING = 80, 20
_BATCH_TOKENS = 1024


@dataclass(frozen=True)
class Reading:
    """The network's log-odds. See `Network` for the two columns of each."""

    facts: Floats
    words: Floats


@dataclass(frozen=True)
class Piece:
    facts: Sequence[int]
    # Positions of words that are there only to be referred to, and of those being judged.
    opening: Sequence[int]
    window: range
    # A close look can overrule the other pieces' acceptance.
    is_close_look: bool = False


class Reader:
    def __init__(self, model: Model, adapter: Path) -> None:
        from safetensors.torch import load_file

        from workbench.faithfulness.network import Network

        tokenizer, pretrained = model.load("AutoModelForSequenceClassification")
        self._encoder = Encoder(tokenizer)
        self._network = Network(pretrained).to(pretrained.device)
        self._network.adopt(load_file(adapter))
        self._lock = threading.Lock()

    def read(self, texts: Sequence[tuple[Alignment, Sequence[str]]]) -> list[Reading]:
        """Each text comes with its facts as sentences, and has at least one word and one fact."""
        import torch

        readings, jobs = [], []
        for alignment, sentences in texts:
            reading = Reading(*(np.full((len(rows), 2), np.inf) for rows in (sentences, alignment.words)))
            readings.append(reading)
            for piece in (*pieces(alignment), *close_looks(alignment)):
                words = [*piece.opening, *piece.window]
                jobs.append((self._encoder.encode(alignment, sentences, piece.facts, words), piece, reading))
        jobs.sort(key=lambda job: len(job[0].tokens))
        objections = []
        for batch in _batches([encoded for encoded, _, _ in jobs]):
            with self._lock, torch.inference_mode():
                results = self._network([encoded for encoded, _, _ in jobs[batch]])
            for (_, piece, reading), (facts, words) in zip(jobs[batch], results, strict=True):
                found = Reading(facts.cpu().numpy(), words.cpu().numpy()[len(piece.opening) :])
                if not piece.is_close_look:
                    _keep_kindest(reading.facts, piece.facts, found.facts)
                    _keep_kindest(reading.words, piece.window, found.words)
                elif found.facts[0, 0] > 0:
                    objections.append((piece, reading, found))
        for piece, reading, found in objections:
            if reading.facts[piece.facts[0], 0] < 0:
                reading.facts[piece.facts], reading.words[piece.window] = found.facts, found.words
        return readings


def pieces(alignment: Alignment) -> Iterator[Piece]:
    """Every word meets the facts mentioned near it, and every fact the words that might say it."""
    count, facts = len(alignment.words), range(len(alignment.facts))
    if count <= _MOST_WORDS and len(facts) <= _MOST_FACTS:
        yield Piece(facts, range(0), range(count))
        return
    places = [
        [m.words[0] for m in alignment.candidates.get(fact.object, ()) if m.coverage >= ENOUGH]
        for fact in alignment.facts
    ]
    for window in _windows(alignment, places):
        first = {n: min((p for p in places[n] if p in window), default=None) for n in facts}
        here = sorted((n for n in facts if first[n] is not None), key=lambda n: first[n] or 0)
        # The aligner misses paraphrases, so a fact that it found nowhere is tested everywhere.
        chosen = here + [n for n in facts if not places[n]]
        if len(facts) <= _MOST_FACTS or not chosen:
            chosen = list(facts)[:_MOST_FACTS]
        for start in range(0, len(chosen), _MOST_FACTS):
            yield Piece(sorted(chosen[start : start + _MOST_FACTS]), _opening(alignment, window), window)


def close_looks(alignment: Alignment) -> Iterator[Piece]:
    """`A is the owner of B` or `A owns B`, alone: amid correct sentences the network overlooks a turned one."""
    for number, fact in enumerate(alignment.facts):
        if len(alignment.facts) == 1 or not fact.mention or fact.mention.coverage < 1:
            continue
        for subject in alignment.mentions.get(fact.subject, ()):
            between = range(subject.words[-1] + 1, fact.mention.words[0])
            keys = [alignment.words[n].key for n in between]
            content = {n for n in between if alignment.words[n].is_content}
            is_phrase = len(keys) > 2 and keys[0] in ("is", "was") and keys[-1] == "of"
            is_clause = (
                alignment.sentence_of[subject.words[0]] == alignment.sentence_of[fact.mention.words[-1]]
            )
            says_predicate = bool(content) and content <= set(fact.cues)
            if subject.coverage == 1 and is_clause and says_predicate and (is_phrase or len(keys) == 1):
                yield Piece([number], [], range(subject.words[0], fact.mention.words[-1] + 1), True)


def _opening(alignment: Alignment, window: range) -> list[int]:
    """How the text starts, and how the last sentence before the window that opens with a subject does."""
    sentence_of = alignment.sentence_of
    openers = [
        mention.words[0]
        for fact in alignment.facts
        for mention in alignment.mentions.get(fact.subject, ())
        if mention.coverage >= ENOUGH and mention.words[0] < window.start
        if mention.words[0] - bisect_left(sentence_of, sentence_of[mention.words[0]]) <= 1
    ]
    return [
        position
        for sentence in sorted({0, sentence_of[max(openers, default=0)]})
        for position in range(bisect_left(sentence_of, sentence), bisect_right(sentence_of, sentence))[
            :_OPENING
        ]
        if position < window.start
    ]


def _windows(alignment: Alignment, places: Sequence[Sequence[int]]) -> Iterator[range]:
    """Whole sentences where possible, with few enough words and mentioned facts for one pass."""
    sentence_of, start = alignment.sentence_of, 0
    while start < len(sentence_of):
        limit = min(start + _WINDOW, len(sentence_of))
        ends = [
            end
            for end in range(start + 1, limit + 1)
            if end == len(sentence_of) or sentence_of[end] != sentence_of[end - 1]
        ] or [limit]
        roomy = [
            end for end in ends if sum(any(start <= p < end for p in own) for own in places) < _MOST_FACTS - 1
        ]
        window = range(start, roomy[-1] if roomy else ends[0])
        yield window
        start = window.stop


def _batches(by_length: Sequence[Encoded]) -> Iterator[slice]:
    start = 0
    for end, encoded in enumerate(by_length):
        length = len(encoded.tokens)
        is_full = (end - start + 1) * length > _BATCH_TOKENS
        wastes_padding = length > 1.25 * len(by_length[start].tokens)
        if end > start and (is_full or wastes_padding):
            yield slice(start, end)
            start = end
    if by_length:
        yield slice(start, len(by_length))


def _keep_kindest(best: Floats, rows: Sequence[int], found: Floats) -> None:
    """A fact is said if any piece says it, and a word supported if any piece supports it."""
    better = found[:, 0] < best[rows, 0]
    best[np.asarray(rows)[better]] = found[better]
