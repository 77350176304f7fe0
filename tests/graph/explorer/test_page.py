import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def page(browser, server):
    """A page that must end with no script error, no dialog and no request to another server."""
    faults = []
    with browser.new_context(base_url=server.url) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog) or dialog.dismiss())
        page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
        yield page
    assert not faults


def test_from_search_to_sentences_by_keyboard(page):
    page.goto("/")
    expect(page.locator(".hub .concept").first).to_have_text("drought")
    page.keyboard.type("/dro")
    expect(page.get_by_role("option")).to_contain_text(["drought"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".cause .concept")).to_have_text(["heat", "irrigation"])
    for _ in range(4):  # each card has its concept and its sentences
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("aside h2")).to_have_text("irrigation → drought")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("irrigation")


def test_the_drawing_and_its_bookmarks(page):
    page.goto("/#concept=Droughts")
    expect(page.locator(".curve .line[d]")).to_have_count(3)
    left, centre, right = (
        page.locator(part).first.bounding_box()["x"] for part in (".cause .card", "h1", ".effect .card")
    )
    assert left < centre < right
    heat, irrigation = (page.locator(f".curve.{relation} .line").first for relation in ("causes", "reduces"))
    assert float(heat.get_attribute("stroke-width")) > float(irrigation.get_attribute("stroke-width"))
    assert len({line.evaluate("line => getComputedStyle(line).stroke") for line in (heat, irrigation)}) == 2

    page.locator(".effect .support").click()
    page.reload()
    expect(page.locator("aside h3")).to_have_text(["Stated: causes or increases", "Denied: causes or increases"])
    expect(page.locator("figure", has_text="🔥").locator("mark")).to_have_text(["droughts", "wildfires"])
    assert page.locator("figure", has_text="🔥").locator("mark").all_text_contents() == ["droughts", "wildfires"]
    expect(page.get_by_role("link", name="Fire report")).to_have_attribute("href", "https://example.org/fire")

    page.locator(".effect .concept").click()
    expect(page.locator("h1")).to_have_text("wildfire")
    page.go_back()
    expect(page.locator("h1")).to_have_text("drought")


def test_filters(page):
    page.goto("/#concept=drought")
    causes, where = page.locator(".cause .concept"), page.get_by_label("documents where")
    page.get_by_role("checkbox", name="reduces or prevents").uncheck()
    expect(causes).to_have_text(["heat"])
    page.get_by_role("checkbox", name="reduces or prevents").check()
    expect(causes).to_have_count(2)
    where.fill("year > 2020")
    where.press("Enter")
    expect(causes).to_have_text(["irrigation"])
    where.fill("month > 2")
    where.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("meta_year")
    page.goto("/#concept=drought&min_score=0.6")
    expect(causes).to_have_text(["heat"])


def test_paths(page):
    page.goto("/#concept=irrigation")
    page.get_by_role("link", name="paths from here").click()
    page.get_by_role("combobox", name="To", exact=True).fill("smoke")
    page.keyboard.press("Enter")
    expect(page.locator(".rows .concept")).to_have_text(["irrigation", "drought", "wildfire", "smoke"])
    expect(page.locator(".rows small")).to_contain_text("overall reduces or prevents")
    page.locator(".step").last.click()
    expect(page.locator("aside h2")).to_have_text("wildfire → smoke")


def test_a_miss_offers_near_concepts_and_markup_stays_text(page):
    page.goto("/#concept=smoek")
    page.get_by_role("alert").get_by_role("link", name="smoke").click()
    page.locator(".card", has_text="<img").locator(".support").click()
    expect(page.locator("figcaption")).to_contain_text("<b>bold</b>")
    expect(page.locator("#stage img, figcaption a, figcaption b")).to_have_count(0)


def test_a_short_drawing_in_a_narrow_window_leaves_room_for_its_link(page):
    page.set_viewport_size({"width": 700, "height": 850})
    page.goto("#concept=heat")
    link, key = (page.get_by_text(text).bounding_box() for text in ("paths from here", "A thicker line"))
    assert link["y"] + link["height"] <= key["y"]
