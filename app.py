"""The dashboard's navigation. Run it with `workbench serve`, or `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from workbench.dashboard.guard import LocalOnly
from workbench.dashboard.navigation import PAGES, explain_error, page


def main() -> None:
    st.set_page_config(layout="wide", initial_sidebar_state=260)
    st.navigation([page(name) for name in PAGES], position="top").run()


app = st.App(main, middleware=[Middleware(LocalOnly)], on_script_error=explain_error)
