"""The Data page's forms for new files: drop, preview, import."""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from workbench import fetch
from workbench.api.dataset import Dataset
from workbench.api.workbench import Workbench
from workbench.dashboard import display, state, uploads
from workbench.dashboard.data_managing import offer_repair
from workbench.dashboard.display import literal, notice
from workbench.dashboard.uploads import act, form_key
from workbench.errors import WorkbenchError
from workbench.intake import RDF_TO_TEXT, TASKS
from workbench.quickstart import load_demo
from workbench.readers import Columns, CountError, system_names

_PREVIEWED_INPUTS = 100


def add_dataset(store: Workbench) -> None:
    st.caption(
        "Drop WebNLG XML, E2E, DART, GEM, or a CSV, Excel, Parquet or JSON table, with or without outputs."
    )
    is_folder = st.toggle("Choose a whole folder", key=form_key("dataset-folder"))
    left, right = st.columns(2)
    with left:
        files = uploads.dropped("Test set", "dataset", folder=is_folder)
    with right:
        references = uploads.dropped("Reference files, one text a line (optional)", "references")
    if is_folder:
        files = [file for file in files if file.suffix.lower() == ".xml"] or files
    given = files or references
    if not given:
        _offer_ready_studies(store)
        return
    suggested = Path(Path(uploads.as_dropped(given[0])).parts[0]).stem
    left, middle, right = st.columns([2, 1, 1])
    name = left.text_input("Name", suggested, key=form_key(f"dataset-name-{suggested}")).strip()
    lang = middle.text_input("Language code", "en", key=form_key("lang"))
    task = right.selectbox("Task", TASKS, key=form_key("task"))
    without = not references and st.checkbox(
        "Leave out its references, as for outputs in another language", key=form_key("no-references")
    )
    columns = uploads.named_columns("dataset", ["id", "triples", "references", "system", "output"])
    taken = name in store
    read: dict[str, Any] = {
        "source": files or None,
        "references": references if references or without else None,
        "lang": lang,
        "columns": columns,
        "task": task,
    }
    replacing = name if taken else None
    found = uploads.previewed(
        "dataset", repr((read, replacing)), partial(store.preview_dataset, **read, replacing=replacing)
    )
    if isinstance(found, WorkbenchError):
        uploads.show_error(found)
        return
    _show_inputs(found[0])
    _show_systems(found[1])
    agreed = not taken or st.checkbox(literal(f"Replace the dataset {name}. Its tags and ratings are kept."))

    def add() -> None:
        _open(store.add_dataset(name, **read, replace=taken))

    if st.button("Import the dataset", type="primary", disabled=not agreed):
        act(add, f"Imported {name}: {len(found[0]):,} inputs.")


def _open(dataset: Dataset) -> Dataset:
    state.put("dataset", dataset.name)
    state.put("data", None)
    return dataset


def _offer_ready_studies(store: Workbench) -> None:
    tasks = {task.title: task for languages in fetch.TASKS.values() for task in languages.values()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        task = tasks[st.selectbox("Or a shared task, with all its systems", tasks, width=320)]
        downloading, exploring = st.button("Download and import"), st.button("Load the small demo")
    st.caption(task.licence)
    if downloading:
        act(lambda: _open(fetch.load(store, task, fetch.download(task))), f"Imported {task.title}.")
    if exploring:
        act(lambda: _open(load_demo(store)), "Loaded the demo.")


def _show_inputs(inputs: pd.DataFrame) -> None:
    facts, references = (int(inputs[column].map(len).sum()) for column in ("triples", "references"))
    st.markdown(f"**{len(inputs):,} inputs**, with {facts:,} facts and {references:,} references")
    if not facts:
        notice("With no facts, outputs cannot be flagged. Metrics and tags work.", "info")
    if not references:
        notice("With no references, BLEU and the like do not apply. Flags and tags work.", "info")
    first = inputs.head(_PREVIEWED_INPUTS)
    facts_column = first["triples"].map(lambda triples: "; ".join(map(" | ".join, triples)))
    first = first.assign(triples=facts_column, references=first["references"].map(" / ".join))
    wide = st.column_config.TextColumn(width=420)
    st.dataframe(
        first.astype("str"),
        hide_index=True,
        height=min(248, 38 + 35 * len(first)),
        column_config={"triples": wide, "references": wide},
    )


def _show_systems(systems: pd.DataFrame) -> None:
    display.notes(systems)
    if len(systems):
        st.dataframe(systems.drop(columns="problem"), hide_index=True)
    _show_problems(systems)


def _show_problems(systems: pd.DataFrame) -> None:
    for problem, name in zip(systems["problem"], systems["system"], strict=True):
        if problem:
            whose = f"{name} seems" if len(systems) > 1 else "This seems"
            notice(f"{whose} misaligned: {problem}. It can be imported with a mark, and then repaired.")


def add_systems(dataset: Dataset) -> None:
    st.caption(
        "Drop files with one output a line in the inputs' order, or tables keyed by id, which may hold several systems."
    )
    is_folder = st.toggle("Choose a whole folder", key=form_key("systems-folder"))
    files = uploads.dropped("Output files", "systems", folder=is_folder)
    if not files:
        return
    columns = uploads.named_columns("systems", ["id", "triples", "system", "output", "task"])
    ready: list[tuple[str, Path]] = []
    for file, suggested in zip(files, system_names(files), strict=True):
        with st.container(border=True):
            ready += [(name, file) for name in _review_file(dataset, file, suggested, columns)]
    if not ready:
        return
    if len(dict(ready)) < len(ready):
        notice("Two of these systems have the same name.", "error")
        return
    taken = [name for name, _ in ready if name in dataset.systems]
    agreed = not taken or st.checkbox(literal(f"Replace {', '.join(taken)}. Tags and ratings are kept."))

    def add() -> list[str]:
        names = dataset.add_systems(dict(ready), columns=columns, replace=bool(taken))
        state.put("data", None)
        state.put("managed", None)
        return names

    if st.button(f"Import {len(ready)} system{'s' * (len(ready) > 1)}", type="primary", disabled=not agreed):
        act(add, lambda names: f"Imported {', '.join(names)}.")


def _review_file(dataset: Dataset, file: Path, suggested: str, columns: Columns) -> list[str]:
    """Shows what the file holds, and returns the names of the systems that can be imported from it."""
    found = uploads.previewed(
        str(file), repr((dataset.name, columns)), partial(dataset.preview_systems, [file], columns=columns)
    )
    label = literal(uploads.as_dropped(file))
    if isinstance(found, pd.DataFrame) and len(found) > 1:
        st.markdown(label)
        _show_systems(found)
        return found["system"].tolist()
    left, right = st.columns([1, 3], vertical_alignment="center")
    name = left.text_input(f"Name for {label}", suggested, key=form_key(f"name-{file}")).strip()
    with right:
        if isinstance(found, WorkbenchError):
            uploads.show_error(found)
        else:
            (row,) = found.itertuples()
            empty = f", {row.empty:,} of them empty" if row.empty else ""
            st.markdown(f"**{row.outputs:,} outputs** for {len(dataset):,} inputs{empty}")
            st.caption(literal(f"The first: {row.first_output[:200]}"))
            _show_problems(found)
    can_repair = isinstance(found, CountError) and dataset.task == RDF_TO_TEXT
    if can_repair and st.toggle("Find each line's input", key=form_key(f"match-{file}")):
        offer_repair(dataset, name, file, columns)
    return [] if isinstance(found, WorkbenchError) else [name]


def add_fields(dataset: Dataset) -> None:
    st.caption("A table or a JSON object by input id, such as instance-types.json, or one value a line.")
    files = uploads.dropped("Fields to slice by", "fields", several=False)
    if files:
        name = st.text_input("Field name", placeholder="As in the file", key=form_key("field")).strip()
        replace = st.checkbox("Replace a field of that name", key=form_key("replace-field"))
        if st.button("Import the fields", type="primary"):
            act(
                partial(dataset.add_fields, files[0], name or None, replace=replace),
                lambda names: f"You can now slice by {', '.join(names)}.",
            )


def add_scores(dataset: Dataset) -> None:
    st.caption("A table of ids, systems and scores, or one system's scores, one a line. They act as metrics.")
    files = uploads.dropped("Scores computed elsewhere", "scores", several=False)
    if files:
        name = st.text_input("Metric name", placeholder="As in the file", key=form_key("metric")).strip()
        system = st.selectbox(
            "System", dataset.systems, None, placeholder="As in the file", key=form_key("of")
        )
        lower = st.checkbox("Lower is better", key=form_key("lower"))
        replace = st.checkbox("Replace scores of that name", key=form_key("replace-scores"))
        if st.button("Import the scores", type="primary"):
            settings: dict[str, Any] = {"higher_is_better": False if lower else None, "replace": replace}
            act(
                partial(dataset.add_scores, files[0], name or None, system, **settings),
                lambda names: f"Added to the metrics: {', '.join(names)}.",
            )
