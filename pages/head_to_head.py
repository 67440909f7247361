"""Two systems: wins and losses, the words that each gets right, and what a new checkpoint fixed and broke."""

import pandas as pd
import streamlit as st

from workbench.dashboard import display, runs, state
from workbench.dashboard.context import choose_metric, open_page
from workbench.dashboard.reader import read_example
from workbench.dashboard.stepper import stepper
from workbench.views.plots import MOST_POINTS

context = open_page()
dataset = context.dataset
offered = list(dict.fromkeys([*context.systems, *dataset.systems]))
if len(offered) < 2:
    display.notice("A head to head takes two systems. Add another on the Data page.", "info")
    st.stop()

with st.container(horizontal=True, vertical_alignment="bottom"):
    a = state.choice("focus", "System (or new checkpoint)", offered)
    b = state.choice("versus", "Against", [name for name in offered if name != a])
    metric = choose_metric(context)
    exports = st.container(width="content")

duel = dataset.head_to_head(a, b, metric, context.where, compute=False)
display.notes(duel.difference)
if duel.pairs.empty:
    display.notice("No input that matches the filters has this score for both systems.", "info")
    state.write_address()
    st.stop()
picked = display.html_view(duel.html("summary", clickable=True), "summary")

left, right = st.columns(2, gap="medium")
table, figure = duel.pairs, None
with left:
    words = ["Words"] if dataset.applies("bleu") else []
    part = state.tabs(
        "part", "Show", ["Scores", *words, *(["Fixed and broken"] if dataset.applies(runs.FLAGS) else [])]
    )
    if part == "Scores":
        figure = duel.scatter()
        row = display.plotly_chart(figure, "scatter")
        if row is not None and row != st.session_state.get("clicked_point"):
            picked = ("pick", f"wins:{table['winner'].iloc[row]}")
            st.session_state["clicked_input"] = table["input_id"].iloc[row]
        st.session_state["clicked_point"] = row
        sample = f" These are a random {MOST_POINTS:,}." if len(table) > MOST_POINTS else ""
        st.caption(f"Each point is an input. Click one to read it.{sample}")
    elif part == "Words":
        picked = display.html_view(duel.html("ngrams", clickable=True), "ngrams") or picked
        table = duel.ngrams.drop(columns=["a_inputs", "b_inputs"])
        st.caption(
            "Inputs on which a reference has these words and only one system does. Click a number to read them."
        )
    elif runs.offer_flags(dataset, {**context.query, "systems": [a, b]}):
        picked = display.html_view(duel.html("changes", clickable=True), "changes") or picked
        table = duel.changes
        st.caption(
            "Fixed: only the second system is flagged. Broke: only the first is. Click a number to read them."
        )
    else:
        st.caption("What was fixed and broken is told by the flags, once both systems have them.")
with exports:
    display.downloads("head-to-head", table, figure)

if picked:
    state.put("pick", picked[1])
    state.put("input", st.session_state.pop("clicked_input", None))
    st.session_state.pop("order", None)
title, input_ids = duel.picked(state.get("pick"))


@st.fragment
def reader() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        input_id = stepper(pd.Series(input_ids), (context.where, a, b, metric, title))
    st.caption(display.literal(title))
    read_example(context, input_id, [a, b])


with right.container(key="beside"):
    reader()
