import os
import shutil
from pathlib import Path

import pytest
from browsing import Server, is_loopback, launch_browser
from click.testing import CliRunner

from workbench import Workbench, WorkbenchError
from workbench.cli import main
from workbench.quickstart import load_demo, load_files


def unavailable(reason):
    """Skip for want of a browser, a model or data; in CI that is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def public_data():
    folder = Path(os.environ.get("WORKBENCH_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not (folder / "webnlg2020").is_dir():
        unavailable("the public data is absent; set WORKBENCH_TEST_DATA to its folder")
    return folder


@pytest.fixture(scope="session")
def require_models():
    """Call it with `workbench.models.Model`s to download them, or skip."""

    def require(*models):
        for model in models:
            try:
                model.folder()
            except WorkbenchError as error:
                unavailable(str(error))

    return require


@pytest.fixture
def wb(tmp_path):
    return Workbench(tmp_path / "study.duckdb")


@pytest.fixture
def demo(wb):
    """The demo study, in a store of its own."""
    return load_demo(wb)


@pytest.fixture(scope="session")
def webnlg(public_data, tmp_path_factory):
    """WebNLG 2020 English with its 16 systems. Shared between tests: do not change it."""
    folder = public_data / "webnlg2020" / "en"
    store = Workbench(tmp_path_factory.mktemp("webnlg") / "webnlg.duckdb")
    return load_files(store, folder / "test.xml", sorted((folder / "outputs").glob("*.txt")), name="webnlg")


@pytest.fixture
def cli(wb):
    """Runs a command on `wb`'s store and returns click's result."""

    def run(*arguments, succeeds=True):
        result = CliRunner().invoke(
            main, ["--store", str(wb.path), *map(str, arguments)], catch_exceptions=False
        )
        assert (result.exit_code == 0) == succeeds, result.output
        return result

    return run


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        unavailable("Chromium is not installed")
    with launch_browser(program) as launched:
        yield launched


@pytest.fixture
def new_page(browser):
    """Makes pages, each in a browser context of its own. Reaching beyond loopback fails the test."""
    contexts, foreign = [], []

    def make(**settings):
        contexts.append(browser.new_context(**{"viewport": {"width": 1280, "height": 900}, **settings}))
        contexts[-1].route(
            lambda url: not is_loopback(url), lambda route: (foreign.append(route.request.url), route.abort())
        )
        contexts[-1].set_default_timeout(60_000)
        return contexts[-1].new_page()

    yield make
    for context in contexts:
        context.close()
    assert not foreign


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def serve(wb):
    """Starts `workbench serve`, or another command, on `wb`'s store. A logged traceback fails the test."""
    servers = []

    def start(*arguments):
        servers.append(Server(wb.path, *(arguments or ["serve"])))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
    for server in servers:
        assert "Traceback" not in server.log, server.log
