"""The tagging component in a browser: on its page, on Compare, on Flags and as a widget."""

import pytest
from annotating import at_output, press, saved, small_dataset
from awkward import TEXT
from browsing import Server, settle, visit
from playwright.sync_api import expect

from workbench import Workbench
from workbench.faithfulness import get_method


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return Workbench(tmp_path_factory.mktemp("tagging") / "study.duckdb")


@pytest.fixture(scope="module")
def server(store):
    running = Server(store.path, "serve")
    yield running
    running.stop()
    assert "Traceback" not in running.log, running.log


@pytest.fixture
def ds(store, request):
    return small_dataset(store, ["a"], 60, request.node.name)


def open_tagger(page, server, ds, **view):
    page.goto(server.url("tag", {"dataset": ds.name, "annotator": "p", **view}))
    page.locator(".wb-judged").wait_for()


def tags_of(ds):
    tags = ds.tags()
    tags = tags.astype(object).where(tags.notna(), None)
    return [
        (t.input_id, t.type, t.fact if t.start is None else t.text[t.start : t.end])
        for t in tags.itertuples()
    ]


def test_a_whole_output_is_tagged_without_the_mouse(page, server, ds):
    open_tagger(page, server, ds)
    press(page, "?")
    expect(page.locator(".wb-help")).to_contain_text("Undo")
    press(page, "Enter ArrowDown ArrowDown 1 ArrowRight Shift+ArrowRight Shift+ArrowRight 6 s s c")
    page.keyboard.type("j 1 is <b>odd</b>")
    press(page, "Enter ArrowRight ArrowLeft 4 5 x 7 u u U Enter k")
    at_output(page, 1)
    saved(page)
    assert tags_of(ds) == [
        ("1", "omission", 1),
        ("1", "disfluency", "Town 1 lies"),
        ("1", "repetition", "lies"),
    ]
    assert ds.tags().loc[1, ["severity", "note"]].tolist() == ["major", "j 1 is <b>odd</b>"]
    assert ds.reviews()[["input_id", "types"]].values.tolist()[0] == ["0", ""]
    page.reload()
    at_output(page, 1)
    expect(page.locator(".wb-tags .wb-tag")).to_have_count(3)


def test_offsets_survive_emoji_combining_marks_and_newlines(page, server, ds):
    text = f"👩‍🔬 cafe\u0301\r\n\n𝒳 naïve {TEXT}"
    ds.add_system("odd", [text] * 60)
    open_tagger(page, server, ds, focus="odd")
    assert page.locator(".wb-judged").text_content() == text
    press(page, "ArrowRight 2 ArrowRight 3")
    first, last = (page.locator(".wb-word", has_text=word).first.bounding_box() for word in ("𝒳", "naïve"))
    page.mouse.move(first["x"] + 1, first["y"] + first["height"] / 2)
    page.mouse.down()
    page.mouse.move(last["x"] + last["width"] / 2, last["y"] + last["height"] / 2, steps=3)
    page.mouse.up()
    expect(page.locator(".wb-selected").first).to_have_css("display", "inline")
    press(page, "4")
    page.locator(".wb-word", has_text="Norway").click()
    page.get_by_role("button", name="disfluency").click()
    saved(page)
    assert [words for _, _, words in tags_of(ds)] == ["👩‍🔬", "cafe\u0301", "𝒳 naïve", "Norway"]
    assert page.evaluate("window.ran") is None


def test_200_quick_keys_are_stored_exactly_once_across_a_reload(page, server, ds):
    def type_quickly():
        for key in "1234j" * 20:
            page.keyboard.press(key)
            page.wait_for_timeout(30)

    def lose_answer(route):
        if route.request.post_data_json["op"] != "save":
            return route.continue_()
        route.fetch()
        return route.abort()

    open_tagger(page, server, ds)
    # The server stores what it gets, but the browser never hears so.
    page.route("**/desk/*", lose_answer)
    type_quickly()
    expect(page.locator(".wb-saving")).to_contain_text("80 not saved yet")
    page.unroute_all(behavior="ignoreErrors")
    page.reload()
    at_output(page, 20)
    type_quickly()
    page.reload()
    at_output(page, 40)
    saved(page)
    assert tags_of(ds) == [(str(n), name, None) for n in range(40) for name in list(ds.taxonomy)[:4]]


def test_tagging_on_compare_does_not_leave_it(page, server, ds):
    visit(page, server.url("compare", {"dataset": ds.name, "input": "3"}))
    page.locator('.wb-output [data-action="tag"]').click()
    at_output(page, 0)
    press(page, "ArrowRight ArrowRight 2")
    saved(page)
    press(page, "Escape")
    expect(page.locator(".wb-tagger")).to_have_count(0)
    expect(page.locator(".wb-output")).to_contain_text("intrinsic-hallucination")
    assert tags_of(ds) == [("3", "intrinsic-hallucination", "3")]
    settle(page)
    press(page, "ArrowRight")
    expect(page.locator(".wb-example")).to_have_attribute("data-input", "4")


def test_types_are_merged_on_the_page(page, server, ds):
    ds.tag("a", "1", "repetition")
    visit(page, server.url("tag", {"dataset": ds.name, "tagging": "Error types"}))
    for label, name in (("Merge these types", "repetition"), ("Into", "disfluency")):
        page.get_by_role("combobox", name=label).click()
        page.get_by_role("option", name=name, exact=True).click()
        page.get_by_text("Edit a name").click()
        settle(page)
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(page.get_by_text("Merged into disfluency.")).to_be_visible()
    page.get_by_role("button", name="Save types").click()
    expect(page.get_by_text("The types are saved.")).to_be_visible()
    assert (tags_of(ds), len(ds.taxonomy)) == ([("1", "disfluency", None)], 7)


def test_one_key_confirms_or_rejects_a_flag(page, server, store, require_models):
    require_models(*get_method().models)
    ds = small_dataset(store, [], 4, "flagged")
    ds.add_system("a", ["", "", "", ""])
    first, second = ds.flag_queue("omission")["input_id"][:2]
    page.goto(server.url("flags", {"dataset": ds.name, "flags": "Review", "review": "omission"}))
    at_output(page, 0)
    press(page, "y y u n")
    at_output(page, 2)
    saved(page)
    assert tags_of(ds) == [(first, "omission", fact) for fact in range(1 + int(first) % 2)]
    assert ds.flag_accuracy()[["n", "value"]].values.tolist() == [[2, 0.5]]
    page.reload()
    at_output(page, 2)
    press(page, "k")
    expect(page.locator(".wb-tagger > header")).to_contain_text(f"a {second}✓ rejected")


HOST = """async ([source, outbox]) => {
    const widget = (await import(URL.createObjectURL(new Blob([source], {type: "text/javascript"})))).default;
    let receive;
    const model = {get: () => outbox, on: (_, f) => (receive = f), send: async (m) => receive(await kernel(m))};
    widget.render({model, el: document.body});
}"""


def test_the_notebook_widget_runs_the_same_component(page, ds):
    widget, replies = ds.tagger(where={"size": 2}), []
    widget.send = replies.append
    page.expose_function("kernel", lambda message: (widget._handle_custom_msg(message, []), replies.pop())[1])
    page.evaluate(HOST, [widget._esm, widget.outbox])
    at_output(page, 0)
    # Keys belong to the notebook until the widget is clicked.
    press(page, "1")
    page.locator(".wb-word", has_text="lies").click()
    press(page, "6")
    saved(page)
    assert tags_of(ds) == [("1", "disfluency", "lies")]
