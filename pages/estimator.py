"""Scoring outputs without references, with a model of people's judgements."""

import streamlit as st

from workbench.dashboard import display, estimator_training, estimator_views, state, uploads
from workbench.dashboard.context import open_page
from workbench.intake import TEXT_TO_RDF

TRAIN = "Train or load"
VIEWS = {
    "How good it is": estimator_views.quality,
    "Below a threshold": estimator_views.below,
    "Best for each input": estimator_views.best,
}

context = open_page()
if context.dataset.task == TEXT_TO_RDF:
    display.notice("An estimator scores a generated text, so it does not apply to this dataset.", "info")
    st.stop()

estimator_training.watch(context.store)
names = context.store.estimators()["estimator"].tolist()
with st.container(horizontal=True, vertical_alignment="center"):
    shown = state.tabs("estimating", "View", [*VIEWS, TRAIN] if names else [TRAIN])
    if shown != TRAIN:
        name = state.choice("estimator", "Estimator", names, names[-1], label_visibility="collapsed")
uploads.show_outcome()
if shown == TRAIN:
    estimator_training.offer(context)
else:
    VIEWS[shown](context, context.store.estimator(name))
state.write_address()
