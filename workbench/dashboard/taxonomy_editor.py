"""Editing a dataset's error types."""

from functools import partial

import streamlit as st

from workbench.annotation.taxonomies import BUILT_IN, COUNTS_AS
from workbench.api.dataset import Dataset
from workbench.dashboard.uploads import act, form_key, show_outcome


def taxonomy_editor(dataset: Dataset) -> None:
    show_outcome()
    types = dataset.error_types()
    st.caption(
        "Edit a name to rename a type, add a row for a new one, or delete a row. Tags follow a renaming, and a type "
        "that has tags stays until it is merged into another. The first nine types have the keys 1 to 9."
    )
    edited = st.data_editor(
        types.assign(was=types["type"]),
        key=f"taxonomy-{dataset.name}-{hash(types.drop(columns='tags').to_json())}",
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        disabled=["tags"],
        column_config={
            "was": None,
            "type": st.column_config.TextColumn("Type", required=True),
            "description": st.column_config.TextColumn("Description", width="large"),
            "counts_as": st.column_config.SelectboxColumn(
                "Counts as",
                options=COUNTS_AS,
                default="error",
                help="Which flag it confirms. Data: no fault of the system.",
            ),
            "tags": "Tags",
        },
    )
    with st.container(horizontal=True):
        save, undo = st.button("Save types", type="primary"), st.button("Undo the last change")
    if save:
        renamed = edited.dropna(subset=["was", "type"])
        act(
            partial(dataset.set_taxonomy, edited, dict(zip(renamed["was"], renamed["type"], strict=True))),
            "The types are saved.",
        )
    if undo:
        act(dataset.undo_taxonomy_change, "The last change is undone.")

    with st.container(horizontal=True, vertical_alignment="bottom"):
        merged = st.multiselect("Merge these types", list(dataset.taxonomy), key=form_key("merged"))
        into = st.selectbox(
            "Into", types["type"], None, accept_new_options=True, placeholder="A type, or a new name"
        )
        merge = st.button("Merge", disabled=not (merged and into))
    if merge:
        act(partial(dataset.merge_types, merged, str(into)), f"Merged into {into}.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Built-in taxonomy", BUILT_IN, width=260)
        switch = st.button("Use it")
    if switch:
        act(partial(dataset.set_taxonomy, name), f"Using {name}. Types that have tags stay.")
