"""The Data page's controls for what is stored: repair, rename, remove."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import streamlit as st

from workbench.api.dataset import Dataset
from workbench.api.workbench import Workbench
from workbench.dashboard import state, uploads
from workbench.dashboard.display import literal, notice
from workbench.dashboard.uploads import act, form_key
from workbench.errors import WorkbenchError
from workbench.intake import MATCHED, RDF_TO_TEXT
from workbench.readers import Columns

_KEPT = "Its tags and ratings stay in the store."
_PREVIEWED_CHANGES = 500


def manage_dataset(store: Workbench, dataset: Dataset) -> None:
    def rename(new: str) -> None:
        store.rename_dataset(dataset.name, new)
        state.put("dataset", new)

    with st.container(horizontal=True, vertical_alignment="center"):
        about = f"{len(dataset):,} inputs · {len(dataset.systems)} systems · {dataset.task} · {dataset.lang}"
        st.markdown(f"**{literal(dataset.name)}** · {literal(about)}", width="stretch")
        _rename_and_remove("dataset", dataset.name, rename, partial(store.remove_dataset, dataset.name))


def manage_systems(dataset: Dataset) -> None:
    systems = dataset.list_systems()
    if systems.empty:
        notice("This dataset has no systems yet. Drop their output files under Add systems.", "info")
        return
    misaligned = systems["system"][~systems["note"].isin(["", MATCHED])].tolist()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = state.choice("managed", "System", dataset.systems, next(iter(misaligned), None), width=320)
        rename, remove = partial(dataset.rename_system, name), partial(dataset.remove_system, name)
        _rename_and_remove("system", name, rename, remove)
        key = form_key(f"repair-{name}")
        repairing = dataset.task == RDF_TO_TEXT and st.toggle("Repair its order", name in misaligned, key=key)
    if name in misaligned:
        doubt = uploads.previewed("doubt", (dataset.name, name), partial(dataset.check_alignment, name))
        notice(f"{name} seems misaligned, which would make its scores wrong: {doubt}.")
        if st.button("Its order is right: remove the mark"):
            act(partial(dataset.confirm_order, name), f"{name} is no longer marked.")
    if repairing:
        with st.container(border=True):
            offer_repair(dataset, name)
    st.dataframe(systems, hide_index=True, height="content")


def offer_repair(
    dataset: Dataset, system: str, file: Path | None = None, columns: Columns | None = None
) -> None:
    slot = f"repair-{file or system}"
    ids = uploads.dropped(
        "The id of each line's input (without it, texts are matched to facts)", slot, several=False
    )
    proposal = uploads.previewed(
        slot,
        repr((dataset.name, system, ids, columns)),
        partial(dataset.repair, system, file, ids=next(iter(ids), None), columns=columns),
    )
    if isinstance(proposal, WorkbenchError):
        uploads.show_error(proposal)
        return
    notice(proposal.summary, "info")
    if len(changes := proposal.preview.head(_PREVIEWED_CHANGES)):
        text = st.column_config.TextColumn(width=280)
        st.dataframe(
            changes,
            hide_index=True,
            height=224,
            row_height=62,
            column_order=["input_id", "facts", "before", "after"],
            column_config=dict.fromkeys(["facts", "before", "after"], text),
        )
    if st.button("Accept this order", type="primary", key=f"accept-{slot}"):
        act(proposal.accept, f"Stored {system} in the new order.")


def list_extras(kind: str, names: Sequence[str], remove: Callable[[str], None]) -> None:
    for name in names:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(literal(name), width="stretch")
            _remove(kind, name, partial(remove, name), "It can be imported again.")


def _rename_and_remove(
    kind: str, name: str, rename: Callable[[str], None], remove: Callable[[], None]
) -> None:
    key = form_key(f"rename-{kind}-{name}")
    with st.popover(f"Rename {kind}", key=key), st.form(f"{key}-form", border=False):
        new = st.text_input(f"New {kind} name", name).strip()
        if st.form_submit_button("Save the name", type="primary"):
            act(partial(rename, new), f"Renamed {name} to {new}.")
    _remove(kind, name, remove, _KEPT)


def _remove(kind: str, name: str, remove: Callable[[], None], consequence: str) -> None:
    key = form_key(f"remove-{kind}-{name}")
    with st.popover(f"Remove {kind}", key=key):
        st.caption(consequence)
        if st.button(literal(f"Yes, remove {name}"), type="primary", key=f"{key}-button"):
            act(remove, f"Removed {name}. {consequence}")
