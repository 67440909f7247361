"""Tagging outputs with error types."""

import streamlit as st

from workbench.dashboard import display, state
from workbench.dashboard.context import open_page
from workbench.dashboard.stepper import stepper
from workbench.dashboard.tagging import tagger

context = open_page()
with st.container(horizontal=True, vertical_alignment="bottom"):
    system = state.choice("focus", "System", context.systems)
    examples = context.dataset.examples(context.where, [system], compute=False)
    if examples.empty:
        display.notice("No input matches the filters.", "info")
        st.stop()
    input_id = stepper(examples["input_id"], st.session_state.get("order"))
tagger(context.dataset, system, input_id)
