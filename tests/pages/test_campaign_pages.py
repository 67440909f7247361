"""A campaign from its form to its results."""

import json
import re

from annotating import at_output, press, saved, small_dataset
from browsing import settle, visit
from playwright.sync_api import expect

SYSTEMS = ("system-one", "system-two")
VIEWS = ("Ratings", "ANOVA and Tukey", "Correlations", "Agreement", "Error rates")


def fill(page, label, value):
    page.get_by_label(label, exact=True).fill(value)
    press(page, "Enter")
    settle(page)


def test_two_browsers_complete_a_blind_campaign_at_once(wb, serve, new_page):
    ds = small_dataset(wb, SYSTEMS)
    ds.tag(SYSTEMS[0], "1", "omission", note="the organiser's remark")
    server, organiser = serve(), new_page()
    visit(organiser, server.url("campaigns"))
    for label, value in (
        ("Name", "pilot"),
        ("Annotators", "pat, quinn"),
        ("How many", "6"),
        ("Overlap", "4"),
    ):
        fill(organiser, label, value)
    organiser.get_by_text("Rate WebNLG 2023's criteria").click()
    settle(organiser)
    organiser.get_by_role("button", name="Create the campaign").click()
    links = organiser.locator("code", has_text="/annotate/")
    expect(links).to_have_count(2)

    pat, quinn, received = new_page(), new_page(), []
    pat.on("response", lambda response: received.append(response.text()))
    for page, link in zip((pat, quinn), links.all_inner_texts(), strict=True):
        page.goto(link)
    for index in range(6):
        for page, fluency in ((pat, 5 - index % 2), (quinn, 2)):
            at_output(page, index)
            expect(page.locator(".wb-facts")).to_have_count(0)
            press(page, f"{fluency} Enter")
        press(pat, "y y y Enter")
        press(quinn, "n y y ArrowDown 1 Enter")
        if index == 2:
            at_output(quinn, 3)
            quinn.reload()
    for page in (pat, quinn):
        expect(page.locator(".wb-over")).to_contain_text("All done, and saved")
    assert not re.search("system-one|system-two|quinn|remark", "".join(received))
    assert ds.campaign("pilot").progress()["status"].tolist() == ["finished"] * 2
    means = ds.ratings().groupby(["annotator", "criterion"])["value"].agg(["size", "mean"])
    assert means.values.tolist() == [[6, mean] for mean in (4.5, 1, 1, 1, 2, 1, 0, 1)]
    assert ds.tag_rates(campaign="pilot").query("type == 'omission'")["rate"].tolist() == [0.5, 0.5]

    organiser.get_by_role("button", name="Results").click()
    for view in VIEWS:
        organiser.get_by_role("radio", name=view, exact=True).click()
        settle(organiser)
        expect(organiser.get_by_test_id("stDataFrame").first).to_be_visible()
    organiser.get_by_role("radio", name="Settle").click()
    for index in range(4):
        at_output(organiser, index)
        press(organiser, "a Enter")
    saved(organiser)
    assert ds.disagreements("pilot")["settled"].all()
    assert ds.tag_rates(campaign="pilot").query("type == 'omission'")["rate"].tolist() == [0.25, 0.25]


def test_screening_sliders_and_importing(wb, serve, new_page, tmp_path):
    ds = small_dataset(wb, SYSTEMS)
    question = {"question": "Is <b>this</b> English?", "options": ["yes", "no"], "answer": "yes"}
    design = {"screening": question, "criteria": {"name": "clarity", "kind": "slider"}, "types": []}
    campaign = ds.create_campaign("c", ds.sample(2), ["p", "q"], **design)
    server, page = serve(), new_page()
    for link, answer in zip(campaign.links(server.url())["link"][::-1], ("no", "yes"), strict=True):
        page.goto(link)
        expect(page.locator("legend")).to_have_text(question["question"])
        page.get_by_label(answer).check()
        page.get_by_role("button", name="Continue").click()
        expect(page.locator("legend")).to_have_count(0)
    at_output(page, 0)
    press(page, "Enter 7 5 Enter Enter 1 0 0 Enter Enter")
    expect(page.locator(".wb-over")).to_contain_text("All done, and saved")
    assert ds.ratings()["value"].tolist() == [75, 100]

    visit(page, server.url("campaigns"))
    page.get_by_role("button", name="Admit").click()
    expect(page.get_by_text("q: not started")).to_be_visible()
    page.get_by_role("radio", name="Import and export").click()
    (tmp_path / "r.csv").write_text("system,input_id,quality\nsystem-one,1,3\nunpublished,1,4\n")
    page.locator("input[type=file]").set_input_files(tmp_path / "r.csv")
    page.get_by_role("button", name="Import", exact=True).click()
    for message in ("Added 2 new records.", "lacks judged outputs of unpublished"):
        expect(page.get_by_text(message)).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="JSON Lines").click()
    records = [json.loads(line) for line in download.value.path().read_text().splitlines()]
    assert [each["value"] for each in records if each["record"] == "rating"] == [75, 100, 3, 4]
