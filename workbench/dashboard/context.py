"""What every page starts with: the store, the dataset, and the sidebar's selection."""

import getpass
import os
import warnings
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from workbench.analysis.fields import spelling
from workbench.api.dataset import Dataset
from workbench.api.filtering import FLAG_FILTERS, TAG_FILTERS
from workbench.api.workbench import Workbench, store_path
from workbench.dashboard import runs, state
from workbench.dashboard.display import literal, notice
from workbench.dashboard.navigation import page
from workbench.dashboard.server import DATASET_VARIABLE
from workbench.errors import WorkbenchWarning
from workbench.views.html import stylesheet
from workbench.views.links import FILTER_PREFIX, Links

_PAGE_STYLE = """
[data-testid="stMainBlockContainer"] { padding: 4.2rem 2rem 3rem; }
[data-testid="stSidebarHeader"] { height: 1.6rem; margin-bottom: 0; }
[data-testid="stSidebarUserContent"] [data-testid="stVerticalBlock"] { gap: .6rem; }
[data-testid="stHeading"] :is(h1, h2, h3) { padding: 0 0 .7rem; }
.st-key-beside .wb-source { max-height: 17em; overflow-y: auto; }
[data-stale="true"] { transition-delay: 1s !important; }
"""
_ALWAYS_SHOWN = ("category", "size")
# A list of more values than this is no use for choosing from.
_MOST_VALUES = 2000


@dataclass(frozen=True)
class Context:
    store: Workbench
    dataset: Dataset
    systems: list[str]
    where: dict[str, Any]
    links: Links

    @property
    def query(self) -> dict[str, Any]:
        """The selection as keyword arguments. A page never starts a model just by being looked at."""
        return {"where": self.where, "systems": self.systems, "compute": False}

    def label(self, metric: str) -> str:
        return self.dataset.metric(metric).label


@cache
def _store(path: Path) -> Workbench:
    return Workbench(path)


def open_store() -> Workbench:
    """Starts a page that needs no dataset."""
    # Pages show each table's notes instead.
    warnings.simplefilter("ignore", WorkbenchWarning)
    st.html(f"<style>{stylesheet()}{_PAGE_STYLE}</style>")
    state.read_address()
    return _store(store_path(None))


def choose_dataset(store: Workbench) -> Dataset | None:
    names = store.datasets
    if not names:
        return None
    with st.sidebar:
        name = state.choice("dataset", "Dataset", names, os.environ.get(DATASET_VARIABLE))
    # Filters and choices belong to the dataset they were made in.
    if st.session_state.setdefault("last_dataset", name) != name:
        st.session_state["view"] = {key: state.view()[key] for key in ("annotator",) if key in state.view()}
    st.session_state["last_dataset"] = name
    state.put("dataset", name)
    return store[name]


def open_page(*, needs_systems: bool = True) -> Context:
    store = open_store()
    dataset = choose_dataset(store)
    if dataset is None or (needs_systems and not dataset.systems):
        notice(
            "This store has no dataset yet." if dataset is None else "This dataset has no systems yet.",
            "info",
        )
        st.page_link(page("data"), label="Add files on the Data page")
        st.stop()
    with st.sidebar:
        chosen = state.choices(
            "system",
            "Systems",
            [*dataset.systems, *dataset.built_in_systems],
            placeholder=f"All {len(dataset.systems)}",
        )
        where = _filters(dataset)
        runs.sidebar(dataset)
    state.write_address()
    kept = {"system": chosen, "annotator": state.get("annotator") or None}
    context = Context(store, dataset, chosen or dataset.systems, where, Links(dataset.name, where, kept))
    runs.score_quick_metrics(dataset, context.systems)
    return context


def annotator_name(**settings: Any) -> str:
    return state.text("annotator", "Your name", getpass.getuser(), **settings).strip() or getpass.getuser()


def _filters(dataset: Dataset) -> dict[str, Any]:
    given = {
        key.removeprefix(FILTER_PREFIX): values
        for key, values in state.view().items()
        if key.startswith(FILTER_PREFIX)
    }
    fields = dataset.fields
    where: dict[str, Any] = {}

    def field_filter(name: str) -> None:
        values = dataset.values(name)
        wanted = set(given.get(name, []))
        options = [
            value for index, value in enumerate(values) if index < _MOST_VALUES or spelling(value) in wanted
        ]
        where[name] = state.choices(
            FILTER_PREFIX + name, literal(name), options, placeholder="Any", format_func=spelling
        )
        if absent := wanted - {spelling(value) for value in where[name]}:
            notice(f"No input has {name} = {', '.join(sorted(absent))}, so that filter is not applied.")

    for name in [*fields, "input_id"]:
        if name in _ALWAYS_SHOWN or name in given:
            field_filter(name)
    where["search"] = state.text(FILTER_PREFIX + "search", "Search", placeholder="Facts, references, outputs")
    with st.expander("More filters", expanded=bool(given.keys() & {"flag", "tag", "all_predicates"})):
        for name in fields:
            if name not in where:
                field_filter(name)
        if "predicate" in fields:
            predicates = list(dataset.values("predicate"))
            where["all_predicates"] = state.choices(
                FILTER_PREFIX + "all_predicates", "all of these predicates", predicates, placeholder="Any"
            )
        if dataset.applies(runs.FLAGS):
            where["flag"] = state.choices(
                FILTER_PREFIX + "flag", "flag", FLAG_FILTERS, placeholder="Flagged or not"
            )
        where["tag"] = state.choices(
            FILTER_PREFIX + "tag", "tag", [*TAG_FILTERS, *dataset.taxonomy], placeholder="Tagged or not"
        )
    if given:
        st.button("Clear filters", on_click=_clear_filters, type="tertiary")
    return {key: values for key, values in where.items() if values}


def _clear_filters() -> None:
    for key in [key for key in state.view() if key.startswith(FILTER_PREFIX)]:
        state.put(key, None)


def choose_metric(context: Context, label: str = "Metric") -> str:
    """One of the metrics that some output already has. Others are computed from the Overview page."""
    metrics = context.dataset.stored_metrics
    if not metrics:
        notice("Nothing is scored yet. Compute a metric, or flag the outputs, on the Overview page.", "info")
        st.stop()
    return state.choice("metric", label, metrics, None, format_func=context.label)
