"""What ratings show: means, tests, and correlations with metrics."""

import pandas as pd
import streamlit as st

from workbench.analysis.ratings import METHODS
from workbench.api.correlating import LEVELS
from workbench.dashboard import display, state
from workbench.dashboard.context import Context
from workbench.dashboard.result_tables import as_scores, show_table
from workbench.dashboard.slicing import largest_slices
from workbench.dashboard.tagging import judged
from workbench.views import charts, plots


def _has_ratings(context: Context) -> bool:
    if found := not context.dataset.ratings(**judged(context)).empty:
        return found
    display.notice(
        "No output here is rated. Run a campaign with criteria, or import ratings, on the Campaigns page.",
        "info",
    )
    return False


def means(context: Context) -> None:
    dataset = context.dataset
    if not _has_ratings(context):
        return
    with st.container(horizontal=True):
        criterion = state.choice("criterion", "Criterion", dataset.criteria, width=260)
        field = state.choice("rates_by", "Slice by", dataset.fields, placeholder="Nothing", width=200)
    table = dataset.rating_means(criterion, field, **judged(context))
    if table.empty:
        display.notice("No output here is rated on this criterion.", "info")
        return
    metric, by = dataset.metric(criterion), [str(table.columns[1])] if field else []
    scores = as_scores(
        table, "mean", by, metric.label, higher_is_better=metric.higher_is_better, decimals=metric.decimals
    )
    if field:
        scores = largest_slices(scores, by)
        clicked = display.plotly_chart(figure := plots.heat_map(scores), "rating-slices")
    else:
        clicked = display.altair_chart(
            figure := charts.interval_bars(scores, dataset.colours), "rating-means"
        )
    caption = "Mean ratings, with 95% intervals that resample inputs. Click the chart to read the examples."
    show_table("mean-ratings", table, caption, figure)
    if clicked is not None:
        row = scores.iloc[clicked]
        display.follow(context.links.examples(row["system"], criterion, {field: row[by[0]]} if field else {}))


def tests(context: Context) -> None:
    dataset = context.dataset
    if not _has_ratings(context):
        return
    factors = ["system", *(name for name in ("category", "size") if name in dataset.fields), "annotator"]
    with st.container(horizontal=True):
        criterion = state.choice("tested", "Criterion", dataset.criteria, placeholder="All", width=260)
        factor = state.choice("factor", "Tukey's test by", factors, width=200)
    st.subheader("One-way ANOVA")
    show_table("anova", dataset.anova(criterion, **judged(context)), "")
    st.subheader("Tukey's HSD")
    caption = "Those that share a letter form a homogeneous subset at 5%."
    show_table("tukey", dataset.tukey(criterion, factor, **judged(context)), caption)


def correlations(context: Context) -> None:
    dataset = context.dataset
    if not _has_ratings(context):
        return
    usual = [*dataset.default_metrics, *dataset.criteria]
    with st.container(horizontal=True):
        level = state.choice("level", "By", LEVELS, width=140)
        kind = state.choice("correlation", "Correlation", METHODS, format_func=str.title, width=140)
        names = state.choices(
            "among", "Among", list(dict.fromkeys([*usual, *dataset.stored_metrics])), usual, wrap=True
        )
    pairs = dataset.correlations(names, level, kind, **judged(context))
    if pairs["r"].isna().all():
        display.notice(f"A correlation needs at least three rated {level}s whose values differ.", "info")
        return
    both = pd.concat([pairs, pairs.rename(columns={"a": "b", "b": "a"})]).rename(columns={"a": "system"})
    # The heat map sorts its rows by their means, so the columns follow.
    both = both.sort_values("b", key=lambda column: -column.map(both.groupby("b")["r"].mean()))
    figure = plots.heat_map(as_scores(both, "r", ["b"], f"{kind.title()} r", higher_is_better=None))
    st.plotly_chart(figure, config={"displayModeBar": False})
    matrix = dataset.correlation_matrix(names, level, kind, **judged(context))
    show_table("correlation-matrix", matrix, "", figure)
    with st.expander("Each pair, with its interval"):
        show_table("correlations", pairs, "")
