"""Scores by category, size and any other field."""

from typing import Any

import streamlit as st

from workbench.dashboard import display, state
from workbench.dashboard.context import choose_metric, open_page
from workbench.dashboard.slicing import largest_slices
from workbench.views import charts, plots

context = open_page()
dataset, systems = context.dataset, context.systems
if not dataset.fields:
    display.notice("This dataset has no fields to slice by.", "info")
    st.stop()

with st.container(horizontal=True, vertical_alignment="center"):
    kinds = ["Heat map", "One system", *(["By size"] if "size" in dataset.fields else [])]
    kind = state.tabs("chart", "Chart", [*kinds, *(["Two systems"] if len(systems) > 1 else [])])
    st.space("stretch")
    exports = st.container(width="content")

with st.container(horizontal=True):
    metric = choose_metric(context)
    by = ["size"]
    if kind != "By size":
        by = [state.choice("by", "Slice by", dataset.fields, "category")]
        crossed = state.choice(
            "cross", "Crossed with", [name for name in dataset.fields if name != by[0]], placeholder="Nothing"
        )
        by += [crossed] if crossed else []
    if kind == "Heat map":
        baseline = state.choice("baseline", "Against a baseline", systems, placeholder="None")
    elif kind != "By size":
        focus = state.choice("focus", "System", systems)
    if kind == "Two systems":
        versus = state.choice("versus", "Minus", [name for name in systems if name != focus])

if kind == "Two systems":
    table = dataset.compare(focus, versus, metric, by, context.where, compute=False)
else:
    table = dataset.scores(metric, by, **context.query)
    table = table[table["system"] == focus] if kind == "One system" else table
display.notes(table)
state.write_address()
if table["delta" if kind == "Two systems" else "score"].isna().all():
    display.notice(
        "No slice has a score: no input matches the filters, or the metric is not computed for them.", "info"
    )
    st.stop()
drawn = largest_slices(table, by)

figure: Any
if kind == "Heat map":
    figure = plots.heat_map(drawn, baseline)
    clicked = display.plotly_chart(figure, "heat-map")
elif kind == "Two systems":
    figure = charts.difference_plot(drawn, focus, versus, dataset.colours)
    clicked = display.altair_chart(figure, "differences")
else:
    figure = (charts.interval_bars if kind == "One system" else charts.score_lines)(drawn, dataset.colours)
    clicked = display.altair_chart(figure, kind)

explanations = {
    "Heat map": "Each cell is the corpus score of its slice; brackets hold the number of inputs. Red is worse.",
    "One system": "Corpus scores with 95% intervals, the weakest slice first.",
    "By size": "Corpus scores with 95% bands, which are clearer with fewer systems chosen in the sidebar.",
    "Two systems": "Differences with 95% intervals. The verdicts are paired tests, Holm-corrected over the slices.",
}
st.caption(f"{explanations[kind]} Click to read the examples.")
with exports:
    display.downloads("slices", table, figure)

if clicked is not None:
    row = drawn.iloc[clicked]
    where = {name: row[name] for name in by}
    if kind == "Two systems":
        display.follow(
            context.links.address("compare", where, focus=focus, versus=versus, metric=metric, sort="gap")
        )
    display.follow(context.links.examples(row["system"], metric, where))
