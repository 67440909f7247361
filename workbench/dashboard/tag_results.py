"""What tags show: error rates, agreement, and how good the flags are."""

import streamlit as st

from workbench.annotation.measures import NO_SAMPLE
from workbench.annotation.taxonomies import ANY_ERROR
from workbench.dashboard import display, runs, state
from workbench.dashboard.context import Context, annotator_name
from workbench.dashboard.result_tables import as_scores, show_table
from workbench.dashboard.slicing import largest_slices
from workbench.dashboard.tagging import judged, settler
from workbench.views import plots

_NO_OVERLAP = "No output here has been judged by two people. Give a campaign an overlap to measure agreement."


def _choose_campaign(context: Context, names: list[str]) -> str:
    """The newest sample by default."""
    samples = [name for name in context.dataset.campaigns if name in names]
    return state.choice("campaign", "Campaign", names, samples[-1] if samples else None, width=260)


def error_rates(context: Context) -> None:
    dataset = context.dataset
    table = dataset.tag_rates(**judged(context))
    if table.empty:
        display.notice(
            "No output here has been reviewed. Tag some on the Tag page, or run a campaign.", "info"
        )
        return
    with st.container(horizontal=True):
        campaign = _choose_campaign(context, list(table["campaign"].unique()))
        field = state.choice("rates_by", "Slice by", dataset.fields, placeholder="Nothing", width=200)
        table = dataset.tag_rates(field, campaign=campaign, **judged(context))
        kind = state.choice("type", "Error type", list(table["type"].unique()), width=260) if field else None
    if (table["basis"] == "no sample").any():
        display.notice(NO_SAMPLE)
    drawn = table[table["type"] == kind] if field else table
    # The field's column, or else the type's.
    by = [str(table.columns[2])]
    scores = largest_slices(as_scores(drawn, "rate", by, "Share of outputs", higher_is_better=False), by)
    figure = plots.heat_map(scores)
    clicked = display.plotly_chart(figure, "tag-rates")
    caption = "The share of reviewed outputs with each error, with 95% intervals. Click a cell to read its examples."
    show_table("tag-rates", table, caption, figure)
    if clicked is not None:
        row = scores.iloc[clicked]
        name = kind or row["type"]
        where = {"tag": "any" if name == ANY_ERROR else name, **({field: row[by[0]]} if field else {})}
        display.follow(context.links.address("compare", where, focus=row["system"], system=row["system"]))


def agreement(context: Context) -> None:
    dataset = context.dataset
    if not (names := dataset.shared_campaigns):
        display.notice(_NO_OVERLAP, "info")
        return
    views = {
        "Overall": (dataset.agreement, "Fleiss' and Cohen's kappa, and Krippendorff's alpha."),
        "By pair": (dataset.pairwise_agreement, "Cohen's kappa for each pair of annotators."),
        "Spans": (
            dataset.span_agreement,
            "F1 between annotators on the characters and facts that they tagged.",
        ),
        "Disagreements": (dataset.disagreements, "Each annotator's own judgement, where they differ."),
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        campaign = _choose_campaign(context, names)
        compute, caption = views[state.tabs("agreement", "Agreement", list(views))]
    table = compute(campaign, **judged(context))
    if table.empty:
        display.notice("There is none of this among the outputs that two people judged.", "info")
    else:
        show_table("agreement", table.drop(columns="campaign"), caption)


def settle(context: Context) -> None:
    if not (names := context.dataset.shared_campaigns):
        display.notice(_NO_OVERLAP, "info")
        return
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        campaign = _choose_campaign(context, names)
        annotator = annotator_name(width=180)
        st.caption(
            "A settlement counts in rates and means. The originals stay, and agreement is measured on them.",
            width="stretch",
        )
    settler(context, campaign, annotator)


def flags_against_tags(context: Context) -> None:
    dataset = context.dataset
    if not dataset.applies(runs.FLAGS):
        display.notice("This dataset has no flags.", "info")
        return
    reviewed = set(dataset.reviews()["system"])
    if systems := [name for name in context.systems if name in reviewed]:
        runs.offer_flags(dataset, {**context.query, "systems": systems})
    accuracy = dataset.flag_accuracy(**judged(context))
    if accuracy.empty:
        display.notice("No output here is both flagged by the model and reviewed by a person.", "info")
        return
    st.subheader("Precision and recall of the flags")
    show_table("flag-accuracy", accuracy, "Against people's tags, with 95% intervals.")
    st.subheader("Corpus error rates")
    samples = list(accuracy.loc[accuracy["basis"] == "sample", "campaign"].unique())
    if not samples:
        display.notice(
            "Only a campaign's sample can correct the flags. Draw one on the Campaigns page.", "info"
        )
        return
    caption = (
        "The last three columns are the flags' rate, corrected by the tagged sample, with its 95% interval. "
        "They need all of a system's outputs flagged."
    )
    show_table(
        "corrected-rates",
        dataset.corrected_rates(_choose_campaign(context, samples), **judged(context)),
        caption,
    )
