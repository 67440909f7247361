"""Files dropped on a page, and the messages about them."""

import re
import warnings
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import streamlit as st

from workbench.dashboard.display import notice
from workbench.errors import AlignmentWarning, WorkbenchError, WorkbenchWarning

_PREFIX = "workbench-upload-"
_FOLDER = re.compile(rf"(?<!\S)(?:[A-Z]:)?[/\\](?:(?! [/\\]).)*?{_PREFIX}\w+[/\\]?")


@dataclass(frozen=True)
class Upload:
    """Deleted from the disk once the session no longer holds it."""

    ids: tuple[str, ...]
    folder: TemporaryDirectory[str]
    files: list[Path]


def form_key(name: str) -> str:
    """A widget's key that changes after each finished action, which empties the form."""
    return f"{name}-{st.session_state.get('finished_actions', 0)}"


def dropped(
    label: str, key: str, *, several: bool = True, folder: bool = False, **settings: Any
) -> list[Path]:
    """A drop zone. The files are saved under their own names, since readers go by those."""
    accept: Any = "directory" if folder else several
    given = st.file_uploader(label, accept_multiple_files=accept, key=form_key(f"{key}-{accept}"), **settings)
    files = given if isinstance(given, list) else [given] if given else []
    upload = st.session_state.get(f"upload-{key}")
    if upload is None or upload.ids != tuple(file.file_id for file in files):
        upload = st.session_state[f"upload-{key}"] = _saved(files)
    return upload.files


def _saved(files: Sequence[Any]) -> Upload:
    folder = TemporaryDirectory(prefix=_PREFIX)
    paths = []
    for number, file in enumerate(files, 1):
        # The name comes from the browser, and must not lead out of the folder.
        parts = [part for part in re.split(r"[/\\:\0]", file.name) if part not in ("", ".", "..")] or ["file"]
        if any(part.startswith(".") for part in parts) and len(parts) > 1:
            continue
        path = Path(folder.name, *parts)
        path = Path(folder.name, f"file {number}", *parts) if path.exists() else path
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(file.getvalue())
        except OSError as error:
            raise WorkbenchError(f"Cannot take in {file.name}: {error.strerror}.") from None
        paths.append(path)
    return Upload(tuple(file.file_id for file in files), folder, sorted(paths, key=Path.as_posix))


def as_dropped(text: object) -> str:
    """A path or a message without the temporary folder."""
    return _FOLDER.sub("", str(text))


def show_error(error: WorkbenchError) -> None:
    notice(as_dropped(error), "error")


def previewed(slot: str, given: Hashable, compute: Callable[[], Any]) -> Any:
    """The result or the `WorkbenchError`, worked out again only when what is given changes."""
    previews = st.session_state.setdefault("previews", {})
    if previews.get(slot, (None,))[0] != given:
        try:
            with st.spinner("Reading and checking…"):
                previews[slot] = given, compute()
        except WorkbenchError as error:
            previews[slot] = given, error
    return previews[slot][1]


def act(action: Callable[[], Any], done: str | Callable[[Any], str]) -> None:
    """Changes the store and starts the page afresh, with any warnings or, on a refusal, keeps the form."""
    try:
        recording = warnings.catch_warnings(record=True, action="always", category=WorkbenchWarning)
        with st.spinner("Saving…"), recording as caught:
            result = action()
    except WorkbenchError as error:
        show_error(error)
        return
    st.session_state["finished_actions"] = st.session_state.get("finished_actions", 0) + 1
    st.session_state["outcome"] = done if isinstance(done, str) else done(result)
    # Pages show misalignment beside the system itself.
    doubts = (each.message for each in caught or () if not isinstance(each.message, AlignmentWarning))
    st.session_state["doubts"] = [
        as_dropped(doubt) for doubt in doubts if isinstance(doubt, WorkbenchWarning)
    ]
    st.session_state.pop("previews", None)
    st.rerun()


def show_outcome() -> None:
    # Always one element, so that the widgets below keep their places.
    with st.container():
        if outcome := st.session_state.pop("outcome", None):
            notice(outcome, "info")
        if doubts := st.session_state.pop("doubts", None):
            notice("\n".join(dict.fromkeys(doubts)))


def named_columns(key: str, roles: Sequence[str]) -> dict[str, list[str]]:
    with st.expander("Name columns by hand"):
        st.caption(
            "For tables whose columns have unusual names. Put commas between several columns of references or "
            "outputs. A hyphen says that there is no such column."
        )
        names = {
            role: place.text_input(
                role, placeholder="By its usual name", key=form_key(f"{key}-{role}")
            ).strip()
            for role, place in zip(roles, st.columns(len(roles)), strict=True)
        }
    return {role: [] if name == "-" else re.split(r"\s*,\s*", name) for role, name in names.items() if name}
