"""Putting text, HTML views, charts and downloads on a page. Users' text never goes through Markdown unescaped."""

import html
import re
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import streamlit as st

from workbench.dashboard import state
from workbench.export import tables

_DOWNLOADS = {"CSV": ".csv", "Excel": ".xlsx", "Markdown": ".md", "LaTeX": ".tex"}


def literal(text: object) -> str:
    """For Streamlit's labels and captions, which are Markdown with emoji codes, icons and arrows."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
    # Codes are replaced after the backslashes are gone, so they are broken with a word joiner.
    return re.sub(r"(\\[:<>-])(?=\S)", "\\1\u2060", escaped)


def notice(message: str, kind: str = "doubt") -> None:
    """`kind` is info, doubt or error."""
    st.html(f'<p class="wb-notice wb-{kind}" role="status">{html.escape(message)}</p>')


def notes(*results: pd.DataFrame) -> None:
    """What a reader of these tables must know."""
    if messages := dict.fromkeys(note for table in results for note in table.attrs.get("notes", [])):
        notice("\n".join(messages))


@cache
def _html_component() -> Any:
    script = Path(__file__).with_name("html_view.js").read_text(encoding="utf-8")
    return st.components.v2.component("html_view", js=script, isolate_styles=False)


def html_view(markup: str, key: str) -> tuple[str, str] | None:
    """Shows a view, follows its links, and returns the action and value of a pressed button."""
    result = _html_component()(
        key=key, data={"html": markup}, on_link_change=lambda: None, on_action_change=lambda: None
    )
    if result.link:
        follow(result.link)
    return tuple(result.action) if result.action else None


def follow(address: str) -> None:
    parts = urlsplit(address)
    state.go(parts.path, parse_qs(parts.query))


def altair_chart(chart: Any, key: str) -> int | None:
    """Returns the clicked row of the chart's table."""
    from workbench.views.charts import PICK

    picked = st.altair_chart(chart, key=key, on_select="rerun", width="stretch").selection.get(PICK)
    return int(picked[0]["row"]) if picked else None


def plotly_chart(figure: Any, key: str) -> int | None:
    """Returns the clicked row of the figure's table."""
    config = {"displayModeBar": False}
    event = st.plotly_chart(figure, key=key, on_select="rerun", selection_mode="points", config=config)
    return next(
        (int(point["customdata"][0]) for point in event.selection.points if point.get("customdata")), None
    )


def downloads(
    name: str,
    table: pd.DataFrame | Callable[[], pd.DataFrame] | None = None,
    figure: Any = None,
    files: Iterable[tuple[str, str, Callable[[], str | bytes]]] = (),
) -> None:
    """An Export menu. `files` are further labels, endings and contents. Nothing is made until it is asked for."""
    from workbench.export import figures

    def table_as(suffix: str) -> str | bytes:
        assert table is not None
        return tables.render(table if isinstance(table, pd.DataFrame) else table(), tables.SUFFIXES[suffix])

    offers = list(files)
    if table is not None:
        offers += [
            (f"Table as {label}", suffix, partial(table_as, suffix)) for label, suffix in _DOWNLOADS.items()
        ]
    if figure is not None:
        offers += [
            (f"Figure as {kind.upper()}", f".{kind}", partial(figures.render, figure, kind))
            for kind in ("svg", "pdf")
        ]
    with st.popover("Export", key=f"export-{name}"):
        for label, suffix, content in offers:
            st.download_button(
                label, content, name + suffix, key=f"{name}-{label}", on_click="ignore", type="tertiary"
            )
