"""Who can reach the server, and that it reaches nobody. Every server here listens on loopback."""

import http.client
import os
import re
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from annotating import at_output, small_dataset
from browsing import Server, free_port, visit

from workbench.dashboard.navigation import PAGES

ROOT = Path(__file__).parents[2]
FOREIGN = "elsewhere.invalid"
SOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}
STREAM = "/_stcore/stream"
# Runs a module, and stops and reports any use of an address beyond loopback.
WATCHED = """
import runpy, sys

def watch(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto", "socket.bind") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", "::1", "localhost"):
        print("OUTSIDE", event, host, file=sys.stderr, flush=True)
        raise OSError("beyond loopback")

sys.addaudithook(watch)
runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
"""


def status(port, path="/", method="GET", body=None, **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request(method, path, body, headers)
        return connection.getresponse().status


def listening(process):
    return {
        each.laddr.ip for each in psutil.Process(process.pid).net_connections() if each.status == "LISTEN"
    }


def check_local_only(process, port):
    assert listening(process) == {"127.0.0.1"}
    assert [status(port, Host=f"{host}:{port}") for host in ("localhost", "127.0.0.1")] == [200, 200]
    assert status(port, STREAM, **SOCKET) == 101
    for header in ({"Host": FOREIGN}, {"Host": f"localhost.{FOREIGN}"}, {"Origin": f"http://{FOREIGN}"}):
        assert {status(port, path, **header) for path in ("/", "/tag", "/_stcore/health", "/annotate/x")} == {
            403
        }
        assert status(port, STREAM, **SOCKET, **header) == 403


def test_serve_is_local_and_no_page_contacts_anything(wb, demo, page):
    server = Server(wb.path, "serve", program=(sys.executable, "-c", WATCHED, "workbench"))
    try:
        check_local_only(server.process, server.port)
        for name in PAGES:
            visit(page, server.url("" if name == "overview" else name))
    finally:
        server.stop()
    assert "OUTSIDE" not in server.log and "Traceback" not in server.log, server.log


def test_streamlit_run_is_as_safe(wb, page, tmp_path):
    small_dataset(wb)
    port, log = free_port(), tmp_path / "log"
    command = [sys.executable, "-c", WATCHED, "streamlit", "run", ROOT / "app.py", "--server.port", str(port)]
    environment = {**os.environ, "WORKBENCH_STORE": str(wb.path), "PYTHONUNBUFFERED": "1"}
    with (
        log.open("w") as file,
        subprocess.Popen(command, cwd=ROOT, env=environment, stdout=file, stderr=file) as process,
    ):
        try:
            while process.poll() is None and not listening(process):
                time.sleep(0.1)
            check_local_only(process, port)
            page.goto(f"http://127.0.0.1:{port}/tag")
            at_output(page, 0)
        finally:
            process.kill()
    assert not re.search("OUTSIDE|Traceback|usage statistics", log.read_text()), log.read_text()


def test_another_address_needs_sharing(cli):
    assert "--share" in cli("serve", "--host", "127.0.0.1", succeeds=False).stderr


@pytest.fixture
def shared(wb, serve):
    dataset = small_dataset(wb)
    campaign = dataset.create_campaign("c", dataset.sample(4), ["p", "q"])
    server = serve("serve", "--share", "--host", "127.0.0.1")
    while not (announced := re.search(r"http://\S+token=\S+", server.log)):
        time.sleep(0.05)
    return server, campaign, announced[0]


def test_an_annotators_token_opens_only_their_assignment(shared, new_page):
    server, campaign, organisers_link = shared
    link = campaign.links(server.url())["link"][0]
    token, port = link.rpartition("/")[2], server.port
    assert len(token) >= 32
    annotator, organiser = new_page(), new_page()
    annotator.goto(link)
    at_output(annotator, 0)
    visit(organiser, organisers_link)
    assert "token" not in organiser.url
    name = next(each["name"] for each in organiser.context.cookies() if each["name"].startswith("workbench"))

    paths = [
        "/",
        *(f"/{page}" for page in PAGES),
        "/_stcore/health",
        "/_stcore/host-config",
        "/media/x",
        "/desk/x",
    ]
    for path in paths:
        assert annotator.request.get(f"{server.url()}{path[1:]}?dataset=small&token={token}").status == 403
        assert status(port, path, Cookie=f"{name}={token}") == 403
        assert status(port, f"/annotate/{token}{path}") == status(port, f"/annotate/{token}/..{path}") == 403
    for path in (STREAM, f"{STREAM}?token={token}", f"/annotate/{token}"):
        assert status(port, path, **SOCKET) == 403
    assert [status(port, f"/annotate/{each}") for each in (token, token[:-1], "x")] == [200, 403, 403]
    assert [status(port, f"/annotate/{token}", "POST", body) for body in ("{", "[]")] == [400, 409]
    campaign.renew_link("p")
    assert status(port, f"/annotate/{token}", "POST", '{"op": "open"}') == 403
