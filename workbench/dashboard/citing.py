"""The sections of the Snapshots page."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import streamlit as st

from workbench.api.workbench import Workbench
from workbench.dashboard import display, runs, state, uploads
from workbench.dashboard.context import Context
from workbench.dashboard.display import literal, notice
from workbench.errors import WorkbenchError
from workbench.snapshots.snapshot import Snapshot
from workbench.views.links import Links
from workbench.views.snapshot import snapshot_html

_EXPORTS = [
    ("JSON-LD", ".jsonld", "json-ld"),
    ("Turtle", ".ttl", "turtle"),
    ("JSON, to verify", ".json", "json"),
]


def browse(store: Workbench) -> None:
    listed = store.snapshots()
    try:
        # A cited address must never show another snapshot in its place.
        state.put("snapshot", store.snapshot(state.get("snapshot")).id if state.get("snapshot") else None)
        found = True
    except WorkbenchError as error:
        notice(str(error), "error")
        found = False
    if listed.empty:
        notice(
            "There is no snapshot yet. A snapshot freezes a leaderboard, with its data and settings, under an "
            "identifier that you can cite. Take one above.",
            "info",
        )
        return
    labels = {
        row["id"]: f"{row['title']} · {row['time']:%Y-%m-%d %H:%M} · {row['id'][:8]}"
        for row in listed.to_dict("records")
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = state.choice(
            "snapshot",
            "Snapshot",
            list(labels),
            listed["id"][0] if found else None,
            placeholder="Choose a snapshot",
            format_func=labels.get,
            label_visibility="collapsed",
        )
        if chosen is None:
            return
        state.put("snapshot", chosen)
        snapshot = store.snapshot(chosen)
        verifies = st.button(
            "Verify", help="Computes every number again from the snapshot's copy of the data."
        )
        _offer_exports(snapshot)
        with st.popover("Remove", key=uploads.form_key("remove-snapshot")):
            st.caption("It cannot be brought back, and its address will lead nowhere.")
            if st.button("Yes, remove this snapshot", type="primary"):
                uploads.act(partial(_remove, store, chosen), "Removed the snapshot.")
    if verifies:
        _verify(store, snapshot)
    _show(store, snapshot)


def take(context: Context) -> None:
    dataset = context.dataset
    st.caption("Freezes the leaderboard of the systems and inputs that the sidebar selects.")
    offered = [metric for metric in dataset.metrics if dataset.applies(metric)]
    usual = dataset.default_metrics or ["length"]
    left, right = st.columns(2)
    with left:
        metrics = state.choices("metrics", "Metrics", offered, usual, format_func=context.label)
        title = st.text_input("Title", placeholder=f"Evaluation on {dataset.name}")
    with right:
        by = state.choices("frozen_by", "Also break down by", dataset.fields, placeholder="Nothing")
        licence = st.text_input("Licence of the results", placeholder="Such as CC BY 4.0, or an address")
    # Metrics that share a scorer are computed together.
    by_scorer = {dataset.metric(metric).scorer.key: metric for metric in reversed(metrics)}
    with st.container(horizontal=True):
        ready = [
            runs.offer(dataset, metric, context.query, f"Compute {context.label(metric)} for")
            for metric in by_scorer.values()
        ]

    def freeze() -> None:
        named: dict[str, Any] = {"title": title.strip() or None, "licence": licence.strip() or None}
        state.put("snapshot", dataset.snapshot(metrics, by, **named, **context.query).id)
        state.put("citing", None)

    hint = None if all(ready) else "Compute the metrics first."
    if st.button("Take the snapshot", type="primary", disabled=not all(ready), help=hint):
        uploads.act(freeze, "The snapshot is saved. This page's address is its own.")


def archive(store: Workbench) -> None:
    saving, loading = st.columns(2, gap="large")
    with saving:
        st.subheader("Export the study", anchor=False)
        st.caption(
            "One ZIP file of Parquet tables: every dataset, output, score, flag, tag, rating, campaign, estimator "
            "and snapshot. It holds annotators' names, but not their secret links."
        )
        name = f"{store.path.stem}.zip"
        st.download_button(
            "Download the archive", partial(_packed, store), name, on_click="ignore", type="primary"
        )
    with loading:
        st.subheader("Import an archive", anchor=False)
        files = uploads.dropped("It is added to this store, all or nothing.", "archive", several=False)
        if st.button("Import", disabled=not files):
            uploads.act(
                partial(store.import_archive, files[0]),
                lambda names: f"Imported {', '.join(names) or 'no dataset'}.",
            )


def _show(store: Workbench, snapshot: Snapshot) -> None:
    name, settings = snapshot.content["dataset"]["name"], snapshot.content["settings"]
    if changes := store.changes_since(snapshot.id):
        notice(f"{' '.join(changes)} The snapshot shows the results as they were.", "info")
    # Today's examples are those behind the numbers only while the data is the same.
    links = None if changes else Links(name, settings["where"])
    display.html_view(
        snapshot_html(snapshot, store[name].colours if name in store.datasets else {}, links), "frozen"
    )
    if settings["by"]:
        with st.expander(literal(f"Scores by {', '.join(settings['by'])}")):
            st.dataframe(snapshot.scores().drop(columns="signature"), hide_index=True)
            display.downloads(f"snapshot-{snapshot.id}-slices", snapshot.scores)
    with st.expander("Cite it"):
        st.code(snapshot.citation, language=None, wrap_lines=True)


def _offer_exports(snapshot: Snapshot) -> None:
    files = [(label, suffix, partial(snapshot.render, format)) for label, suffix, format in _EXPORTS]
    display.downloads(f"snapshot-{snapshot.id}", snapshot.leaderboard, files=files)


def _verify(store: Workbench, snapshot: Snapshot) -> None:
    with st.spinner("Computing it again, with no stored score…", show_time=True):
        checks = store.verify_snapshot(snapshot)
    if checks.attrs["verified"]:
        results = checks[checks["check"] == "results"]
        lines = (f"{row.of}: {row.detail}" for row in results.itertuples())
        notice(
            "\n".join(["Verified: the identifier, the checksums and every result are the same.", *lines]),
            "info",
        )
    else:
        faults = checks[checks["status"] != "ok"]
        lines = (f"{row.of} ({row.check}): {row.status}. {row.detail}" for row in faults.itertuples())
        notice("\n".join(["Not verified.", *lines]), "error")


def _remove(store: Workbench, identifier: str) -> None:
    store.remove_snapshot(identifier)
    state.put("snapshot", None)


def _packed(store: Workbench) -> bytes:
    with TemporaryDirectory() as folder:
        store.export_archive(path := Path(folder) / "study.zip")
        return path.read_bytes()
