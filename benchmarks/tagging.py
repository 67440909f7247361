"""How quickly tagging answers and saves, on the 16 WebNLG 2020 systems.

    python benchmarks/tagging.py [--pause SECONDS] [keys] [crowd]

keys   In Chromium, on the Tag page: 200 keys 30 ms apart, each timed from the key to the frame after it.
crowd  Ten annotators save through their links, pausing a second on average, while another process computes BLEU,
       chrF++ and TER. A time runs from the request to the answer that the tag is in the store.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import numpy as np
from metrics_data import DATA

from workbench import Dataset, Workbench

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from annotating import at_output, mark, saved
from browsing import Server, launch_browser

_WATCH = """() => {
    window.waits = [];
    const afterFrame = (act) => requestAnimationFrame(() => setTimeout(act));
    const time = ({ timeStamp }) => afterFrame(() => waits.push(performance.now() - timeStamp));
    addEventListener("keydown", time, { capture: true });
}"""


def report(what: str, waits: list[float], target: int) -> None:
    median, high = np.percentile(waits, [50, 95])
    print(
        f"{what}: median {median:.0f} ms, p95 {high:.0f} ms (target {target}), worst {max(waits):.0f}, n {len(waits)}"
    )


def keys(dataset: Dataset, server: Server) -> None:
    dataset.scores(resamples=0)
    with launch_browser(shutil.which("chromium")) as browser:
        page = browser.new_page()
        page.goto(server.url("tag", {"annotator": "typist"}))
        at_output(page, 0)
        page.wait_for_timeout(2000)
        page.evaluate(_WATCH)
        for key in ["ArrowDown", "1", "ArrowRight", "6", "j"] * 40:
            page.keyboard.press(key)
            page.wait_for_timeout(30)
        saved(page)
        report("Key to frame", page.evaluate("waits"), 50)
    assert (dataset.tags()["annotator"] == "typist").sum() == 80


def score(dataset: str, store: Path) -> None:
    """One run is over in seconds, so there is one for each of several settings."""
    for case, tokeniser in product([[], ["--lowercase"]], ["13a", "intl", "char", "none"]):
        command = ["scores", dataset, "--store", store, "--tokenize", tokeniser, *case]
        subprocess.run([sys.executable, "-m", "workbench", *command], capture_output=True, check=True)


def crowd(dataset: Dataset, server: Server, store: Path, pause: float) -> None:
    names = [f"annotator {number}" for number in range(10)]
    links = dataset.create_campaign("crowd", dataset.sample(160), names).links(server.url())["link"]
    opener = build_opener(ProxyHandler({}))

    def ask(link: str, **request: object) -> dict:
        with opener.open(link, json.dumps(request).encode()) as response:
            return json.load(response)

    def annotate(number: int) -> dict[str, float]:
        draw, waits = random.Random(number), {}
        while time.sleep(draw.uniform(0, 2 * pause)) or not scoring.done():
            event, start = mark(len(waits) % 160, "error", type="omission", fact=0), time.perf_counter()
            assert ask(links[number], op="save", events=[event]) == {"refused": {}}
            waits[event["mark"]["id"]] = 1000 * (time.perf_counter() - start)
        return waits

    for link in links:
        ask(link, op="open")
    with ThreadPoolExecutor(11) as pool:
        scoring = pool.submit(score, dataset.name, store)
        waits = {tag: wait for own in pool.map(annotate, range(10)) for tag, wait in own.items()}
    scoring.result()
    report("Saving during a scoring run", list(waits.values()), 300)
    stored = dataset.tags().query("campaign == 'crowd'")["id"]
    print(
        f"Lost: {len(waits.keys() - set(stored))}; surplus: {len(stored) - len(waits.keys() & set(stored))}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", default=["keys", "crowd"])
    parser.add_argument("--pause", type=float, default=1.0)
    arguments, folder = parser.parse_args(), DATA / "webnlg2020" / "en"
    with tempfile.TemporaryDirectory() as scratch:
        store = Path(scratch, "study.duckdb")
        dataset = Workbench(store).add_dataset("webnlg", folder / "test.xml")
        dataset.add_systems(sorted((folder / "outputs").glob("*.txt")))
        server = Server(store, "serve")
        try:
            if "crowd" in arguments.parts:
                crowd(dataset, server, store, arguments.pause)
            if "keys" in arguments.parts:
                keys(dataset, server)
        finally:
            server.stop()


if __name__ == "__main__":
    main()
