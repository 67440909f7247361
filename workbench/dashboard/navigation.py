"""The pages, and moving between them."""

import html

import streamlit as st

from workbench import bundled
from workbench.errors import WorkbenchError

# Each is a file in pages/, and an address.
PAGES = {
    "overview": "Overview",
    "compare": "Compare",
    "head_to_head": "Head to head",
    "slices": "Slices",
    "flags": "Flags",
    "tag": "Tag",
    "data": "Data",
    "campaigns": "Campaigns",
    "judgements": "Human results",
    "estimator": "Estimator",
    "snapshots": "Snapshots",
}
# The top bar has room for the others at 1280 px.
_RARER = ("campaigns", "judgements", "estimator", "snapshots")


def page(name: str) -> st.Page:
    return st.Page(
        bundled.ROOT / "pages" / f"{name}.py", title=PAGES[name], url_path=name, default=name == "overview"
    )


def menu() -> dict[str, list[st.Page]]:
    return {"": [page(name) for name in PAGES if name not in _RARER], "More": [page(name) for name in _RARER]}


def explain_error(error: Exception) -> bool:
    """Shows a message in place of a traceback, which Streamlit still logs to the terminal."""
    message = str(error)
    if not isinstance(error, WorkbenchError):
        message = (
            f"This is a fault of the workbench; the terminal has the details. {type(error).__name__}: {error}"
        )
    st.html(f'<p class="wb-notice wb-error" role="alert">{html.escape(message)}</p>')
    return True
