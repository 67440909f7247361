"""The built wheel, outside the checkout."""

import shutil
import subprocess
import sys
from pathlib import Path

from browsing import Server, visit
from playwright.sync_api import expect

ROOT = Path(__file__).parents[1]


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*.*") if "__pycache__" not in path.parts}


def test_the_wheel_opens_the_demo(tmp_path, monkeypatch, page):
    site = tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([*pip, "--no-compile", "--target", site, ROOT], check=True)
    assert files_in(site / "workbench") >= files_in(ROOT / "workbench")
    for folder in ("pages", "data"):
        assert files_in(site / "workbench" / "_bundled" / folder) == files_in(ROOT / folder)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(site))
    where = subprocess.check_output([sys.executable, "-c", "from workbench.bundled import ROOT; print(ROOT)"])
    assert Path(where.decode().strip()) == site / "workbench" / "_bundled"
    server = Server(tmp_path / "demo.duckdb", "demo", program=[shutil.which("workbench", path=site / "bin")])
    try:
        visit(page, server.url())
        expect(page.locator(".wb-leaderboard")).to_contain_text("46.44")
        page.get_by_role("link", name="Tag", exact=True).click()
        expect(page.locator(".wb-tagger .wb-word").first).to_be_visible()
    finally:
        server.stop()
