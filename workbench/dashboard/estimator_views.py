"""What the Estimator page shows of a trained estimator."""

from functools import partial

import pandas as pd
import streamlit as st

from workbench.dashboard import display, runs, state, uploads
from workbench.dashboard.context import Context
from workbench.dashboard.display import literal, notice
from workbench.errors import WorkbenchError
from workbench.quality.estimator import Estimator
from workbench.views.estimator import outputs_html, quality_html
from workbench.views.leaderboard import leaderboard_html

_LISTED = 50


def quality(context: Context, estimator: Estimator) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Agreement with held-out judgements", anchor=False)
        saved = [("The estimator itself", ".safetensors", lambda: estimator.content)]
        display.downloads(estimator.name, estimator.quality, files=saved)
        with st.popover("Remove", key=uploads.form_key("remove-estimator")):
            st.caption("Snapshots that used it keep their own copy.")
            if st.button(literal(f"Yes, remove {estimator.name}"), type="primary"):
                uploads.act(
                    partial(context.store.remove_estimator, estimator.name), f"Removed {estimator.name}."
                )
    display.html_view(quality_html(estimator.quality()), "estimator-quality")
    st.caption(literal(f"{estimator.summary} Brackets hold 95% intervals."))
    st.subheader(literal(f"Systems of {context.dataset.name}"), anchor=False)
    if _is_scored(context, estimator):
        table = context.dataset.leaderboard(estimator.metric, **context.query)
        display.notes(table)
        display.html_view(leaderboard_html(table, context.dataset.colours, context.links), "estimated")
        st.caption("These intervals allow for the choice of inputs, not for the estimator's own errors.")


def below(context: Context, estimator: Estimator) -> None:
    _is_scored(context, estimator)
    dataset = context.dataset
    scores = dataset.output_scores(estimator.metric, **context.query)["score"].dropna()
    if scores.empty:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        given = state.text("threshold", "Threshold", f"{scores.quantile(0.05):.3g}", width=140)
        threshold = float(pd.to_numeric(given.replace(",", "."), errors="coerce"))
        if pd.isna(threshold):
            notice(f"The threshold is a number, not '{given}'.", "error")
            return
        table = dataset.outputs_below(estimator.metric, threshold, **context.query)
        st.caption(
            f"{len(table):,} of {len(scores):,} scored outputs are below it. Their scores run from "
            f"{scores.min():.3f} to {scores.max():.3f}.",
            width="stretch",
        )
        display.downloads("below-threshold", table)
    _list(context, estimator, table, "Outputs below it")


def best(context: Context, estimator: Estimator) -> None:
    complete, dataset = _is_scored(context, estimator), context.dataset
    table = dataset.best_outputs(estimator.metric, **context.query)
    if table.empty:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            "Keep the choice as a system named", f"best-by-{estimator.name}", width=280
        ).strip()
        if st.button("Add the system", disabled=not complete):
            uploads.act(partial(dataset.add_system, name, table[["input_id", "text"]]), f"Added {name}.")
        st.caption("Judge that system by another measure: this one chose it.", width="stretch")
        display.downloads("best-outputs", table)
    _list(context, estimator, table, "Times chosen (ties go to the first system)")


def _is_scored(context: Context, estimator: Estimator) -> bool:
    """Offers to score what the selection lacks."""
    if not context.dataset.applies(estimator.metric):
        notice("An estimator reads a text beside its facts, and this dataset has none.", "info")
        st.stop()
    done, total = context.dataset.progress(estimator.metric, context.where, context.systems)
    if not total:
        notice("No output matches the filters.", "info")
        return False
    if done == total:
        return True
    try:
        estimator.check_features()
    except WorkbenchError as error:
        notice(str(error))
        return False
    return runs.offer(context.dataset, estimator.metric, context.query, "Estimate")


def _list(context: Context, estimator: Estimator, table: pd.DataFrame, counted: str) -> None:
    display.notes(table)
    if len(table):
        markup = outputs_html(
            table, _LISTED, counted, estimator.metric, context.dataset.colours, context.links
        )
        display.html_view(markup, "chosen-outputs")
