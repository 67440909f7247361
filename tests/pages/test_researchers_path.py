"""From a weak slice to a tag that outlives the server."""

import re

from browsing import choose, click_point, settle, visit
from playwright.sync_api import expect

from workbench.faithfulness import get_method


def walk(page, serve, wb, name, system, *command):
    server = serve(*command)
    dataset = wb[name]
    visit(page, server.url())
    expect(page.locator(".wb-leaderboard tbody tr")).to_have_count(len(dataset.systems))

    scores = dataset.scores("bleu", by="category", systems=[system])
    weakest = scores.loc[scores["score"].idxmin()]
    choose(page, "Systems", system)
    page.get_by_role("link", name="Slices").click()
    expect(page.locator(".scatterlayer .point")).to_have_count(len(scores))
    expect(page.locator(".heatmap-label").get_by_text(f"{weakest['score']:.1f}").first).to_be_attached()
    click_point(page, int(scores["score"].idxmin()))
    expect(page.locator("#wb-place")).to_have_text(f"1 of {weakest['n']}")
    expect(page.locator(".wb-example > header")).to_contain_text(weakest["category"])

    page.get_by_role("button", name=f"Flag {weakest['n']} outputs").click()
    expect(page.locator(".wb-output")).not_to_contain_text("not flagged yet", timeout=180_000)
    expect(page.get_by_role("button", name=re.compile("^Flag |^Cancel"))).to_have_count(0, timeout=180_000)
    assert dataset.progress("omission-rate", systems=[system]) == (weakest["n"], len(dataset))

    input_id = page.locator(".wb-example").get_attribute("data-input")
    page.get_by_role("link", name="Tag", exact=True).click()
    settle(page)
    tag_first_fact_as_omitted(page)
    address = page.url.partition(str(server.port) + "/")[2]
    server.stop()

    visit(page, serve(*command).url() + address)
    expect(page.locator(".wb-tag").first).to_contain_text("omission")
    assert dataset.tags()[["system", "input_id", "type", "fact"]].values.tolist() == [
        [system, input_id, "omission", 0]
    ]
    return weakest["category"]


def tag_first_fact_as_omitted(page):
    page.locator(".wb-tagger .wb-judged").wait_for()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("1")
    expect(page.locator(".wb-tag")).to_contain_text("omission")
    page.locator('.wb-tagger[data-pending="0"]').wait_for()


def test_on_the_demo(page, serve, wb, require_models):
    require_models(*get_method().models)
    walk(page, serve, wb, "demo", "terse", "demo")


def test_on_webnlg(page, serve, wb, require_models, public_data):
    require_models(*get_method().models)
    folder = public_data / "webnlg2020" / "en"
    walk(page, serve, wb, "test", "bt5", "serve", folder / "test.xml", *(folder / "outputs").glob("*.txt"))
