from awkward import NAME, OTHER, add_awkward
from browsing import settle, visit
from playwright.sync_api import expect
from rdflib import Graph

from workbench import Workbench


def test_taking_citing_verifying_and_archiving(wb, serve, page, tmp_path):
    dataset, server = add_awkward(wb), serve()
    visit(page, server.url("snapshots", {"citing": "Take a snapshot", "metrics": "bleu"}))
    page.get_by_role("textbox", name="Title").fill("<b>Table</b> $2$")
    page.keyboard.press("Enter")
    settle(page)
    page.get_by_role("button", name="Take the snapshot").click()
    expect(page.locator(".wb-snapshot h3")).to_have_text("<b>Table</b> $2$")
    settle(page)
    (identifier,) = wb.snapshots()["id"]
    assert f"snapshot={identifier}" in page.url
    expect(page.locator(".wb-snapshot a")).to_have_count(2)

    page.get_by_text("Archive", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the archive").click()
    download.value.save_as(tmp_path / "study.zip")
    assert Workbench(tmp_path / "elsewhere.duckdb").import_archive(tmp_path / "study.zip") == [dataset.name]

    wb.remove_dataset(dataset.name)
    visit(page, server.url() + wb.snapshot(identifier).address)
    assert set(page.locator(".wb-snapshot .wb-system").all_inner_texts()) == {NAME, OTHER}
    expect(page.locator(".wb-snapshot a")).to_have_count(0)
    page.get_by_role("button", name="Verify").first.click()
    expect(page.get_by_text("Verified: the identifier")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Export").first.click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Turtle").first.click()
    assert NAME in map(str, Graph().parse(download.value.path(), format="turtle").objects())

    visit(page, server.url("snapshots", {"snapshot": "0000"}))
    expect(page.locator(".wb-error")).to_contain_text("There is no snapshot '0000'")
    expect(page.locator(".wb-snapshot")).to_have_count(0)

    visit(page, server.url("snapshots", {"citing": "Archive"}))
    page.locator("input[type=file]").set_input_files(tmp_path / "study.zip")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text(f"Imported {dataset.name}.")).to_be_visible()
    assert wb.changes_since(identifier) == []
