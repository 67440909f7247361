import os
from pathlib import Path

import pytest

from workbench.errors import WorkbenchError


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
