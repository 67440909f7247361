"""How long a reader waits in Chromium on the 16 WebNLG 2020 systems.

    python benchmarks/page_latency.py [--rounds 4]

A time runs, on the browser's clock, from the key press or click to the frame after the new content is in place.
Every page has been opened once before. Filters choose categories that have not been chosen yet.
"""

import argparse
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
from metrics_data import DATA
from playwright.sync_api import Page

from workbench import Workbench

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browsing import Server, launch_browser, settle, visit

# What shows that a page has arrived.
PAGES = {
    "Compare": ".wb-pinned",
    "Head to head": ".st-key-beside .wb-example",
    "Slices": ".heatmaplayer image",
    "Flags": ".st-key-widget-flags",
    "Tag": ".wb-tagger .wb-word",
    "Overview": ".wb-leaderboard",
}
# What a filter changes on each of them.
FILTERED = {"Compare": ".wb-example > header", "Slices": ".xaxislayer-above", "Overview": ".wb-leaderboard"}
_WATCH = """(selector) => {
    const read = () => document.querySelector(selector)?.textContent;
    const before = read();
    let start;
    for (const type of ["keydown", "pointerdown"])
        addEventListener(type, (event) => (start ??= event.timeStamp), { capture: true, once: true });
    window.waited = new Promise((done) => {
        const observer = new MutationObserver(() => {
            if (read() === undefined || read() === before) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
        });
        observer.observe(document.body, { subtree: true, childList: true, characterData: true });
        setTimeout(() => done(null), 120000);
    });
}"""


def timed(page: Page, selector: str, act: Callable[[], None]) -> float:
    page.evaluate(_WATCH, selector)
    act()
    waited = page.evaluate("window.waited")
    assert waited is not None, f"{selector} never changed"
    settle(page)
    return waited / 1000


def open_page(page: Page, name: str) -> float:
    return timed(page, PAGES[name], page.get_by_role("link", name=name, exact=True).click)


def filter_by(page: Page, name: str, category: str) -> float:
    box = page.get_by_role("combobox", name="category").first
    box.click()
    box.fill(category)
    waited = timed(page, FILTERED[name], page.get_by_role("option", name=category, exact=True).click)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Clear filters").click()
    settle(page)
    return waited


def latencies(store: Path, rounds: int) -> dict[str, list[float]]:
    times: dict[str, list[float]] = defaultdict(list)
    categories = iter(list(Workbench(store)["webnlg"].values("category")) * 3)
    server = Server(store, "serve")
    try:
        with launch_browser(shutil.which("chromium")) as browser:
            page = browser.new_page(viewport={"width": 1280, "height": 900})
            page.set_default_timeout(180_000)
            visit(page, server.url(view={"dataset": "webnlg"}))
            for name in PAGES:
                open_page(page, name)
            for _ in range(rounds):
                for name in PAGES:
                    times[f"open {name}"].append(open_page(page, name))
                    if name in FILTERED:
                        times[f"filter {name}"].append(filter_by(page, name, next(categories)))
                    for _ in range(10 if name == "Compare" else 0):
                        step = timed(page, FILTERED[name], lambda: page.keyboard.press("ArrowRight"))
                        times["next example"].append(step)
    finally:
        server.stop()
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=4)
    rounds = parser.parse_args().rounds
    folder = DATA / "webnlg2020" / "en"
    with tempfile.TemporaryDirectory() as scratch, launch_browser(shutil.which("chromium")) as browser:
        store, start = Path(scratch, "study.duckdb"), time.perf_counter()
        server = Server(
            store, "serve", folder / "test.xml", *(folder / "outputs").glob("*.txt"), "--name", "webnlg"
        )
        page = browser.new_page()
        page.goto(server.url())
        page.locator('.wb-leaderboard [data-metric="ter"] b').nth(15).wait_for()
        print(
            f"From files to a leaderboard of three metrics: {time.perf_counter() - start:.1f} s (target 60 s)"
        )
        server.stop()
        kept = Path(shutil.copy(store, tempfile.mkdtemp()))
    times = latencies(kept, rounds)
    shutil.rmtree(kept.parent)
    times["any page or filter"] = [
        each for name, own in times.items() if name != "next example" for each in own
    ]
    for name, own in times.items():
        median, tail = 1000 * np.percentile(own, [50, 95])
        print(f"{name:24}median {median:5.0f} ms   95th percentile {tail:5.0f} ms   n = {len(own)}")
    met = (
        np.percentile(times["next example"], 95) < 0.2
        and np.percentile(times["any page or filter"], 95) < 0.7
    )
    sys.exit(0 if met else "A target was missed: 200 ms for the next example, 700 ms for a page or filter.")


if __name__ == "__main__":
    main()
