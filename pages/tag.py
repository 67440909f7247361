"""Tagging outputs from the keyboard, the tags so far, and their types."""

import streamlit as st

from workbench.dashboard import display, state
from workbench.dashboard.context import annotator_name, open_page
from workbench.dashboard.tagging import judged, tagger
from workbench.dashboard.taxonomy_editor import taxonomy_editor

context = open_page()
dataset = context.dataset

with st.container(horizontal=True, vertical_alignment="bottom"):
    part = state.tabs("tagging", "Part", ["Outputs", "All tags", "Error types"])
    st.space("stretch")
    if part == "Outputs":
        focus = state.choice("focus", "System", context.systems, placeholder="Each in turn", width=260)
        annotator = annotator_name(width=180)

if part == "Outputs":
    tagger(context, [focus] if focus else context.systems, annotator)
elif part == "Error types":
    taxonomy_editor(dataset)
elif (tags := dataset.tags(**judged(context))).empty:
    display.notice("No tag matches the filters.", "info")
else:
    st.dataframe(tags.drop(columns="id"), hide_index=True, placeholder="")
    display.downloads("tags", tags)
state.write_address()
