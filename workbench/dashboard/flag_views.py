"""The parts of the Flags page."""

import pandas as pd
import streamlit as st

from workbench.analysis.flag_rates import FLAG_RATES
from workbench.dashboard import display, runs, state
from workbench.dashboard.context import Context
from workbench.dashboard.slicing import largest_slices
from workbench.errors import WorkbenchError
from workbench.views import plots
from workbench.views.leaderboard import leaderboard_html

_PREDICATES_DRAWN = 20


def _has_flags(context: Context) -> bool:
    done, total = context.dataset.progress(runs.FLAGS, context.where, context.systems)
    if not done:
        display.notice(
            "No output here is flagged yet. The button above starts a run in the background; choose systems or "
            "a slice in the sidebar to flag only those. Rates appear for each system once it is complete."
            if total or "flag" in context.where
            else "No input matches the filters.",
            "info",
        )
    return bool(done)


def rates(context: Context) -> None:
    dataset = context.dataset
    if not _has_flags(context):
        return
    table = dataset.leaderboard(list(FLAG_RATES)[:3], **context.query)
    display.notes(table)
    display.html_view(leaderboard_html(table, dataset.colours, context.links), "rates")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            "A model's verdicts, with 95% intervals. Click a rate to read its examples.", width="stretch"
        )
        display.downloads("flag-rates", table)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        rate = state.choice("rate", "Rate", list(FLAG_RATES), format_func=context.label)
        field = state.choice("by", "Slice by", dataset.fields, "size")
        exports = st.container(width="content")
    sliced = dataset.scores(rate, field, **context.query)
    if sliced["score"].isna().all():
        display.notice("No system has a completely flagged slice yet.", "info")
        return
    _heat_map(context, sliced, largest_slices(sliced, [field]), field, exports)


def predicates(context: Context) -> None:
    if not _has_flags(context):
        return
    table = context.dataset.omissions_by_predicate(**context.query)
    display.notes(table)
    totals = table.dropna(subset="rate").groupby("predicate")["omitted"].sum()
    if totals.empty:
        display.notice("No system has all the facts of a predicate flagged yet.", "info")
        return
    explanation, exports = st.columns([8, 1], vertical_alignment="center")
    explanation.caption(
        f"The share of each predicate's own facts that are omitted or distorted, for the {_PREDICATES_DRAWN} "
        "predicates with most such facts. Brackets hold the number of inputs; click a cell to read them."
    )
    worst = totals.nlargest(_PREDICATES_DRAWN).index
    drawn = table.set_index("predicate").loc[worst].reset_index().rename(columns={"rate": "score"})
    drawn.insert(1, "metric", runs.FLAGS)
    drawn.attrs["metrics"] = {
        runs.FLAGS: {"label": "Share not said", "higher_is_better": False, "decimals": 3}
    }
    _heat_map(context, table, drawn, "predicate", exports)


def _heat_map(
    context: Context,
    table: pd.DataFrame,
    drawn: pd.DataFrame,
    field: str,
    exports: st.delta_generator.DeltaGenerator,
) -> None:
    figure = plots.heat_map(drawn)
    clicked = display.plotly_chart(figure, f"flags-by-{field}")
    with exports:
        display.downloads("flag-slices", table, figure)
    if clicked is not None:
        row = drawn.iloc[clicked]
        display.follow(context.links.examples(row["system"], row["metric"], {field: row[field]}))


def templates(context: Context) -> None:
    dataset = context.dataset
    st.caption(
        display.literal(
            "Each fact is put into a sentence, which the model tests. To word a predicate yourself, type a template "
            "such as “<s> plays <o>.”; clear it to go back. Only the inputs that change are flagged again."
        )
    )
    table = dataset.templates()
    # A new key after each save, so that the editor shows the store and not its own old edits.
    saves = st.session_state.setdefault("template_saves", 0)
    edited = st.data_editor(
        table,
        key=f"templates-{saves}",
        disabled=["predicate", "inputs", "example"],
        column_config={
            "template": st.column_config.TextColumn(width="medium"),
            "example": {"width": "large"},
        },
        hide_index=True,
        height=480,
    )
    changed = edited[edited["template"].fillna("") != table["template"]].fillna("")
    with st.container(horizontal=True):
        saving = st.button(f"Save {len(changed)} changed", type="primary", disabled=changed.empty)
        display.downloads("templates", table)
    if saving:
        try:
            dataset.set_templates(dict(zip(changed["predicate"], changed["template"], strict=True)))
        except WorkbenchError as error:
            display.notice(str(error), "error")
        else:
            st.session_state["template_saves"] += 1
            st.rerun()
