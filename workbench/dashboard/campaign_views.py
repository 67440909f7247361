"""A campaign under way, and moving judgements in and out."""

import io
import os
import zipfile
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st

from workbench.annotation import ledger
from workbench.annotation.sampling import describe
from workbench.api.campaign import Campaign
from workbench.api.dataset import Dataset
from workbench.dashboard import display, state
from workbench.dashboard.context import Context
from workbench.dashboard.guard import TOKEN_VARIABLE
from workbench.dashboard.result_tables import show_table
from workbench.dashboard.server import ADDRESS_VARIABLE
from workbench.dashboard.uploads import act, dropped


def running(context: Context) -> None:
    dataset = context.dataset
    with st.container(horizontal=True, vertical_alignment="bottom"):
        campaign = dataset.campaign(state.choice("campaign", "Campaign", dataset.campaigns[::-1], width=260))
        design = campaign.design
        blind = "blind" if design["blind"] else "not blind"
        summary = f"{describe(design['sample'])}; overlap {design['overlap']}; {blind}."
        st.caption(display.literal(summary), width="stretch")
        if st.button("Results"):
            display.follow(context.links.address("judgements", campaign=campaign.name))
    _annotators(campaign)
    if not (screening := campaign.screening()).empty:
        st.subheader("Screening")
        show_table("screening", screening, "")
    if not (training := campaign.training()).empty:
        st.subheader("Training round")
        for annotator, own in training[training["verdict"].str.startswith("brings")].groupby("annotator"):
            display.notice(f"{annotator} {own['verdict'].iloc[0]} on {', '.join(own['measure'])}.")
        varied = training[training["kappa"].notna()]
        show_table(
            "training", varied, "Fleiss' kappa with everyone, and without each annotator, where answers vary."
        )
    with st.expander("Assignments"):
        show_table("assignments", campaign.assignments(), "Each output's probability of being in the sample.")
    if not campaign.progress()["done"].any() and st.button("Delete this campaign"):
        act(campaign.delete, f"Deleted {campaign.name}.")


def _annotators(campaign: Campaign) -> None:
    is_shared = bool(os.environ.get(TOKEN_VARIABLE))
    here = urlsplit(st.context.url or "")
    links = campaign.links(os.environ[ADDRESS_VARIABLE] if is_shared else f"{here.scheme}://{here.netloc}")
    for row in campaign.progress().merge(links).to_dict("records"):
        name = row["annotator"]
        with st.container(horizontal=True, vertical_alignment="center"):
            label = f"{name}: {row['status']}, {row['done']} of {row['assigned']}"
            st.progress(row["done"] / row["assigned"], display.literal(label), width=240)
            st.code(row["link"], None)
            if row["status"] == "screened out" and st.button("Admit", key=f"admit-{name}"):
                act(partial(campaign.admit, name), f"{name} can start.")
            if st.button(
                "New link", key=f"renew-{name}", help="The old link stops working. Their work stays."
            ):
                act(partial(campaign.renew_link, name), f"{name} has a new link.")
    reach = (
        ""
        if is_shared
        else " They work on this machine only; `workbench serve --share` opens them to others."
    )
    st.caption(f"Each link is a secret, and opens only that annotator's assignment.{reach}")


def exchange(context: Context) -> None:
    left, right = st.columns(2, border=True)
    with left:
        _importing(context.dataset)
    with right:
        _exporting(context.dataset)


def _importing(dataset: Dataset) -> None:
    st.subheader("Import")
    kind = st.radio(
        "What",
        ["Ratings", "Tags or spans", "An export of judgements", "A factgenie campaign"],
        label_visibility="collapsed",
    )
    is_folder = kind == "A factgenie campaign"
    files = dropped("Its folder" if is_folder else "File", "judgements", several=False, folder=is_folder)
    campaign = st.text_input("File them under", "imported") if kind in ("Ratings", "Tags or spans") else ""

    def take_in() -> int:
        if is_folder:
            return dataset.import_factgenie(Path(os.path.commonpath([file.parent for file in files])))
        if kind == "An export of judgements":
            return dataset.import_judgements(files[0])
        return (dataset.add_ratings if kind == "Ratings" else dataset.add_tags)(files[0], campaign=campaign)

    if st.button("Import", type="primary", disabled=not files):
        act(take_in, lambda added: f"Added {added:,} new records.")


def _exporting(dataset: Dataset) -> None:
    st.subheader("Export")
    st.caption("All tags, ratings and campaigns with their history. Importing the file twice adds nothing.")
    with st.container(horizontal=True):
        for suffix, label in zip(ledger.FORMATS, ("JSON Lines", "CSV"), strict=True):
            st.download_button(
                label, partial(dataset._ledger, suffix), f"judgements.{suffix}", on_click="ignore"
            )
    ratings = dataset.ratings()
    names = sorted({*dataset.reviews()["campaign"], *ratings.loc[ratings["comparison"].isna(), "campaign"]})
    if names:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.selectbox("One campaign, for factgenie", names)
            st.download_button(
                "Zip file", partial(_zipped, dataset, name), "factgenie.zip", on_click="ignore"
            )


def _zipped(dataset: Dataset, campaign: str) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in dataset._factgenie_files(campaign).items():
            archive.writestr(name, content)
    return file.getvalue()
