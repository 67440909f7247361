"""Starting, watching and cancelling computations from a page."""

from typing import Any

import streamlit as st

from workbench.api.dataset import Dataset
from workbench.dashboard.display import literal, notice
from workbench.jobs import Job

FLAGS = "omission-rate"


def score_quick_metrics(dataset: Dataset, systems: list[str]) -> None:
    """The default metrics take seconds, so a page waits for them."""
    for metric in dataset.default_metrics:
        done, total = dataset.progress(metric, systems=systems)
        if done < total:
            job = dataset.start(metric, systems=systems)
            bar = st.empty()
            while not job.wait(0.2):
                bar.progress(job.done / max(job.total, 1), f"Scoring {literal(job.label)}…")
            bar.empty()


def offer(dataset: Dataset, metric: str, query: dict[str, Any], what: str, key: str = "") -> bool:
    """A button that computes what the selection lacks, in the background. True if nothing is lacking."""
    # A flag filter can only be applied once its candidates are flagged.
    where = {name: values for name, values in query["where"].items() if name != "flag" or metric != FLAGS}
    done, total = dataset.progress(metric, where, query["systems"])
    if done < total:
        scorer = dataset.metric(metric).scorer
        missing = [model for model in scorer.models if not model.is_downloaded()]
        download = f" (downloads {sum(model.megabytes or 0 for model in missing):,} MB)" if missing else ""
        label = f"{what} {total - done:,} output{'s' * (total - done > 1)}{download}"
        hint = f"Runs in the background and can be cancelled. {' '.join(model.name for model in missing)}"
        if st.button(literal(label), key=f"run-{metric}-{key}", type="primary", help=literal(hint)):
            dataset.start(metric, where, query["systems"])
            # The whole page, even from within a fragment, so that the sidebar shows the run.
            st.rerun()
    return done == total


def offer_flags(dataset: Dataset, query: dict[str, Any], key: str = "") -> bool:
    return dataset.applies(FLAGS) and offer(dataset, FLAGS, query, "Flag", key)


def sidebar(dataset: Dataset) -> None:
    jobs = dataset.jobs()
    for job in jobs:
        if job.error:
            notice(f"{job.label} stopped: {job.error}", "error")
    if running := [job for job in jobs if job.running]:
        st.fragment(_watch, run_every=1)(running)


def _watch(jobs: list[Job]) -> None:
    if not all(job.running for job in jobs):
        st.rerun()
    for job in jobs:
        text = f"{job.done:,} of {job.total:,}" if job.done else "getting ready"
        if (left := job.seconds_left) is not None:
            text += f", {left / 60:.0f} min left" if left > 90 else f", {left:.0f} s left"
        st.progress(
            job.done / max(job.total, 1), literal(f"{job.label}: {'stopping' if job.cancelled else text}")
        )
        st.button("Cancel", key=f"cancel-{job.scorer.key}", on_click=job.cancel, disabled=job.cancelled)
    # What was on screen is done first, and the page is drawn again as soon as it is.
    if (is_ready := st.session_state.get("awaited")) and is_ready():
        del st.session_state["awaited"]
        st.rerun()


def await_flags(dataset: Dataset, input_id: str, systems: list[str]) -> None:
    """Moves the input on screen to the front of a background run."""
    where = {"input_id": input_id}

    def is_ready() -> bool:
        done, total = dataset.progress(FLAGS, where, systems)
        return done == total

    st.session_state.pop("awaited", None)
    if any(job.running for job in dataset.jobs()) and not is_ready():
        dataset.prefer(where)
        st.session_state["awaited"] = is_ready
