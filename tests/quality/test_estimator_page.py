from browsing import settle, visit
from playwright.sync_api import expect


def test_training_and_using_an_estimator(study, wb, serve, page):
    dataset, _ = study
    visit(page, serve().url("estimator"))
    page.get_by_text("Use a pretrained model").click()
    settle(page)
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.locator(".wb-quality")).to_be_visible()
    pearson = wb.estimator("quality").quality()["value"][0]
    expect(page.locator(".wb-quality b").first).to_have_text(f"{pearson:.3f}")
    expect(page.locator(".wb-leaderboard tbody tr")).to_have_count(3)

    page.get_by_text("Best for each input").click()
    page.get_by_role("button", name="Add the system").click()
    expect(page.get_by_text("Added best-by-quality.")).to_be_visible()
    assert dataset.leaderboard("estimated:quality")["system"][0] == "best-by-quality"

    page.get_by_text("Below a threshold").click()
    page.get_by_role("textbox", name="Threshold").fill("2.5")
    page.keyboard.press("Enter")
    low = dataset.outputs_below("estimated:quality", 2.5)
    expect(page.locator(".wb-chosen td.wb-text")).to_have_text(low["text"].tolist())
    expect(page.locator(".wb-chosen .wb-names")).to_contain_text("<b>a</b>")
    settle(page)
    page.locator(".wb-chosen td a").nth(3).click()
    expect(page.locator(".wb-example")).to_have_attribute("data-input", low["input_id"][3])
    expect(page.locator(".wb-example")).to_contain_text(f"{low['score'][3]:.3f}")
