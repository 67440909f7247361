"""Stepping through a list of inputs with buttons and the arrow keys."""

import pandas as pd
import streamlit as st

from workbench.dashboard import state


def stepper(input_ids: pd.Series, order: object) -> str:
    """The current input, which the address holds. A change of `order` starts again from the top."""
    identifiers = pd.Index(input_ids)
    if st.session_state.get("order", order) != order:
        state.put("input", None)
    st.session_state["order"] = order
    place = max(0, int(identifiers.get_indexer(pd.Index([state.get("input")]))[0]))
    last = len(identifiers) - 1

    def move(to: int) -> None:
        state.put("input", identifiers[min(max(to, 0), last)])

    st.button("Previous", shortcut="Left", on_click=move, args=(place - 1,), disabled=place == 0)
    st.button("Next", shortcut="Right", on_click=move, args=(place + 1,), disabled=place == last)
    st.html(f'<span class="wb-muted" id="wb-place">{place + 1:,} of {last + 1:,}</span>', width="content")
    state.put("input", identifiers[place])
    state.write_address()
    return identifiers[place]
