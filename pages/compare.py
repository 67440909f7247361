"""One input at a time, with the systems side by side."""

import pandas as pd
import streamlit as st

from workbench.dashboard import display, runs, state
from workbench.dashboard.context import choose_metric, open_page
from workbench.dashboard.reader import read_example
from workbench.dashboard.stepper import stepper

ORDERS = {
    "worst": "Worst first",
    "best": "Best first",
    "gap": "Gap between two systems",
    "disagreement": "Most disagreement",
    "hardest": "Hardest for all systems",
}

context = open_page()
dataset, systems = context.dataset, context.systems

with st.container(horizontal=True, vertical_alignment="bottom"):
    focus = state.choice("focus", "Focus on", systems, placeholder="All systems")
    orders = [order for order in ORDERS if len(systems) > 1 or order in ("worst", "best")]
    sort = state.choice("sort", "Order", orders, placeholder="As in the dataset", format_func=ORDERS.get)
    metric = choose_metric(context, "By") if sort else None
    leading = [focus] if focus else []
    if sort == "gap":
        leading = leading or systems[:1]
        others = [name for name in systems if name not in leading]
        leading.append(state.choice("versus", display.literal(f"{leading[0]} behind"), others))
    against = state.choice(
        "against", "Word differences", [*dataset.built_in_systems[:1], *systems], placeholder="Off"
    )

query = {**context.query, "systems": systems if sort in ("disagreement", "hardest") else leading or systems}
examples = dataset.examples(sort=sort, metric=metric, **query)
display.notes(examples)
shown = [*leading, *(name for name in systems if name not in leading)]


@st.fragment
def reader(input_ids: pd.Series) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        input_id = stepper(input_ids, (context.where, leading, sort, metric))
        extras = state.choices(
            "show",
            "Also show",
            ["Graph", "Grid"],
            widget=st.pills,
            selection_mode="multi",
            label_visibility="collapsed",
        )
        st.space("stretch")
        runs.offer_flags(dataset, context.query)
        exports = st.container(width="content")
    view = read_example(
        context, input_id, shown, graph="Graph" in extras, grid="Grid" in extras, against=against
    )
    as_latex = [("This example as LaTeX", ".tex", view.latex)] if hasattr(view, "latex") else []
    with exports:
        display.downloads("examples", lambda: dataset.outputs(**context.query), files=as_latex)


if examples.empty:
    display.notice("No input matches the filters.", "info")
    runs.offer_flags(dataset, context.query)
    state.write_address()
else:
    reader(examples["input_id"])
