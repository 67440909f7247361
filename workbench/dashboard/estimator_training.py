"""Training an estimator from its page, in the background, and loading a saved one."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from workbench.api.workbench import Workbench
from workbench.dashboard import state, uploads
from workbench.dashboard.context import Context
from workbench.dashboard.display import literal, notice
from workbench.errors import WorkbenchError
from workbench.quality.estimator import Estimator
from workbench.quality.pretrained import Pretrained


class _Run:
    """It outlasts the page, and the texts that it has read are stored, so stopping loses little."""

    def __init__(self, train: Callable[..., Estimator]) -> None:
        self.step = ("Getting ready", 0, 1)
        self.stopping = threading.Event()
        self.outcome: Future[Estimator] = Future()
        threading.Thread(target=self._work, args=[train], daemon=True).start()

    def _work(self, train: Callable[..., Estimator]) -> None:
        try:
            self.outcome.set_result(train(progress=self._report))
        except CancelledError:
            self.outcome.cancel()
        except Exception as error:  # the page raises it again
            self.outcome.set_exception(error)

    def _report(self, step: str, done: int, total: int) -> None:
        if self.stopping.is_set():
            raise CancelledError
        self.step = (step, done, total)


# One at a time for each store.
_RUNS: dict[Path, _Run] = {}


def watch(store: Workbench) -> None:
    """Shows the run in progress or, once, how it ended."""
    with st.container():
        if (run := _RUNS.get(store.path)) is None:
            return
        if not run.outcome.done():
            st.fragment(_progress, run_every=1)(run)
            return
        _RUNS.pop(store.path, None)
        if run.outcome.cancelled():
            notice("Training was cancelled. The texts that were read will not be read again.", "info")
            return
        try:
            _open(run.outcome.result())
        except WorkbenchError as error:
            uploads.show_error(error)


def offer(context: Context) -> None:
    training, loading = st.columns([3, 2], gap="large")
    with training:
        st.subheader("Train an estimator", anchor=False)
        st.caption(
            "It learns from people's judgements to score an output from its input alone, and becomes a metric for "
            "every dataset in this store. It uses the judgements that the sidebar selects."
        )
        _offer_training(context)
    with loading:
        st.subheader("Load a saved one", anchor=False)
        files = uploads.dropped("A .safetensors file. Loading runs no code.", "estimator", several=False)
        if st.button("Load", disabled=not files):
            uploads.act(lambda: _open(context.store.load_estimator(files[0])), "Loaded the estimator.")


def _offer_training(context: Context) -> None:
    dataset, store = context.dataset, context.store
    if not (learnable := dataset.learnable_criteria):
        notice(
            "This dataset has no ratings or preferences yet. Import or collect some on the Campaigns page.",
            "info",
        )
        return
    criteria = st.multiselect(
        "What to learn: one criterion of ratings, any of preferences, or both",
        list(learnable),
        list(learnable)[:1],
        format_func=lambda name: f"{name} ({learnable[name]})",
    )
    name = st.text_input("Name", placeholder=next(iter(criteria), "")).strip() or next(iter(criteria), "")
    megabytes = sum(
        model.megabytes or 0 for model in Pretrained(dataset.lang).models if not model.is_downloaded()
    )
    download = f" (downloads {megabytes:,} MB)" if megabytes else ""
    pretrained = st.checkbox(
        f"Use a pretrained model{download}", True, help="Without it: quicker, and worse."
    )
    synthetic = st.checkbox("Try synthetic errors", True, help="They are kept only where they help.")
    replaces = name in store.estimators()["estimator"].tolist()
    label = literal(f"Train, and replace {name}") if replaces else "Train"
    if st.button(label, type="primary", disabled=not criteria or store.path in _RUNS):
        settings: dict[str, Any] = {
            "name": name,
            "pretrained": pretrained,
            "synthetic": synthetic,
            "replace": replaces,
        }
        # With no system chosen, the judgements of references and of earlier systems count too.
        systems = context.systems if state.get("system") else None
        _RUNS[store.path] = _Run(
            partial(dataset.train_estimator, criteria, context.where, systems, **settings)
        )
        st.rerun()


def _progress(run: _Run) -> None:
    if run.outcome.done():
        st.rerun()
    step, done, total = run.step
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(done / total, f"{step}: {done:,} of {total:,}" if done else step)
        st.button("Cancel", key="cancel-training", on_click=run.stopping.set, disabled=run.stopping.is_set())


def _open(estimator: Estimator) -> None:
    state.put("estimator", estimator.name)
    state.put("estimating", None)
