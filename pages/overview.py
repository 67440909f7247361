"""The leaderboard, and where to look first."""

import streamlit as st

from workbench.analysis.flag_rates import FLAG_RATES
from workbench.dashboard import display, runs, state
from workbench.dashboard.context import open_page
from workbench.views.findings import findings_html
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
        if metric not in FLAG_RATES:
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

st.subheader("Findings", anchor=False)
findings = dataset.findings(**context.query)
if findings.empty:
    slices = findings.attrs["slices"]
    display.notice(
        f"None of {slices:,} slices stands out beyond chance."
        if slices
        else "Findings need scores or flags, and slices of at least 10 inputs.",
        "info",
    )
else:
    display.html_view(findings_html(findings, dataset.colours, context.links), "findings")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"From {findings.attrs['slices']:,} slices, corrected for searching so many. “Expected” is the system's "
            "score elsewhere, plus the change that the other systems show on the slice.",
            width="stretch",
        )
        display.downloads("findings", findings.drop(columns="where"))
with st.expander("Signatures"):
    signatures = table.drop_duplicates("metric")
    st.code("\n".join(signatures["metric"] + ": " + signatures["signature"]), language=None, wrap_lines=True)
with exports:
    display.downloads("leaderboard", table)
state.write_address()
