"""The leaderboard as an HTML table."""

import pandas as pd

from workbench.export.paper import style_of
from workbench.views.html import render
from workbench.views.links import Links


def leaderboard_html(table: pd.DataFrame, colours: dict[str, int], links: Links | None = None) -> str:
    """`table` is `Dataset.leaderboard`'s."""
    styles = {metric: style_of(table, metric) for metric in table["metric"].unique()}
    # The ends of each metric's axis, for the small interval drawn beside a score.
    ranges = {
        metric: (part[["low", "score"]].min().min(), part[["high", "score"]].max().max())
        for metric, part in table.groupby("metric")
    }
    rows: dict[str, dict[str, dict]] = {}
    for record in table.astype(object).where(table.notna(), None).to_dict("records"):
        start, end = ranges[record["metric"]]
        for name in ("low", "score", "high"):
            known = record[name] is not None and end > start
            record[f"{name}_at"] = round(100 * (record[name] - start) / (end - start), 1) if known else None
        rows.setdefault(record["system"], {})[record["metric"]] = record
    return render("leaderboard", rows=rows, styles=styles, colours=colours, links=links)
