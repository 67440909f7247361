"""What the store holds."""

import streamlit as st

from workbench.dashboard.context import open_store

store = open_store()
st.title("Data", anchor=False)
st.dataframe(store.sql("SELECT * FROM datasets LEFT JOIN systems USING (dataset)"), hide_index=True)
st.caption("Add files with `workbench add-dataset` and `workbench add-system`.")
