"""The dashboard's navigation. Run it with `workbench serve`, or `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from workbench.dashboard.desk_routes import ROUTES
from workbench.dashboard.guard import Guard
from workbench.dashboard.navigation import explain_error, menu


def main() -> None:
    st.set_page_config(layout="wide", initial_sidebar_state=260)
    st.navigation(menu(), position="top").run()


app = st.App(main, routes=ROUTES, middleware=[Middleware(Guard)], on_script_error=explain_error)
