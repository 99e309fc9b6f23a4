"""The reading room's main flows, in Chromium."""

import shutil

import pytest
from conftest import EXAMPLES
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
MARKUP = "<img src=x onerror=document.title='run'>"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])


@pytest.fixture
def page(browser, library, serve):
    library.add(EXAMPLES / "translators")
    served, problems = serve(), []
    with browser.new_context(
        base_url=served.url, locale="en-GB", permissions=["clipboard-read", "clipboard-write"]
    ) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "request", lambda request: request.url.startswith((served.url, "blob:")) or problems.append(request.url)
        )
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(f"/sign-in?token={served.token}")
        yield page
    assert problems == []


def test_ask_follow_up_export_open_the_source_and_copy_a_citation(page):
    assert "token" not in page.url
    expect(page.locator("[autofocus]")).to_be_focused()  # The browser moves the focus a moment after loading.
    page.keyboard.type("玄奘是谁？\n")
    page.get_by_label("Ask a follow-up").fill("他生于哪里？")
    page.keyboard.press("Enter")
    expect(page.locator("aside .card").first).to_contain_text("洛州")
    expect(page.locator("aside .tier").first).to_have_text("B")
    with page.expect_download() as download:
        page.get_by_text("Export the evidence pack").click()
    assert "洛州" in download.value.path().read_text("utf-8")
    page.locator("aside a.cite").first.click()
    expect(page.locator("#cited")).to_be_in_viewport()
    page.get_by_text("Copy citation").click()
    assert "玄奘生于洛州" in page.evaluate("navigator.clipboard.readText()")


def test_search_concordance_quotation_and_draft(page):
    page.goto("/search?q=龜茲")
    expect(page.locator("mark").first).to_have_text("龟兹")
    page.get_by_label("Show").select_option("all")
    page.get_by_role("button", name="Search").click()
    expect(page.locator(".note")).to_contain_text("Occurrences")
    page.goto("/locate?q=玄奘生于洛阳缑氏")
    expect(page.locator(".differs").first).to_contain_text("“阳” is “州”")
    page.goto("/check")
    page.locator("textarea").fill("玄奘生于洛州缑氏。\n\n玄奘并非生于洛州缑氏。")
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".verdict strong")).to_have_text(["✓ supported", "✗ contradicted"])


def test_the_graph_expands_by_keyboard_and_shows_a_path(page):
    page.goto("/graph?name=僧肇")
    page.get_by_role("button", name="鸠摩罗什").focus()
    before = page.locator("#nodes g").count()
    page.keyboard.press("Enter")
    expect(page.locator("#about h2")).to_contain_text("鸠摩罗什")
    assert page.locator("#nodes g").count() > before
    page.goto("/graph?name=僧肇&to=金刚经")
    expect(page.locator(".on-path")).to_have_count(2)


def test_a_lost_quote_is_replaced_and_an_earlier_decision_undone(page, library):
    library.receive("a.txt", iter(["昙曜翻译了《净度三昧经》。".encode()]))
    library.review.confirm(library.review.items(source="a.txt")[0].id)
    library.receive("a.txt", iter(["《净度三昧经》出自昙曜之手。".encode()]), existing="replace")
    page.goto("/review")
    page.get_by_text("Give a new quote").click()
    page.get_by_label("The source’s own words").fill("出自昙曜之手")
    page.keyboard.press("Enter")
    expect(page.locator(".item.done")).to_have_count(1)
    assert library.review.waiting() == []
    page.reload()
    page.get_by_text("Earlier decisions").click()
    page.locator("#history button").first.click()
    expect(page.get_by_text("Give a new quote")).to_be_visible()
    assert [(one.action, one.undone) for one in library.review.history()] == [("confirm", False), ("correct", True)]


def test_review_by_keyboard(page, library):
    page.goto("/review")
    expect(page.locator(".item").first).to_be_focused()
    page.keyboard.type("ynu")
    expect(page.locator(".item").nth(1)).to_be_focused()
    page.keyboard.press("e")
    expect(page.locator(".item").nth(1).get_by_label("Subject")).to_be_focused()
    page.keyboard.type("Somebody new\n")
    expect(page.locator(".item.done")).to_have_count(2)
    assert [(one.action, one.undone) for one in library.review.history()] == [
        ("confirm", False),
        ("reject", True),
        ("correct", False),
    ]


def test_markup_stays_text_from_upload_to_every_page(page, library, write):
    page.goto("/sources")
    text = f"{MARKUP}\n\n玄奘翻译了《{MARKUP}经》，这是一句带标记的话。"
    page.locator("[type=file]").set_input_files(
        {"name": "<b>标记.txt", "mimeType": "text/plain", "buffer": text.encode()}
    )
    page.get_by_role("button", name="Upload").click()
    expect(page.locator("#uploaded")).to_contain_text("<b>标记.txt: added")
    expect(page.locator("#listed")).to_contain_text("uploads/<b>标记.txt")
    library.graph.import_(
        write({"edges.jsonl": [{"subject": "玄奘", "predicate": MARKUP, "object": MARKUP}]}) / "edges.jsonl"
    )
    page.goto("/memory")
    page.get_by_label("New memory").fill(f"玄奘 {MARKUP}")
    page.get_by_role("button", name="Keep").click()
    expect(page.locator(".memory")).to_have_count(1)
    for address in (
        "/memory",
        "/search?q=带标记的话",
        f"/?q={MARKUP}",
        "/entity?name=玄奘",
        "/entities",
        "/graph?name=玄奘",
        "/source?name=<b>标记.txt",
    ):
        page.goto(address)
        expect(page.locator("main")).to_contain_text("<img src=x")
        assert page.locator("main img, main b").count() == 0


def test_a_profile_edit_the_offline_switch_and_erasing(page, library, tmp_path):
    page.goto("/entity?name=玄奘")
    page.get_by_text("Edit the profile").click()
    page.locator("#profile").fill("【说明】三藏法师")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".profile")).to_contain_text("三藏法师")
    page.goto("/models")
    page.get_by_role("switch").check()
    expect(page.locator("#notice")).to_have_text("Saved.")
    page.get_by_label("Writing").fill("nonsense")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("provider/model")
    assert (tmp_path / "settings.toml").read_text("utf-8").split() == ["[models]", "offline", "=", "true"]
    library.memory.store("要删掉的话")
    page.goto("/memory")
    page.get_by_role("button", name="Erase").click()
    expect(page.locator(".alone")).to_contain_text("No memories here")


def test_every_page_is_in_chinese_on_request_and_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_role("button", name="中文").click()
    expect(page.locator("h1")).to_have_text("向资料提问")
    addresses = page.locator("nav a").evaluate_all("links => links.map(link => link.href)")
    for address in [*addresses, "/?q=玄奘翻译了什么？", "/search?q=长安&mode=all", "/entity?name=玄奘", "/nowhere"]:
        page.goto(address)
        assert (
            address,
            page.evaluate("document.documentElement.scrollWidth"),
            page.locator("html").get_attribute("lang"),
        ) == (address, 360, "zh-Hans")


def test_namesakes_are_offered_once_and_a_choice_is_shown_by_its_label(page, library, write):
    files = {
        "people.csv": "id,name,dynasty\n1,慧远,东晋\n2,慧远,隋\n3,昙邕,东晋\n4,灵璨,隋\n",
        "edges.csv": "source_id,source,relation,target_id,target\n1,慧远,teacher_of,3,昙邕\n2,慧远,teacher_of,4,灵璨\n",
    }
    library.add(write({"杂记.txt": "慧远撰写了《大乘义章》。"}, "notes"))
    library.graph.import_(write(files, "curated"))
    page.goto("/?q=慧远是谁？")
    listed = page.locator("main section").inner_text()
    assert (listed.count("东晋"), "#" in listed) == (1, False)
    choice = page.get_by_role("link", name="慧远 (东晋")
    label = choice.inner_text().partition(". ")[2]
    choice.click()
    expect(page.locator("h1")).to_have_text(label)
    expect(page.locator("h1")).to_be_focused()
    expect(page).to_have_title(f"{label} · youju")
    said = page.locator(".sentence", has_text="昙邕").first.inner_text()
    assert (said.startswith("慧远"), "|" in said, "source_id" in said) == (True, False, False)
    page.get_by_label("Ask a follow-up").fill("玄奘是谁？")
    page.keyboard.press("Enter")
    expect(page.locator(".thread li").last).to_have_text(label)
    assert page.goto("/entity?name=慧远").status == 300
    expect(page).to_have_title("Which one do you mean? · youju")
    expect(page.locator(".note")).to_contain_text("without saying which one")


def test_wiki_links_are_shown_as_plain_names(page):
    for address in ("/?q=僧肇是谁？", "/entity?name=僧肇", "/graph?name=僧肇", "/search?q=弟子&mode=all", "/review"):
        page.goto(address)
        expect(page.locator("main")).to_contain_text("鸠摩罗什")
        assert [mark for mark in ("[[", "]]") if mark in page.locator("main").inner_html()] == [], address


def test_an_upload_of_a_name_in_use_asks_first(page, library):
    page.goto("/sources")
    for text, shown in ((b"first", "a.txt: added"), (b"second", "uploaded before")):
        page.locator("[type=file]").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": text})
        page.get_by_role("button", name="Upload").click()
        expect(page.locator("#uploaded")).to_contain_text(shown)
    page.get_by_role("button", name="Keep both").click()
    expect(page.locator("#listed")).to_contain_text("uploads/a (2).txt")
    assert library.source("uploads/a.txt").text == "first"


def test_a_phone_shows_each_occurrence_s_source_the_graph_has_a_key_and_undo_says_so(page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto("/search?q=长安&mode=all")
    expect(page.locator(".concordance td:nth-child(4)").first).to_be_in_viewport()
    page.goto("/graph?name=僧肇")
    expect(page.locator("#key")).to_be_visible()
    page.goto("/review")
    expect(page.locator(".item").first).to_be_focused()
    page.keyboard.type("nu")
    expect(page.locator("#notice")).to_have_text("Undone.")
