"""Bringing files in, and managing what the store holds."""

import streamlit as st

from workbench.dashboard import data_adding, data_managing, state, uploads
from workbench.dashboard.context import choose_dataset, open_store

STORED, ADD_SYSTEMS, EXTRAS, ADD_DATASET = TABS = (
    "Systems",
    "Add systems",
    "Fields and scores",
    "Add a dataset",
)

store = open_store()
dataset = choose_dataset(store)
st.title("Data", anchor=False)
uploads.show_outcome()

if dataset is not None and not state.get("data"):
    state.put("data", STORED if dataset.systems else ADD_SYSTEMS)
tab = state.tabs("data", "Section", TABS) if dataset is not None else ADD_DATASET
if dataset is None or tab == ADD_DATASET:
    data_adding.add_dataset(store)
else:
    data_managing.manage_dataset(store, dataset)
    if tab == STORED:
        data_managing.manage_systems(dataset)
    elif tab == ADD_SYSTEMS:
        data_adding.add_systems(dataset)
    else:
        fields, scores = st.columns(2, gap="large")
        with fields:
            data_adding.add_fields(dataset)
            data_managing.list_extras("field", dataset.added_fields, dataset.remove_field)
        with scores:
            data_adding.add_scores(dataset)
            data_managing.list_extras("metric", dataset.imported_metrics, dataset.remove_scores)
state.write_address()
