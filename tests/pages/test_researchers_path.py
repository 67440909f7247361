"""From a weak slice to a tag that outlives the server."""

import re

from browsing import choose, settle, visit
from playwright.sync_api import expect


def click_cell(page, index):
    """Plotly takes clicks on a layer above its points, so the mouse goes to the point's place."""
    box = page.locator(".scatterlayer .point").nth(index).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    expect(page.locator(".hovertext")).to_be_visible()
    page.mouse.down()
    page.mouse.up()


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
    click_cell(page, int(scores["score"].idxmin()))
    expect(page.locator("#wb-place")).to_have_text(f"1 of {weakest['n']}")
    expect(page.locator(".wb-example > header")).to_contain_text(weakest["category"])

    page.get_by_role("button", name=f"Flag {weakest['n']} outputs").click()
    expect(page.locator(".wb-output")).not_to_contain_text("not flagged yet", timeout=180_000)
    expect(page.get_by_role("button", name=re.compile("^Flag |^Cancel"))).to_have_count(0, timeout=180_000)
    assert dataset.progress("omission-rate") == (weakest["n"], len(dataset) * len(dataset.systems))

    input_id = page.locator(".wb-example").get_attribute("data-input")
    page.get_by_role("link", name="Tag").click()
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
    page.get_by_role("combobox", name="Fact").click()
    page.get_by_role("option").first.click()
    settle(page)
    page.get_by_role("button", name="Add tag").click()
    expect(page.locator(".wb-tag")).to_contain_text("omission")


def test_on_the_demo(page, serve, wb, require_models):
    from workbench.faithfulness import get_method

    require_models(*get_method().models)
    walk(page, serve, wb, "demo", "terse", "demo")
