"""Choosing outputs by their own scores."""

import math
from numbers import Real
from typing import Unpack

import numpy as np
import pandas as pd

from workbench.analysis.fields import Positions
from workbench.api.base import Names, Options, Selection, Where
from workbench.api.reading import Reading
from workbench.errors import CoverageWarning, WorkbenchError
from workbench.scorer import Floats


class Choosing(Reading):
    def outputs_below(
        self,
        metric: str,
        threshold: float,
        where: Where = None,
        systems: Names = None,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """The outputs that score less than the threshold, lowest first: system, input_id, score, text."""
        if not isinstance(threshold, Real) or math.isnan(threshold):
            raise WorkbenchError(f"The threshold is a number, not {threshold!r}.")
        selection = self._select(where, systems, options)
        scores = self._kept_scores(selection, metric, options)
        table = self._with_texts(selection, scores, *selection.cells(scores < threshold))
        return selection.finish(table.sort_values("score", kind="stable", ignore_index=True))

    def best_outputs(
        self, metric: str, where: Where = None, systems: Names = None, **options: Unpack[Options]
    ) -> pd.DataFrame:
        """Each input's best output: system, input_id, score, text. Of equal ones, the first system's is taken."""
        selection = self._select(where, systems, options)
        chosen = self._metric(selection.study, metric, options)
        if chosen.higher_is_better is None:
            raise WorkbenchError(
                f"Neither more nor less of {metric} is better, so it cannot choose an output."
            )
        scores = self._kept_scores(selection, metric, options)
        scored = ~np.isnan(scores)
        # The best of those that happen to be scored need not be the best.
        waiting = selection.study.pending(chosen.scorer, selection.systems)
        positions = np.flatnonzero(scored.any(axis=0) & ~(waiting & selection.outputs).any(axis=0))
        if left_out := int(selection.inputs.sum()) - len(positions):
            selection.warn(f"{left_out:,} inputs are left out for lack of scores.", CoverageWarning)
        merits = scores[:, positions] * (1 if chosen.higher_is_better else -1)
        rows = np.nanargmax(merits, axis=0) if len(positions) else positions
        return selection.finish(self._with_texts(selection, scores, rows, positions))

    def _kept_scores(self, selection: Selection, metric: str, options: Options) -> Floats:
        (chosen,) = self._metrics(selection, [metric], options)
        return np.where(selection.outputs, self._text_scores(selection, chosen, options), np.nan)

    def _with_texts(
        self, selection: Selection, scores: Floats, rows: Positions, positions: Positions
    ) -> pd.DataFrame:
        texts = pd.array(self._texts_of(selection, rows, positions), dtype="str")
        return selection.table(rows, positions, score=scores[rows, positions], text=texts)
