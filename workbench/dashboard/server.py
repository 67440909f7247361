"""Starting the dashboard's server."""

import os
import runpy
import secrets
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
from workbench.dashboard.guard import TOKEN_VARIABLE
from workbench.errors import WorkbenchError

DATASET_VARIABLE = "WORKBENCH_DATASET"
ADDRESS_VARIABLE = "_WORKBENCH_ADDRESS"
LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"
_ALL_ADDRESSES = (EVERYWHERE, "::")


def launch(
    store: Path,
    dataset: str | None,
    *,
    port: int | None,
    browser: bool,
    share: bool = False,
    host: str | None = None,
) -> None:
    """Serves until interrupted. To `share` is to listen on `host`, and to ask everyone for a token."""
    if host and not share:
        raise WorkbenchError("Listening on another address is sharing, which needs tokens. Add --share.")
    host = host or (EVERYWHERE if share else LOOPBACK)
    os.environ[STORE_VARIABLE] = str(store)
    os.environ[DATASET_VARIABLE] = dataset or ""
    port = _free_port(host, port)
    os.environ[TOKEN_VARIABLE] = secrets.token_urlsafe(24) if share else ""
    os.environ[ADDRESS_VARIABLE] = _address(socket.gethostname() if host in _ALL_ADDRESSES else host, port)
    settings = dict(_flattened(tomllib.loads((bundled.ROOT / ".streamlit" / "config.toml").read_text())))
    settings |= {"server.port": port, "logger.hideWelcomeMessage": True, "logger.level": "warning"}
    settings |= {"server.address": host, **({"server.allowedHosts": []} if share else {})}
    app = runpy.run_path(str(bundled.ROOT / "app.py"))["app"]
    threading.Thread(target=_announce, args=(host, port, browser), daemon=True).start()
    with suppress(KeyboardInterrupt):
        app.run(config=settings)


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _free_port(host: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, 0), family=family).close()
    except OSError:
        raise WorkbenchError(f"{host} is not an address of this machine.") from None
    for port in [wanted] if wanted else range(8501, 8601):
        with suppress(OSError), socket.create_server((host, port), family=family):
            return port
    raise WorkbenchError(f"Port {wanted or '8501-8600'} is in use. Choose another with --port.")


def _announce(host: str, port: int, browser: bool) -> None:
    host = {EVERYWHERE: LOOPBACK, "::": "::1"}.get(host, host)
    while True:
        with suppress(OSError), socket.create_connection((host, port)):
            break
        time.sleep(0.05)
    token = os.environ[TOKEN_VARIABLE]
    address = _address(host, port) + (f"/?token={token}" if token else "")
    print(f"The dashboard is at {address} (Ctrl-C stops it).", file=sys.stderr, flush=True)
    if token:
        print(
            f"Keep that link to yourself: it opens everything. Annotators' links, on the Campaigns page, start with "
            f"{os.environ[ADDRESS_VARIABLE]}. The connection is not encrypted.",
            file=sys.stderr,
            flush=True,
        )
    # Without a display, `webbrowser` would take over the terminal with a text browser.
    if browser and (sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}):
        webbrowser.open(address)
