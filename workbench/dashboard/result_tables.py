"""Tables and charts of people's judgements."""

from typing import Any

import pandas as pd
import streamlit as st

from workbench.dashboard import display
from workbench.export.paper import p_value

_ROWS_SHOWN = 20
_ROW_HEIGHT = 30


def show_table(name: str, table: pd.DataFrame, caption: str, figure: Any = None) -> None:
    """With what it means, what a reader must know, and an Export menu."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.caption(display.literal(" ".join([caption, *table.attrs.get("notes", [])])), width="stretch")
        display.downloads(name, table, figure)
    shown = table.assign(**{p: table[p].map(p_value) for p in ("p", "p_adjusted") if p in table})
    st.dataframe(
        shown,
        hide_index=True,
        placeholder="–",
        row_height=_ROW_HEIGHT,
        height=min(len(table), _ROWS_SHOWN) * _ROW_HEIGHT + 38,
        column_config={
            str(column): st.column_config.NumberColumn(format="%.3f")
            for column in shown.select_dtypes("float")
        },
    )


def as_scores(table: pd.DataFrame, value: str, by: list[str], label: str, **style: Any) -> pd.DataFrame:
    """The shape that the charts of scores take."""
    scores = table[["system", *by]].assign(metric=label, n=table["n"], score=table[value])
    scores = scores.assign(low=table["low"], high=table["high"]).reset_index(drop=True)
    scores.attrs = {"metrics": {label: {"label": label, "higher_is_better": True, "decimals": 3, **style}}}
    return scores
