"""BLEU (Papineni et al. 2002), equal to sacrebleu's."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from workbench.errors import WorkbenchError
from workbench.metrics.arithmetic import ratio
from workbench.metrics.ngrams import ngram_matches, ngram_totals
from workbench.metrics.options import Options
from workbench.metrics.sacre import SacreScorer
from workbench.metrics.tokens import Integers, Tokens, all_texts, in_parallel, layout, number_tokens, pairs
from workbench.records import Case
from workbench.scorer import Floats, Measurements, Metric

ORDERS = 4


def metric(options: Options) -> Metric:
    return Metric("bleu", "BLEU", Bleu(options), score, text_score=partial(score, effective_order=True))


class Bleu(SacreScorer):
    """Statistics: output length, closest reference length, matches of each order, totals of each order."""

    name = "bleu"
    width = 2 + 2 * ORDERS

    def create_original(self) -> Any:
        from sacrebleu.metrics import BLEU

        tokenize = self.options.tokenize
        if tokenize is not None and tokenize not in BLEU.TOKENIZERS:
            raise WorkbenchError(
                f"There is no tokeniser {tokenize!r}. Choose from: {', '.join(BLEU.TOKENIZERS)}."
            )
        language = self.options.language if tokenize is None else ""
        try:
            return BLEU(lowercase=self.options.lowercase, tokenize=tokenize, trg_lang=language)
        except (ImportError, OSError, RuntimeError) as error:
            raise WorkbenchError(f"Cannot load BLEU's tokeniser: {' '.join(str(error).split())}") from error

    def measure(self, cases: Sequence[Case]) -> Measurements:
        return Measurements(bleu_statistics(self._tokenise(all_texts(cases)), layout(cases)))

    def _tokenise(self, texts: list[str]) -> Tokens:
        tokenizer = self.original.tokenizer
        prepared = ((text.lower() if self.options.lowercase else text).rstrip() for text in texts)
        if self.original.tokenizer_signature != "13a":
            return number_tokens(prepared, lambda text: tokenizer(text).split())
        # 13a only acts on punctuation, and looks across white space only to join a hyphenated line.
        return number_tokens(
            prepared,
            lambda text: [text] if "-" in text and "\n" in text else text.split(),
            lambda piece: [piece] if piece.isalnum() else tokenizer(piece).split(),
        )


def bleu_statistics(tokens: Tokens, rows: Integers) -> Floats:
    lengths = tokens.lengths

    def measure(rows: Integers) -> Floats:
        outputs, references, firsts = pairs(rows)
        excess = lengths[references] - lengths[outputs]
        # The lowest bit breaks a tie in favour of the shorter reference.
        closest = np.minimum.reduceat(2 * np.abs(excess) + (excess > 0), firsts)
        length = lengths[outputs[firsts]]
        reference_length = length + np.where(closest % 2, 1, -1) * (closest // 2)
        matches = ngram_matches(tokens, rows, ORDERS, pooled=True)
        return np.column_stack([length, reference_length, matches, ngram_totals(length, ORDERS)]).astype(
            float
        )

    return in_parallel(measure, rows)


def _brevity_penalty(sums: Floats) -> Floats:
    return np.exp(np.minimum(1 - ratio(sums[..., 1], sums[..., 0]), 0))


def score(sums: Floats, effective_order: bool = False) -> Floats:
    """BLEU with sacrebleu's default smoothing: each order without a match counts half as much as the last."""
    matches, totals = sums[..., 2 : 2 + ORDERS], sums[..., 2 + ORDERS :]
    unmatched = matches == 0
    if unmatched.any():
        matches = np.where(unmatched, 0.5 ** np.cumsum(unmatched, axis=-1), matches)
    orders = np.count_nonzero(totals, axis=-1)
    mean_precision = np.exp(ratio(np.log(ratio(matches, totals, 1.0).prod(axis=-1)), orders))
    defined = ~unmatched[..., 0] & (effective_order | (orders == ORDERS))
    return np.where(defined, 100 * _brevity_penalty(sums) * mean_precision, 0.0)
