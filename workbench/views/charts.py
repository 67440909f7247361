"""Altair charts of score tables: bars, lines and intervals.

Charts use their own column names, since Vega-Lite reads dots and brackets in users' names as syntax.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd

from workbench.analysis.fields import spelling
from workbench.analysis.significance import LEVEL
from workbench.export.paper import MetricStyle, interval, number, p_value, slice_columns, style_of
from workbench.views.palette import BUILT_IN_COLOUR, system_colour

# The selection through which a click reports its row of the table.
PICK = "pick"
Chart = alt.LayerChart | alt.FacetChart
_ROW_HEIGHT = 24
_LABELS = alt.Axis(labelLimit=260, labelOverlap=False, ticks=False)


def described(table: pd.DataFrame, value: str) -> tuple[pd.DataFrame, MetricStyle, str]:
    """One metric's rows with `row`, `slice` and `estimate` columns, its style, and what it is sliced by."""
    by = slice_columns(table)
    style = style_of(table, table["metric"].iloc[0])
    data = table.drop(columns=[*by, "signature"], errors="ignore").assign(
        row=range(len(table)),
        slice=[" · ".join(map(spelling, values)) for values in table[by].to_numpy(dtype=object)],
        estimate=[
            f"{number(score, style.decimals)} {interval(low, high, style.decimals) or '(too few for an interval)'}"
            for score, low, high in table[[value, "low", "high"]].to_numpy()
        ],
    )
    return data[data[value].notna()], style, " × ".join(by)


def _system_colours(systems: Sequence[str], colours: Mapping[str, int], **settings: Any) -> alt.Color:
    scale = alt.Scale(domain=list(systems), range=[system_colour(colours.get(name)) for name in systems])
    return alt.Color("system:N", scale=scale, **settings)


def _clickable(chart: alt.Chart) -> alt.Chart:
    return chart.add_params(alt.selection_point(name=PICK, fields=["row"]))


def _tooltip(style: MetricStyle, by: str, *further: Any) -> list[Any]:
    return [
        *further,
        *([alt.Tooltip("slice:N", title=by)] if by else []),
        alt.Tooltip("estimate:N", title=style.label),
        "n:Q",
    ]


def interval_bars(table: pd.DataFrame, colours: Mapping[str, int]) -> Chart:
    """Systems' overall scores, best first; or one system's slices, weakest first."""
    data, style, by = described(table, "score")
    label = "slice" if by else "system"
    data = data.sort_values("score", ascending=bool(by) != (style.higher_is_better is False))
    base = alt.Chart(data).encode(y=alt.Y(f"{label}:N", sort=list(data[label]), title=None, axis=_LABELS))
    bars = base.mark_bar(cursor="pointer", opacity=0.85).encode(
        x=alt.X("score:Q", title=style.heading, stack=None),
        color=_system_colours(list(data["system"].unique()), colours, legend=None),
        tooltip=_tooltip(style, by, "system:N"),
    )
    whiskers = base.mark_rule(strokeWidth=2, color="#777").encode(x="low:Q", x2="high:Q")
    return alt.layer(_clickable(bars), whiskers).properties(width=600, height=alt.Step(_ROW_HEIGHT))


def score_lines(table: pd.DataFrame, colours: Mapping[str, int]) -> Chart:
    """Each system's score along an ordered field, with its interval as a band."""
    data, style, by = described(table, "score")
    systems = list(data["system"].unique())
    legend = alt.Legend(title=None, labelLimit=220, symbolOpacity=1)
    base = alt.Chart(data).encode(
        x=alt.X("slice:O", sort=list(data["slice"].unique()), title=by, axis=alt.Axis(labelAngle=0)),
        color=_system_colours(systems, colours, legend=legend),
    )
    score = alt.Y("score:Q", title=style.heading, scale=alt.Scale(zero=False))
    bands = base.mark_area(opacity=0.18 if len(systems) <= 5 else 0.06).encode(y="low:Q", y2="high:Q")
    points = base.mark_circle(size=70, opacity=1, cursor="pointer").encode(
        y=score, tooltip=_tooltip(style, by, "system:N")
    )
    return alt.layer(bands, base.mark_line().encode(y=score), _clickable(points)).properties(
        width=600, height=420
    )


def difference_plot(table: pd.DataFrame, a: str, b: str, colours: Mapping[str, int]) -> Chart:
    """`Dataset.compare`'s table. A difference that survives the correction has the better system's colour."""
    data, style, by = described(table, "delta")
    verdicts = [
        f"{a} is {'better' if style.higher_is_better is not None else 'higher'}",
        "",
        "no clear difference",
    ]
    verdicts[1] = b + verdicts[0].removeprefix(a)
    a_leads = (data["delta"] > 0) != (style.higher_is_better is False)
    data = data.assign(
        slice=data["slice"].replace("", "all inputs"),
        verdict=[
            verdicts[(0 if leads else 1) if p < LEVEL else 2]
            for leads, p in zip(a_leads, data["p_adjusted"], strict=True)
        ],
        p_text=data["p_adjusted"].map(p_value),
    )
    shades = [system_colour(colours.get(a)), system_colour(colours.get(b)), BUILT_IN_COLOUR]
    legend = alt.Legend(title=None, orient="top", labelLimit=300)
    base = alt.Chart(data).encode(
        y=alt.Y("slice:N", sort=list(data["slice"]), title=None, axis=_LABELS),
        color=alt.Color("verdict:N", scale=alt.Scale(domain=verdicts, range=shades), legend=legend),
    )
    points = base.mark_point(size=90, filled=True, opacity=1, cursor="pointer").encode(
        x=alt.X("delta:Q", title=f"{style.label}: {a} minus {b}"),
        shape=alt.Shape(
            "verdict:N",
            scale=alt.Scale(domain=verdicts, range=["diamond", "square", "circle"]),
            legend=legend,
        ),
        tooltip=[*_tooltip(style, by), alt.Tooltip("p_text:N", title="adjusted p")],
    )
    zero = alt.Chart(data.head(1)).mark_rule(color="#888", strokeDash=[4, 3]).encode(x=alt.datum(0))
    ranges = base.mark_rule(strokeWidth=2).encode(x="low:Q", x2="high:Q")
    return alt.layer(zero, ranges, _clickable(points)).properties(width=600, height=alt.Step(_ROW_HEIGHT))
