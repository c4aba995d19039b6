"""The page, in headless Chromium."""

import shutil
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright

LOST = "Bo had 24 figs but lost 6. How many are left?"
MARKUP = "</script><img src=x onerror=alert()><i>😀</i>"

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser, server):
    """At phone width. The test fails on a script error, a request to anywhere else, or sideways scrolling."""
    page, faults, requests = browser.new_page(viewport={"width": 360, "height": 740}), [], []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(server)
    yield page
    assert faults == []
    assert [url for url in requests if not url.startswith((server, "file:", "blob:"))] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.close()


def test_a_problem_is_solved_and_explored_by_keyboard(page):
    page.keyboard.press("Tab")
    page.keyboard.type(LOST)
    page.keyboard.press("Enter")
    expect(page.locator(".answer")).to_contain_text("Answer: 18")
    expect(page.locator(".steps li")).to_have_text(["24 − 6 = 18"])
    expect(page.locator(".detail")).to_contain_text("24 − 6 = 18")
    assert page.locator(".thought.kept").count() > 2 < page.locator(".thought.rejected").count()
    assert page.locator(".graph path").count() >= 3

    weights = "spans => spans.map(span => span.title)"
    before = page.locator(".words span").evaluate_all(weights)
    for key in ("Tab", "Tab", "ArrowUp", "ArrowUp"):  # past the other answers, into the graph, up to depth 0
        page.keyboard.press(key)
    expect(page.locator(".thought:focus")).to_have_text("24")
    expect(page.locator(".words")).to_have_text(LOST.lower())
    assert page.locator(".words span").evaluate_all(weights) != before


def test_markup_stays_text_on_the_page_and_in_a_saved_one(page, sumwise, tmp_path):
    def is_shown_as_text():
        expect(page.locator("#result .problem")).to_have_text(f"{MARKUP} {LOST}")
        expect(page.locator("mark")).to_have_text(["24", "6"])
        expect(page.locator(".thought.final")).to_be_visible()
        return page.locator("img, i").count() == 0

    page.get_by_label("Type a word problem").fill(f"{MARKUP} {LOST}")
    page.get_by_role("button", name="Solve").click()
    assert is_shown_as_text()
    sumwise("solve", f"{MARKUP} {LOST}", "--explain", tmp_path / "why.html")
    page.goto((tmp_path / "why.html").as_uri())
    assert is_shown_as_text()


def test_a_dropped_worksheet_is_reviewed_and_downloaded(page):
    content = f"text,answer\n{LOST},18\n{MARKUP},3\n{LOST},30\n"
    drop = """content => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([content], "week.csv"));
        document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    page.evaluate(drop, content)
    expect(page.locator(".rows .badge")).to_have_text(["disagrees", "unsure", "agrees"])
    assert page.locator("img, i").count() == 0
    with page.expect_download() as download:
        page.get_by_role("link", name="Excel").click()
    with Path(download.value.path()).open("rb") as file:
        verdicts = [row[3] for row in openpyxl.load_workbook(file).active.values]
    assert verdicts == ["sumwise_verdict", "agrees", "unsure", "disagrees"]
    page.get_by_role("button", name="Show the working").first.click()
    expect(page.locator(".answer")).to_contain_text("18")


def test_a_class_shows_a_wrong_key_first_and_what_was_skipped(page):
    content = f"Week 3\nQuestion,Key,Amy,Ben\n20 + 6,26,25,26\n{LOST},19,18,\n"
    drop = """content => {
        const dataTransfer = new DataTransfer();
        for (const name of ["class.csv", "other.csv"]) dataTransfer.items.add(new File([content], name));
        document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    page.evaluate(drop, content)
    badges = ["check the key", "unsure", "no answer given", "disagrees", "agrees"]
    expect(page.locator(".rows .badge")).to_have_text(badges)
    expect(page.locator(".notice")).to_contain_text(['pupils "Amy", "Ben"; key "Key"', "Week 3"])
    expect(page.locator("#worksheet .error")).to_contain_text("Skipped other.csv")


def test_a_file_that_cannot_be_read_says_why(page):
    page.locator("#file").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": b"a,b\n1,2"})
    expect(page.get_by_role("status")).to_contain_text("no column called text")
