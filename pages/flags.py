"""Omission and hallucination flags: their rates, a queue to review them, and the templates they test."""

import streamlit as st

from workbench.dashboard import display, flag_views, runs, state
from workbench.dashboard.context import open_page
from workbench.dashboard.tagging import review_queue

VIEWS = {
    "Rates": flag_views.rates,
    "Review": review_queue,
    "By predicate": flag_views.predicates,
    "Templates": flag_views.templates,
}

context = open_page()
if not context.dataset.applies(runs.FLAGS):
    display.notice(
        "Flags compare a generated text with its facts, so they do not apply to this dataset.", "info"
    )
    st.stop()

with st.container(horizontal=True, vertical_alignment="center"):
    shown = state.tabs("flags", "View", list(VIEWS))
    st.space("stretch")
    runs.offer_flags(context.dataset, context.query)
VIEWS[shown](context)
state.write_address()
