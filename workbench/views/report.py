"""The report's layout."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from importlib.metadata import version
from typing import Any

import pandas as pd

from workbench.analysis.intervals import MIN_INPUTS, Resampling
from workbench.analysis.significance import TRIALS
from workbench.export import figures
from workbench.export.paper import paper_table, slice_columns, style_of
from workbench.views.html import render, stylesheet
from workbench.views.leaderboard import leaderboard_html

_MOST_SLICES = 40


@dataclass(frozen=True)
class Report:
    dataset: str
    lang: str
    inputs: int
    where: Mapping[str, Any]
    colours: dict[str, int]
    resampling: Resampling
    leaderboard: pd.DataFrame
    # One table of `Dataset.scores` for each field.
    breakdowns: Sequence[pd.DataFrame]
    findings: pd.DataFrame
    finding_examples: Sequence[Sequence[Any]]
    # How many outputs are flagged, and how many could be.
    flag_progress: tuple[int, int]
    flag_rates: pd.DataFrame | None
    tag_rates: pd.DataFrame
    examples: Sequence[Any]

    def html(self) -> str:
        cited = [table for table in (self.leaderboard, self.flag_rates) if table is not None]
        signatures: dict[str, list[str]] = {}
        for table in cited:
            for metric, signature in table[["metric", "signature"]].drop_duplicates().to_numpy():
                signatures.setdefault(signature, []).append(style_of(table, metric).label)
        return render(
            "report",
            report=self,
            stylesheet=stylesheet(),
            board=lambda table: leaderboard_html(table, self.colours),
            breakdowns=[self._breakdown(table) for table in self.breakdowns],
            tag_table=None if self.tag_rates.empty else paper_table(self.tag_rates),
            signatures=signatures,
            version=version("d2t-workbench"),
            today=date.today(),
            trials=TRIALS,
            min_inputs=MIN_INPUTS,
        )

    def _breakdown(self, table: pd.DataFrame) -> dict[str, Any]:
        (field,) = slice_columns(table)
        sizes = table.groupby(field, sort=False)["n"].max()
        drawn = table[table[field].isin(sizes.nlargest(_MOST_SLICES).index)]
        ranked = self.leaderboard["system"].unique()
        grids = [
            {"style": style_of(table, str(metric)), "rows": _shaded_rows(part, field, ranked)}
            for metric, part in drawn.groupby("metric", sort=False)
        ]
        first = drawn[drawn["metric"] == drawn["metric"].iloc[0]]
        has_lines = field == "size" and first["score"].notna().any()
        return {
            "field": field,
            "slices": len(sizes),
            "grids": grids,
            "chart": self._lines(first) if has_lines else "",
        }

    def _lines(self, table: pd.DataFrame) -> str:
        from workbench.views.charts import score_lines

        drawing = figures.render(score_lines(table, self.colours), "svg")
        return b64encode(drawing.encode() if isinstance(drawing, str) else drawing).decode()


def _shaded_rows(table: pd.DataFrame, field: str, systems: Sequence[str]) -> list[dict[str, Any]]:
    """A row for each slice. `shade` runs from 0 for the table's worst score to 1 for its best."""
    shade = (table["score"] - table["score"].min()) / (table["score"].max() - table["score"].min())
    if style_of(table, table["metric"].iloc[0]).higher_is_better is False:
        shade = 1 - shade
    return [
        {
            "slice": value,
            "n": part["n"].max(),
            "cells": part.set_index("system").loc[list(systems)].to_dict("index"),
        }
        for value, part in table.assign(shade=shade.fillna(0)).groupby(field, sort=False)
    ]
