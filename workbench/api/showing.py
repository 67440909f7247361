"""Charts, and how a dataset displays itself in a notebook."""

from typing import Any, Unpack

from workbench.api.base import Names, Options, Where
from workbench.api.duel import Duels
from workbench.arguments import as_list
from workbench.errors import WorkbenchError, unknown
from workbench.views.html import render, standalone
from workbench.views.leaderboard import leaderboard_html

CHARTS = ("heat-map", "lines", "bars")


class Showing(Duels):
    def plot(
        self,
        metric: str | None = None,
        by: Names = None,
        where: Where = None,
        systems: Names = None,
        *,
        kind: str | None = None,
        baseline: str | None = None,
        **options: Unpack[Options],
    ) -> Any:
        """`scores` as an Altair chart (`bars`, `lines`) or a Plotly figure (`heat-map`), whichever suits them."""
        from workbench.views import charts, plots

        table = self.scores(_one(metric or self.main_metric), by, where, systems, **options)
        fields, one_system = as_list(by), table["system"].nunique() == 1
        if table["score"].isna().all():
            raise WorkbenchError("There is nothing to plot: no input that the filter keeps has a score.")
        if kind is None and baseline is None:
            kind = "lines" if fields == ["size"] else "bars" if one_system or not fields else None
        if kind not in (None, *CHARTS):
            raise unknown("chart", kind, CHARTS)
        if kind == "bars" and fields and not one_system:
            raise WorkbenchError("Bars show several systems overall, or one system's slices. Try a heat-map.")
        if kind != "bars" and not fields:
            raise WorkbenchError("This chart needs a field to slice by, such as by='category'.")
        if kind in (None, "heat-map"):
            return plots.heat_map(table, baseline)
        if baseline is not None:
            raise WorkbenchError("Only a heat-map takes a baseline.")
        return (charts.score_lines if kind == "lines" else charts.interval_bars)(table, self.colours)

    def plot_difference(
        self,
        a: str,
        b: str,
        metric: str | None = None,
        by: Names = None,
        where: Where = None,
        **options: Unpack[Options],
    ) -> Any:
        """`compare` as an Altair chart."""
        from workbench.views.charts import difference_plot

        table = self.compare(a, b, _one(metric or self.main_metric), by, where, **options)
        if table["delta"].isna().all():
            raise WorkbenchError("There is nothing to plot: no input that the filter keeps has both scores.")
        return difference_plot(table, a, b, self.colours)

    def _repr_html_(self) -> str:
        """Shows only what is stored: looking at a dataset starts no computation."""
        finished = [name for name in self.default_metrics if len(set(self.progress(name))) == 1]
        scored = finished and self.systems
        board = leaderboard_html(self.leaderboard(finished, compute=False), self.colours) if scored else ""
        return standalone(render("dataset", dataset=self, leaderboard=board))


def _one(metric: object) -> str:
    if not isinstance(metric, str):
        raise WorkbenchError(f"A chart shows one metric, given by name, not {metric!r}.")
    return metric
