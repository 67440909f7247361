"""Starting the dashboard's server."""

import os
import runpy
import socket
import sys
import threading
import time
import tomllib
import webbrowser
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from workbench import bundled
from workbench.api.workbench import STORE_VARIABLE
from workbench.errors import WorkbenchError

DATASET_VARIABLE = "WORKBENCH_DATASET"
LOOPBACK = "127.0.0.1"


def launch(store: Path, dataset: str | None, *, port: int | None, browser: bool) -> None:
    """Serves until interrupted."""
    os.environ[STORE_VARIABLE] = str(store)
    os.environ[DATASET_VARIABLE] = dataset or ""
    port = _free_port(port)
    settings = dict(_flattened(tomllib.loads((bundled.ROOT / ".streamlit" / "config.toml").read_text())))
    settings |= {"server.port": port, "logger.hideWelcomeMessage": True, "logger.level": "warning"}
    app = runpy.run_path(str(bundled.ROOT / "app.py"))["app"]
    threading.Thread(target=_announce, args=(port, browser), daemon=True).start()
    with suppress(KeyboardInterrupt):
        app.run(config=settings)


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _free_port(wanted: int | None) -> int:
    for port in [wanted] if wanted else range(8501, 8601):
        with suppress(OSError), socket.create_server((LOOPBACK, port)):
            return port
    raise WorkbenchError(f"Port {wanted or '8501-8600'} is in use. Choose another with --port.")


def _announce(port: int, browser: bool) -> None:
    while True:
        with suppress(OSError), socket.create_connection((LOOPBACK, port)):
            break
        time.sleep(0.05)
    address = f"http://{LOOPBACK}:{port}"
    print(f"The dashboard is at {address} (Ctrl-C stops it).", file=sys.stderr, flush=True)
    # Without a display, `webbrowser` would take over the terminal with a text browser.
    if browser and (sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}):
        webbrowser.open(address)
