"""The view: every choice that the address holds and that carries between pages."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn, TypeVar

import streamlit as st

from workbench.analysis.fields import spelling
from workbench.dashboard.navigation import page

Option = TypeVar("Option")
View = dict[str, list[str]]


def view() -> View:
    return st.session_state.setdefault("view", {})


def _address() -> View:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def read_address() -> None:
    """Takes the view from a link or the back button. Switching pages empties the address but keeps the view."""
    address = _address()
    if address and address != st.session_state.get("written_address"):
        _arrive(address)
        st.session_state["written_address"] = dict(address)


def _arrive(new_view: View) -> None:
    st.session_state["view"] = new_view
    # A link says which dataset and input it means, so nothing of the last view may reset them.
    for key in ("order", "last_dataset"):
        st.session_state.pop(key, None)


def write_address() -> None:
    if _address() != view():
        st.query_params.from_dict(view())
    st.session_state["written_address"] = dict(view())


def get(name: str, default: str = "") -> str:
    return (view().get(name) or [default])[0]


def put(name: str, value: object) -> None:
    values = value if isinstance(value, list) else [] if value in (None, "") else [value]
    if values:
        view()[name] = [spelling(each) for each in values]
    else:
        view().pop(name, None)


def go(page_name: str, new_view: Mapping[str, Sequence[str]]) -> NoReturn:
    _arrive({name: list(values) for name, values in new_view.items()})
    st.switch_page(page(page_name))


def _bound(widget: Callable[..., Any], name: str, value: Any, *arguments: Any, **settings: Any) -> Any:
    """Draws a widget that shows `value` and writes its changes to the view."""
    key = f"widget-{name}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    widget(*arguments, key=key, on_change=lambda: put(name, st.session_state[key]), **settings)
    return value


def choice(
    name: str,
    label: str,
    options: Sequence[Option],
    default: Option | None = None,
    widget: Callable[..., Any] = st.selectbox,
    **settings: Any,
) -> Any:
    """One of the options. With a `placeholder`, it may be None."""
    optional = "placeholder" in settings
    fallback = default if default in options or optional or not options else options[0]
    value = next((option for option in options if spelling(option) == get(name)), fallback)
    if optional:
        settings["index"] = None
    return _bound(widget, name, value, label, options, **settings)


def tabs(name: str, label: str, options: Sequence[str]) -> str:
    """Unlike Streamlit's tabs, only the chosen one is computed."""
    return choice(
        name, label, options, widget=st.segmented_control, required=True, label_visibility="collapsed"
    )


def choices(
    name: str,
    label: str,
    options: Sequence[Option],
    default: Sequence[Option] = (),
    widget: Callable[..., Any] = st.multiselect,
    **settings: Any,
) -> list[Option]:
    by_spelling = {spelling(option): option for option in options}
    values = [by_spelling[each] for each in dict.fromkeys(view().get(name, [])) if each in by_spelling]
    return _bound(widget, name, values or list(default), label, options, **settings)


def text(name: str, label: str, default: str = "", **settings: Any) -> str:
    return _bound(st.text_input, name, get(name, default), label, **settings)
