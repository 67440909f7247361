"""Omission and hallucination flags: their rates, a queue to review them, and the templates they test."""

import streamlit as st

from workbench.analysis.flag_rates import FLAG_RATES
from workbench.dashboard import display, runs, state
from workbench.dashboard.context import open_page
from workbench.views.leaderboard import leaderboard_html

context = open_page()
dataset = context.dataset
if not dataset.applies(runs.FLAGS):
    display.notice("Flags compare a text with its facts, and this dataset has none.", "info")
    st.stop()
runs.offer_flags(dataset, context.query)
table = dataset.leaderboard(list(FLAG_RATES)[:3], **context.query)
display.notes(table)
display.html_view(leaderboard_html(table, dataset.colours, context.links), "rates")
state.write_address()
