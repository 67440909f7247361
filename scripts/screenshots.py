"""Remakes the README's pictures of the demo. Needs Chromium, and downloads the flags' model."""

import shutil
import sys
import tempfile
from pathlib import Path

from workbench import Workbench
from workbench.quickstart import load_demo

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests"))
from browsing import Server, launch_browser, visit  # noqa: E402

# The page, its view, and the window's height.
PICTURES = {"overview": ("", {}, 860), "compare": ("compare", {"input": "34"}, 900)}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, launch_browser(shutil.which("chromium")) as browser:
        store = Workbench(Path(scratch, "demo.duckdb"))
        load_demo(store).flags()
        server = Server(store.path, "serve")
        try:
            for name, (address, view, height) in PICTURES.items():
                page = browser.new_page(viewport={"width": 1280, "height": height})
                visit(page, server.url(address, view))
                page.wait_for_timeout(1000)
                page.screenshot(path=ROOT / "docs" / "images" / f"{name}.png")
        finally:
            server.stop()


if __name__ == "__main__":
    main()
