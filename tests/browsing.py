"""A real server and a real browser, for tests and benchmarks."""

import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_loopback(url):
    return urlsplit(url).hostname in ("127.0.0.1", "localhost", None)


@contextmanager
def launch_browser(program):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=["--disable-gpu", "--disable-quic"]
        )
        yield browser
        browser.close()


class Server:
    def __init__(self, store, *arguments, program=(sys.executable, "-m", "workbench")):
        self.port = free_port()
        self._log = Path(tempfile.mkdtemp()) / "server.log"
        command = [*program, *arguments, "--store", store, "--port", self.port, "--no-browser"]
        with self._log.open("w") as log:
            self.process = subprocess.Popen([str(part) for part in command], stdout=log, stderr=log)
        deadline = time.monotonic() + 180
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return
            time.sleep(0.05)
        self.stop()
        raise AssertionError(f"The server did not start:\n{self.log}")

    @property
    def log(self):
        return self._log.read_text()

    def url(self, page="", view=()):
        return f"http://127.0.0.1:{self.port}/{page}?{urlencode(view, doseq=True)}".rstrip("?")

    def stop(self):
        self.process.kill()
        self.process.wait()


def settle(page):
    """Waits until the page's script has finished, and checks that it showed no error."""
    idle = page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]')
    page.locator('[data-testid="stMainBlockContainer"] [data-testid="stElementContainer"]').first.wait_for(
        state="attached"
    )
    for _ in range(2):
        page.wait_for_timeout(150)
        idle.wait_for(state="attached")
    expect(page.locator('[data-testid="stSkeleton"]')).to_have_count(0)
    assert page.locator('[data-testid="stException"]').count() == 0
    assert page.get_by_text("This is a fault of the workbench").count() == 0, page.inner_text("body")


def visit(page, url):
    page.goto(url)
    settle(page)


def choose(page, label, option):
    """Picks an option of a select box or a multiselect."""
    box = page.get_by_role("combobox", name=label).first
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    page.keyboard.press("Escape")
    settle(page)


def click_point(page, index):
    """Plotly takes clicks on a layer above its points, so the mouse goes to the point's place."""
    point = page.locator(".scatterlayer .point").nth(index)
    point.evaluate("point => point.scrollIntoView({block: 'center'})")
    box = point.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    expect(page.locator(".hovertext")).to_be_visible()
    page.mouse.down()
    page.mouse.up()
