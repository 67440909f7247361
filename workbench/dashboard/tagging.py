"""The tagging component on a page: for a selection, for one output, and for flags."""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from workbench.annotation.open_desks import OpenDesk
from workbench.annotation.work import FLAGS
from workbench.api.dataset import Dataset
from workbench.dashboard import display, state
from workbench.dashboard.context import Context, annotator_name
from workbench.dashboard.desk_routes import register
from workbench.views.tagger_source import tagger_script


@cache
def _component() -> Any:
    return st.components.v2.component("tagger", js=tagger_script("dashboard"), isolate_styles=False)


def show_desk(key: str, identity: object, build: Callable[[], OpenDesk], *, follow: bool = False) -> None:
    """The queue stays as it is while it is on screen and its `identity` is the same, however the tags change.

    With `follow`, the address holds the output that is shown.
    """
    kept = st.session_state.get(f"desk-{key}")
    if kept is None or kept[0] != identity or key not in st.session_state:
        desk = build()
        kept = st.session_state[f"desk-{key}"] = (identity, desk, register(desk))
    _, desk, identifier = kept

    def moved() -> None:
        for name, value in zip(("output", "input"), st.session_state[key]["at"], strict=True):
            state.put(name, value)

    if follow:
        desk.start_at(state.get("input"), state.get("output"))
    _component()(
        key=key, data={"desk": identifier, "outbox": desk.outbox, "follow": follow}, on_at_change=moved
    )
    state.write_address()


@st.fragment
def tagger(context: Context, systems: list[str], annotator: str) -> None:
    dataset = context.dataset
    show_desk(
        "tagger",
        (dataset.name, context.where, systems, annotator, dataset.taxonomy),
        lambda: dataset._tagging_desk(context.where, systems, annotator, {"compute": False}),
        follow=True,
    )


@st.dialog("Tag this output", width="large", on_dismiss="rerun")
def tag_dialog(dataset: Dataset, system: str, input_id: str) -> None:
    annotator = annotator_name(width=220)
    show_desk(
        "dialog-tagger",
        (dataset.name, system, input_id, annotator),
        lambda: dataset._tagging_desk({"input_id": input_id}, [system], annotator, {}),
    )


def review_queue(context: Context) -> None:
    """The raised flags from most to least certain, where one key confirms or rejects each."""
    dataset = context.dataset
    with st.container(horizontal=True):
        flag = state.choice("review", "Flag", FLAGS, placeholder="Both kinds", width=220)
        annotator = annotator_name(width=220)
    queue = dataset.flag_queue(flag, **context.query)
    display.notes(queue)
    if queue.empty:
        display.notice("No flag is raised for these outputs, or they have not been flagged yet.", "info")
        return
    identity = (dataset.name, context.where, context.systems, flag, annotator, len(queue))
    show_desk("flag-queue", identity, lambda: dataset._flag_desk(queue, annotator, {}))


@st.fragment
def settler(context: Context, campaign: str, annotator: str) -> None:
    dataset, systems = context.dataset, judged(context)["systems"]
    show_desk(
        "settler",
        (dataset.name, campaign, context.where, systems, annotator),
        lambda: dataset._settling_desk(campaign, context.where, systems, annotator),
    )


def judged(context: Context) -> dict[str, Any]:
    """The selection, where choosing no system means all that were judged: references too."""
    return {**context.query, "systems": context.systems if state.get("system") else None}
