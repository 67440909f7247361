"""Plotly figures: heat maps and scatter plots. Plotly reads tags in labels, so users' text is escaped."""

import html
from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from workbench.errors import unknown
from workbench.export.paper import MetricStyle, number
from workbench.views.charts import described
from workbench.views.palette import BUILT_IN_COLOUR, system_colour

# Light enough for dark numbers throughout.
_WORST_TO_BEST = ["#f0806b", "#f6f5f2", "#7fb2f4"]
# Of more inputs than this, a scatter plot draws a random sample.
MOST_POINTS = 4000
_MARGIN = {"l": 10, "r": 10, "t": 10, "b": 10}


def _literal(text: str) -> str:
    return html.escape(text, quote=False).replace("$", "&#36;")


def heat_map(table: pd.DataFrame, baseline: str | None = None) -> go.Figure:
    """Systems by slices, as scores or as differences from a baseline system. Blue is better.

    Each cell's `customdata` is its row of the table.
    """
    data, style, by = described(table, "score")
    data["value"] = data["score"]
    if baseline is not None:
        if baseline not in set(table["system"]):
            raise unknown("system", baseline, table["system"].unique())
        data["value"] -= data["slice"].map(data[data["system"] == baseline].set_index("slice")["score"])
    worse_is_higher = style.higher_is_better is False
    systems = data.groupby("system")["score"].mean().sort_values(ascending=worse_is_higher).index
    slices = pd.Index(data["slice"].unique())
    x, y = slices.get_indexer(pd.Index(data["slice"])), systems.get_indexer(pd.Index(data["system"]))
    values = np.full((len(systems), len(slices)), np.nan)
    values[y, x] = data["value"]
    places = max(style.decimals - 1, 0)
    labels = [[number(value, places, signed=baseline is not None) for value in row] for row in values]
    cells = go.Heatmap(
        z=values,
        text=labels,
        texttemplate="%{text}" if len(slices) <= 24 else None,
        textfont={"size": 11, "color": "#14171f"},
        colorscale=_WORST_TO_BEST,
        reversescale=worse_is_higher,
        zmid=None if baseline is None else 0,
        xgap=2,
        ygap=2,
        hoverinfo="skip",
        colorbar={
            "thickness": 10,
            "outlinewidth": 0,
            "title": {"text": _literal(style.heading), "side": "right"},
        },
    )
    # Heat maps report no selection, so invisible points take the clicks.
    targets = go.Scatter(
        x=x.tolist(),
        y=y.tolist(),
        customdata=[[row] for row in data["row"]],
        mode="markers",
        marker={"size": 26, "symbol": "square", "color": "rgba(0,0,0,0)"},
        hoverinfo="text",
        hovertext=[
            "<br>".join(map(_literal, [system, f"{by} = {name}", f"{style.label} {estimate}", f"n = {n}"]))
            for system, name, estimate, n in data[["system", "slice", "estimate", "n"]].to_numpy()
        ],
    )
    marked = set(data.loc[data["note"] != "", "system"]) if "note" in data else set()
    names = [f"⚠ {name}" if name in marked else name for name in systems]
    sizes = data.groupby("slice")["n"].max()
    layout = {
        "xaxis": {
            **_axis([f"{name} ({sizes[name]})" for name in slices]),
            "side": "top",
            "tickangle": -40 if len(slices) > 8 else 0,
        },
        "yaxis": {**_axis(names), "range": [len(systems) - 0.5, -0.5]},
        "height": 150 + 27 * len(systems),
        "margin": _MARGIN,
        "dragmode": False,
        "clickmode": "event+select",
        "showlegend": False,
    }
    return go.Figure([cells, targets], layout)


def _axis(labels: list[str]) -> dict[str, object]:
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": [_literal(label) for label in labels],
        "range": [-0.5, len(labels) - 0.5],
        "showgrid": False,
        "zeroline": False,
        "automargin": True,
        "fixedrange": True,
    }


def score_scatter(
    pairs: pd.DataFrame, a: str, b: str, style: MetricStyle, colours: Mapping[str, int]
) -> go.Figure:
    """One point for each row of `pairs` (input_id, a, b, winner). Its `customdata` is the row's number."""
    figure = go.Figure()
    drawn = np.random.default_rng(0).permutation(len(pairs)) < MOST_POINTS
    outcomes = [
        ("a", f"{a} wins", system_colour(colours.get(a))),
        ("b", f"{b} wins", system_colour(colours.get(b))),
    ]
    for winner, name, colour in [*outcomes, ("tie", "tie", BUILT_IN_COLOUR)]:
        rows = np.flatnonzero(drawn & (pairs["winner"] == winner))
        part = pairs.iloc[rows]
        figure.add_scatter(
            x=part["b"].tolist(),
            y=part["a"].tolist(),
            customdata=rows[:, None].tolist(),
            text=[_literal(each) for each in part["input_id"]],
            name=_literal(name),
            mode="markers",
            marker={"color": colour, "size": 7, "opacity": 0.6},
            hovertemplate=f"%{{text}}: %{{y:.{style.decimals}f}} against %{{x:.{style.decimals}f}}<extra></extra>",
        )
    ends = [pairs[["a", "b"]].min().min(), pairs[["a", "b"]].max().max()]
    figure.add_shape(
        type="line",
        x0=ends[0],
        y0=ends[0],
        x1=ends[1],
        y1=ends[1],
        line={"color": "#888", "dash": "dot", "width": 1},
    )
    return figure.update_layout(
        xaxis={"title": _literal(f"{b}: {style.heading}"), "automargin": True},
        yaxis={"title": _literal(f"{a}: {style.heading}"), "automargin": True},
        legend={"orientation": "h", "y": 1.02, "yanchor": "bottom"},
        height=480,
        margin=_MARGIN,
        clickmode="event+select",
    )
