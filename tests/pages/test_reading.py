"""The Overview, Compare, Head to head, Slices and Flags pages in Chromium."""

import pandas as pd
from awkward import CATEGORY, EMOJI, NAME, OTHER, TEXT, add_awkward
from browsing import choose, click_point, settle, visit
from playwright.sync_api import expect

from workbench.faithfulness import get_method


def shows(page, input_id):
    expect(page.locator(".wb-example")).to_have_attribute("data-input", input_id)


def test_a_finding_leads_to_examples_that_a_link_restores(demo, serve, page, new_page):
    finding = demo.findings().iloc[0]
    order = demo.examples(finding["where"], [finding["system"]], "worst", "chrf++")["input_id"]
    visit(page, serve().url())
    page.locator(".wb-findings li", has_text=finding["finding"]).get_by_role("link").click()
    shows(page, order[0])
    settle(page)
    page.keyboard.press("ArrowRight")
    shows(page, order[1])
    expect(page.locator("#wb-place")).to_have_text(f"2 of {finding['n']}")
    settle(page)
    visit(other := new_page(), page.url)
    shows(other, order[1])

    page.locator(".wb-facts li").first.hover()
    said = page.locator('.wb-reference [data-fact~="0"]').first
    expect(said).to_have_css("outline-style", "solid")
    page.get_by_role("link", name="Overview").click()
    expect(page.locator(".wb-leaderboard tbody td:nth-child(3)").first).to_have_text(str(finding["n"]))
    page.get_by_role("button", name="Export").first.click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Table as CSV").first.click()
    assert set(pd.read_csv(download.value.path())["n"]) == {finding["n"]}


def test_every_chart_leads_to_its_examples(demo, serve, page):
    server, duel = serve(), demo.head_to_head("terse", "embellisher", "bleu")
    pair = {"focus": "terse", "versus": "embellisher"}
    visit(page, server.url("head_to_head", pair))
    shows(page, duel.won_by("a")[0])
    page.get_by_role("button", name=f"wins {duel.wins['b']}").click()
    shows(page, duel.won_by("b")[0])
    settle(page)
    wins = duel.pairs.query("winner == 'a'").reset_index()
    click_point(page, int(wins["a"].idxmax()))
    shows(page, wins["input_id"][wins["a"].idxmax()])
    page.get_by_text("Words", exact=True).click()
    page.locator(".wb-narrow button").first.click()
    expect(page.locator("#wb-place")).to_have_text(f"1 of {duel.ngrams['a_only'][0]}")

    for chart, marks, count in [
        ("One system", "rect", 14),
        ("By size", "symbol", 12),
        ("Two systems", "symbol", 14),
    ]:
        visit(page, server.url("slices", {"chart": chart, **pair}))
        page.locator(f".mark-{marks}.role-mark path").last.click(force=True)
        expect(page.locator("#wb-place")).to_have_text(f"1 of {count}")


def test_flags_run_from_the_page(demo, serve, page, require_models):
    require_models(*get_method().models)
    server, view = serve(), {"where.category": "Book", "system": ["terse", "rule-based"]}
    visit(page, server.url("flags", view))
    expect(page.get_by_text("No output here is flagged yet")).to_be_visible()
    page.get_by_role("button", name="Flag 28 outputs").click()
    rate = page.locator('tr:has-text("terse") [data-metric="omission-rate"] b')
    expect(rate).to_be_visible(timeout=180_000)
    expect(rate).to_have_text(
        f"{demo.scores('omission-rate', None, {'category': 'Book'}, 'terse')['score'][0]:.3f}"
    )

    page.get_by_role("button", name="Clear filters").click()
    expect(page.locator(".wb-leaderboard")).to_contain_text("not scored yet")
    expect(page.get_by_text("140 of 168 outputs are not done yet")).to_be_visible()
    choose(page, "category", "Book")
    page.get_by_text("By predicate").click()
    expect(page.get_by_text("own facts that are omitted")).to_be_visible()
    settle(page)
    click_point(page, 0)
    expect(page.locator(".wb-output .wb-chip").first).to_be_visible()

    predicate = demo.inputs({"category": "Book"})["triples"][0][0][1]
    touched = len(demo.inputs({"category": "Book", "predicate": predicate}))
    demo.set_templates({predicate: "<s> goes with <o>."})
    visit(page, server.url("flags", {**view, "flags": "Templates"}))
    expect(page.get_by_role("button", name=f"Flag {2 * touched} outputs")).to_be_visible()

    visit(page, server.url("flags", {"dataset": "demo"}))
    page.get_by_role("button", name="Flag ").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Cancel")).to_have_count(0)
    assert demo.progress("omission-rate")[0] < 420


def test_users_text_stays_text(wb, serve, page):
    dataset, server = add_awkward(wb), serve()
    for address, view, texts in [
        ("", {}, [dataset.name, NAME, OTHER, CATEGORY]),
        ("compare", {"show": ["Graph", "Grid"]}, [f"{TEXT} {EMOJI}", OTHER, CATEGORY, "<p>$p$", "<u>0</u>"]),
        ("compare", {"sort": "gap", "focus": OTHER}, [f"{OTHER} behind"]),
        ("head_to_head", {}, [f"{OTHER} wins", f"Where {NAME} leads", TEXT]),
        ("slices", {}, [OTHER, CATEGORY]),
        ("slices", {"chart": "Two systems"}, [f"{NAME} minus {OTHER}", CATEGORY]),
        ("tag", {}, [f"{TEXT} {EMOJI}", "<p>$p$"]),
        ("data", {}, [dataset.name]),
    ]:
        visit(page, server.url(address, view))
        for text in texts:
            # A word joiner keeps Streamlit from reading a label's colons as an emoji code.
            page.wait_for_function(
                """text => document.querySelector('[data-testid="stMain"]').textContent
                    .replaceAll("\\u2060", "").includes(text)""",
                arg=text,
                timeout=20_000,
            )
        assert page.evaluate("window.ran") is None
        assert page.locator(".katex").count() == 0


def test_no_page_is_blank_without_data(wb, serve, page):
    server = serve()
    visit(page, server.url())
    expect(page.get_by_text("This store has no dataset yet")).to_be_visible()
    facts = wb.add_dataset("facts", [{"id": "1", "triples": [["Oslo", "country", "Norway"]]}])
    facts.add_system("only", ["Oslo is in Norway."])
    texts = wb.add_dataset("texts", [{"id": "1", "references": ["Oslo is in Norway."]}])
    texts.add_systems({"a": ["Oslo is in Norway."], "b": [""]})
    for name in wb:
        for address in ("", "compare", "head_to_head", "slices", "flags"):
            visit(page, server.url(address, {"dataset": name}))
            expect(page.locator(".wb-notice, .wb-example, .wb-table, .js-plotly-plot").first).to_be_visible()
            assert page.locator(".wb-error").count() == 0, page.inner_text(".wb-error")
