"""The form that sets up a campaign."""

from typing import Any

import pandas as pd
import streamlit as st

from workbench.annotation.criteria import RANGES
from workbench.annotation.sampling import Sample, describe
from workbench.api.sampling import SAMPLED_FLAGS
from workbench.dashboard import state
from workbench.dashboard.context import Context
from workbench.dashboard.runs import FLAGS
from workbench.dashboard.uploads import act, form_key, show_error
from workbench.errors import WorkbenchError
from workbench.intake import RDF_TO_TEXT


def campaign_form(context: Context) -> None:
    dataset = context.dataset
    with st.container(horizontal=True):
        name = st.text_input("Name", key=form_key("campaign-name"), width=260).strip()
        names = st.text_input(
            "Annotators", placeholder="Names, with commas between", key=form_key("annotators")
        )
    annotators = [each.strip() for each in names.split(",") if each.strip()]
    left, right = st.columns(2, border=True)
    with left:
        sample = _sample(context)
    with right:
        design = _design(context)
    with st.expander("Criteria of your own"):
        design["criteria"] += _own_criteria()
    with st.expander("Screening questions"):
        design["screening"] = _screening()

    def create() -> None:
        assert sample is not None
        dataset.create_campaign(name, sample, annotators, **design)
        state.put("campaigns", "Running")
        state.put("campaign", name)

    if st.button("Create the campaign", type="primary", disabled=sample is None):
        act(create, f"Created {name}. Send each annotator their link.")


def _sample(context: Context) -> Sample | None:
    dataset = context.dataset
    st.subheader("Sample")
    st.caption("Of the systems and inputs chosen in the sidebar.")
    kind = st.segmented_control(
        "Draw",
        ["Inputs", *(["Outputs by flag"] if dataset.applies(FLAGS) else [])],
        default="Inputs",
        required=True,
        label_visibility="collapsed",
    )
    has_references = "reference-1" in dataset.built_in_systems and dataset.task == RDF_TO_TEXT
    with_reference = has_references and st.checkbox("Add the human reference as a system")
    query = {**context.query, "systems": [*context.systems, *(["reference-1"] if with_reference else [])]}
    try:
        most = len(dataset.sample(1, [], **query).frame)
        with st.container(horizontal=True):
            n = st.number_input("How many", 1, value=min(60, most))
            query["seed"] = st.number_input("Seed", 0)
        if kind == "Inputs":
            fields = [name for name in dataset.fields if name != "predicate"]
            by = st.multiselect(
                "Stratified by", fields, [name for name in ("category", "size") if name in fields]
            )
            sample = dataset.sample(n, by, **query)
        else:
            sample = dataset.sample_by_flag(n, st.selectbox("Flag", SAMPLED_FLAGS), **query)
    except WorkbenchError as error:
        show_error(error)
        return None
    st.text(
        " ".join([f"{describe(sample.method)}; {len(sample.systems)} systems.", *sample.table.attrs["notes"]])
    )
    return sample


def _design(context: Context) -> dict[str, Any]:
    types = list(context.dataset.taxonomy)
    st.subheader("Task")
    design: dict[str, Any] = {
        "types": st.multiselect(
            "Error types to tag", types, types, placeholder="None: ratings alone", wrap=True
        )
    }
    is_rated = st.checkbox(
        "Rate WebNLG 2023's criteria",
        help="Fluency before the data is shown; then omissions, additions and repetition.",
    )
    design["criteria"] = ["webnlg2023"] if is_rated else []
    design["blind"] = st.checkbox(
        "Blind", True, help="Annotators see no system's name and nobody else's tags."
    )
    with st.container(horizontal=True):
        design["overlap"] = st.number_input(
            "Overlap", 0, help="How many of the sample everyone judges, for agreement."
        )
        design["training"] = st.number_input(
            "Training", 0, help="How many further outputs everyone judges first."
        )
    return design | {"instructions": st.text_area("Instructions", height=70)}


def _rows(key: str, columns: dict[str, tuple[str, Any]]) -> list[dict[Any, Any]]:
    """An editable table's rows, without their empty cells. `columns` holds each one's type and configuration."""
    empty = pd.DataFrame({name: pd.Series(dtype=kind) for name, (kind, _) in columns.items()})
    config = {name: settings for name, (_, settings) in columns.items()}
    edited = st.data_editor(
        empty, key=form_key(key), num_rows="dynamic", hide_index=True, column_config=config, placeholder=""
    )
    rows = [
        {name: cell for name, cell in row.items() if pd.notna(cell) and cell != ""}
        for row in edited.to_dict("records")
    ]
    # A row that was added and left alone holds only defaults.
    return [row for row in rows if row.keys() - {"kind", "before_data"}]


def _own_criteria() -> list[dict[Any, Any]]:
    config = st.column_config
    columns = {
        "name": ("str", config.TextColumn("Name")),
        "question": ("str", config.TextColumn("Question", width="large")),
        "kind": ("str", config.SelectboxColumn("Kind", options=list(RANGES), default="scale")),
        "low": ("float", config.NumberColumn("From", step=1)),
        "high": ("float", config.NumberColumn("To", step=1)),
        "before_data": ("bool", config.CheckboxColumn("Before the data", default=False)),
    }
    st.caption("A scale runs from 1 to 5 and a slider from 0 to 100, unless you say otherwise.")
    return _rows("criteria", columns)


def _screening() -> list[dict[Any, Any]]:
    config = st.column_config
    columns = {
        "question": ("str", config.TextColumn("Question", width="large")),
        "options": ("str", config.TextColumn("Options, with ; between")),
        "answer": ("str", config.TextColumn("Answer needed to take part")),
    }
    return [
        row | {"options": [option.strip() for option in row.get("options", "").split(";") if option.strip()]}
        for row in _rows("screening", columns)
    ]
