"""Tagging one output."""

import streamlit as st

from workbench.api.dataset import Dataset
from workbench.dashboard import display
from workbench.dashboard.context import annotator_name


def tagger(dataset: Dataset, system: str, input_id: str) -> None:
    view = dataset.show(input_id, [system])
    display.html_view(view.html(), "tagged-example")
    (output,) = view.example.outputs
    if output.text is None:
        return
    triples = view.example.input.triples
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = st.selectbox("Error type", list(dataset.taxonomy))
        fact = st.selectbox(
            "Fact",
            range(len(triples)),
            None,
            lambda index: f"{index}: {triples[index][1]}",
            placeholder="Whole output",
        )
        author = annotator_name()
        if st.button("Add tag", type="primary"):
            dataset.tag(system, input_id, kind, fact=fact, annotator=author)
            st.rerun()
    for tag in output.tags:
        st.button(
            display.literal(f"Delete {tag['type']} by {tag['annotator']}"),
            key=tag["id"],
            on_click=dataset.untag,
            args=(tag["id"],),
        )


@st.dialog("Tag this output", width="large", on_dismiss="rerun")
def tag_dialog(dataset: Dataset, system: str, input_id: str) -> None:
    tagger(dataset, system, input_id)
