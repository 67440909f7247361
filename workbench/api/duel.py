"""Two systems, input by input."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd

from workbench.analysis.fields import Positions
from workbench.analysis.ngrams import exclusive_matches
from workbench.analysis.scores import text_scores
from workbench.api.base import Options, Selection, Where
from workbench.api.finding import Findings
from workbench.export.paper import style_of
from workbench.faithfulness import STATISTICS
from workbench.scorer import Metric
from workbench.views.html import render, standalone

if TYPE_CHECKING:
    import plotly.graph_objects as go

_FAULTS = ("omission", "hallucination")


class Duels(Findings):
    def head_to_head(
        self, a: str, b: str, metric: str | None = None, where: Where = None, **options: Unpack[Options]
    ) -> "HeadToHead":
        """`a` against `b` on the inputs they share. For a new checkpoint, name it first."""
        difference = self.compare(a, b, metric or self.main_metric, where=where, **options)
        selection = self._select(where, [a, b], options)
        selection.systems[:] = [a, b]
        (chosen,) = self._metrics(selection, metric or self.main_metric, options)
        return HeadToHead(self, selection, chosen, difference, options)


@dataclass(frozen=True, repr=False)
class HeadToHead:
    """Displays itself in a notebook. Its tables are worked out when they are first asked for."""

    _dataset: Duels
    _selection: Selection
    metric: Metric
    # `Dataset.compare`'s table.
    difference: pd.DataFrame
    _options: Options

    @property
    def systems(self) -> list[str]:
        return self._selection.systems

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """input_id, each system's score as `a` and `b`, winner (a, b or tie) and same_text."""
        study = self._selection.study
        scores = text_scores(self.metric, study.statistics(self.metric.scorer, self.systems))
        positions = self._positions[~np.isnan(scores[:, self._positions]).any(axis=0)]
        a, b = scores[:, positions]
        leads = (a > b) != (self.metric.higher_is_better is False)
        columns = {
            "input_id": self._identifiers(positions),
            "a": a,
            "b": b,
            "winner": np.where(np.isclose(a, b, rtol=1e-9, atol=0), "tie", np.where(leads, "a", "b")),
            "same_text": np.equal(*study.text_keys(self.systems)[:, positions]),
        }
        return self._selection.finish(pd.DataFrame(columns))

    @property
    def wins(self) -> dict[str, int]:
        """How many inputs go to `a`, to `b`, and to neither (`tie`)."""
        return {side: int((self.pairs["winner"] == side).sum()) for side in ("a", "b", "tie")}

    def won_by(self, side: str) -> list[str]:
        """Those inputs, the widest gap first."""
        won = self.pairs[self.pairs["winner"] == side]
        return won["input_id"].iloc[np.argsort(-(won["a"] - won["b"]).abs(), kind="stable")].tolist()

    @cached_property
    def ngrams(self) -> pd.DataFrame:
        """ngram, a_only, b_only, difference, a_inputs, b_inputs: where a reference and one system alone have it."""
        key = ("ngrams", *self.systems, self._positions.tobytes())
        return self._selection.finish(self._selection.study.remember(key, self._count_ngrams).copy())

    @cached_property
    def changes(self) -> pd.DataFrame:
        """input_id, flag, change: `fixed` where only `b` has the flag, `broke` where only `a` has it."""
        selection, study = self._selection, self._selection.study
        method = self._dataset._method(study, self._options)
        wanted = study.present(self.systems) & study.fields.mask(self._positions)
        self._dataset._ensure(selection, method, wanted, "Flags", self._options)
        columns = [STATISTICS.index(flag) for flag in _FAULTS]
        a, b = (values[self._positions][:, columns] for values in study.statistics(method, self.systems))
        rows, flags = (np.abs(a - b) == 1).nonzero()
        table = {
            "input_id": self._identifiers(self._positions[rows]),
            "flag": np.array(_FAULTS)[flags],
            "change": np.where(a[rows, flags] == 1, "broke", "fixed"),
        }
        return selection.finish(pd.DataFrame(table))

    def picked(self, pick: str) -> tuple[str, list[str]]:
        """The title and inputs behind a number of `html`. Without any, the widest gaps."""
        kind, _, what = pick.partition(":")
        names = dict(zip("ab", self.systems, strict=True))
        title, chosen = "", []
        if kind == "wins" and what in (*names, "tie"):
            title = f"Where {names[what]} leads, the widest gap first" if what in names else "Ties"
            chosen = self.won_by(what)
        elif kind in names:
            title = f"Where only {names[kind]} has the references' “{what}”"
            chosen = next(iter(self.ngrams.loc[self.ngrams["ngram"] == what, f"{kind}_inputs"]), [])
        elif kind in ("fixed", "broke"):
            title = f"Where only {names['b' if kind == 'fixed' else 'a']} is flagged for {what}"
            chosen = self.changes.query("change == @kind and flag == @what")["input_id"].tolist()
        if chosen or self.pairs.empty:
            return title, chosen
        return self.picked(f"wins:{next(side for side, count in self.wins.items() if count)}")

    def scatter(self) -> "go.Figure":
        """Each input's two scores, as a Plotly figure."""
        from workbench.views.plots import score_scatter

        a, b = self.systems
        return score_scatter(self.pairs, a, b, style_of(self.pairs, self.metric.name), self._dataset.colours)

    def html(self, part: str, clickable: bool = False) -> str:
        """The `summary`, `ngrams` or `changes`."""
        style = style_of(self.difference, self.metric.name)
        colours: Mapping[str, int] = self._dataset.colours
        return render("duel", part=part, duel=self, style=style, colours=colours, clickable=clickable)

    def _repr_html_(self) -> str:
        has_references = self._selection.study.reference_counts.any() and self._dataset.task == "rdf-to-text"
        return standalone(self.html("summary") + (self.html("ngrams") if has_references else ""))

    def __repr__(self) -> str:
        (a, b), wins = self.systems, self.wins
        return (
            f"<{self.metric.label}: {a} wins {wins['a']:,} inputs, {b} {wins['b']:,}; {wins['tie']:,} ties>"
        )

    @cached_property
    def _positions(self) -> Positions:
        return np.flatnonzero(
            self._selection.study.present(self.systems).all(axis=0) & self._selection.inputs
        )

    def _identifiers(self, positions: Positions) -> pd.api.extensions.ExtensionArray:
        return self._selection.study.fields.table["input_id"].array[positions]

    def _count_ngrams(self) -> pd.DataFrame:
        study = self._selection.study
        items = [study.inputs[position] for position in self._positions]
        cases = zip(
            (item.references for item in items), *study.texts(self.systems, self._positions), strict=True
        )
        rows = [
            (
                " ".join(ngram),
                len(a),
                len(b),
                len(a) - len(b),
                [items[i].id for i in a],
                [items[i].id for i in b],
            )
            for ngram, (a, b) in exclusive_matches(cases).items()
        ]
        table = pd.DataFrame(
            rows, columns=["ngram", "a_only", "b_only", "difference", "a_inputs", "b_inputs"]
        )
        return table.sort_values(["difference", "ngram"], ascending=[False, True], ignore_index=True)
