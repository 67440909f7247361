"""The leaderboard, and where to look first."""

import streamlit as st

from workbench.dashboard import display, runs, state
from workbench.dashboard.context import open_page
from workbench.views.leaderboard import leaderboard_html

context = open_page()
dataset = context.dataset

with st.container(horizontal=True, vertical_alignment="center"):
    st.title(display.literal(dataset.name), anchor=False)
    flagged = runs.offer_flags(dataset, context.query)
    exports = st.container(width="content")

offered = [metric for metric in dataset.metrics if dataset.applies(metric)]
usual = [*dataset.default_metrics, *(["omission-rate", "hallucination-rate"] if flagged else [])] or [
    "length"
]
metrics = state.choices(
    "metrics", "Metrics", offered, usual, format_func=context.label, label_visibility="collapsed"
)
with st.container(horizontal=True):
    for metric in metrics:
        if not dataset.metric(metric).rate:
            runs.offer(dataset, metric, context.query, f"Compute {context.label(metric)} for")

table = dataset.leaderboard(metrics, **context.query)
display.notes(table)
if table.empty:
    display.notice("No input matches the filters.", "info")
    st.stop()
display.html_view(leaderboard_html(table, dataset.colours, context.links), "leaderboard")
st.caption(
    "Corpus scores with 95% intervals. Systems that share a letter cannot be told apart (paired randomisation "
    "tests, Holm-corrected at 5%). Click a score to read its examples."
)
with st.expander("Signatures"):
    signatures = table.drop_duplicates("metric")
    st.code("\n".join(signatures["metric"] + ": " + signatures["signature"]), language=None, wrap_lines=True)
with exports:
    display.downloads("leaderboard", table)
state.write_address()
