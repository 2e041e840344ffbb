"""The site of the stored runs in headless Chromium, on a laptop and on a phone."""

import io
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from matplotlib.image import imread
from playwright.sync_api import sync_playwright

from made_up import block, start_of, write
from pace25519 import atomic, report, store
from support import ROOT

pytestmark = pytest.mark.slow
LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 720}
SCRIPT = "<script>alert(1)</script>"
# The tables in which the name, or the first figure after it, ends beyond the screen.
HIDDEN_FIGURES = """() => [...document.querySelectorAll('div.table')].filter(table => {
    const shown = [...table.querySelectorAll('tbody tr:first-child td')].filter(cell => cell.offsetWidth);
    const heads = [...table.querySelectorAll('thead th')].filter(cell => cell.offsetWidth).slice(1);
    const cycles = shown[heads.findIndex(head => head.innerText.includes('cycles'))];
    const figure = cycles || shown.find(cell => /^[0-9.]+\\b/.test(cell.innerText) && cell.matches('.number, .winner'));
    return figure && figure.getBoundingClientRect().right > innerWidth;
}).map(table => table.id)"""

# The summary's cells that are hidden, or whose column's heading is. In a card, a cell bears that heading itself.
UNEXPLAINED_CELLS = """() => [...document.querySelectorAll('#summary td')].filter(cell => {
    const head = cell.closest('table').tHead.rows[0].cells[cell.cellIndex];
    const own = getComputedStyle(cell, '::before').content.includes(head.textContent.trim());
    return !(cell.offsetWidth && (head.offsetWidth || own));
}).map(cell => cell.textContent)"""

# The words in the summary's cells that lie on two lines. A line may end after a hyphen or a slash.
BROKEN_WORDS = """() => [...document.querySelectorAll('#summary :is(th, td)')].flatMap(cell => {
    const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT), broken = [];
    while (walker.nextNode()) for (const word of walker.currentNode.data.matchAll(/[A-Za-z0-9.]+/g)) {
        const range = document.createRange();
        range.setStart(walker.currentNode, word.index);
        range.setEnd(walker.currentNode, word.index + word[0].length);
        if (range.getClientRects().length > 1) broken.push(word[0]);
    }
    return broken;
})"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It lies below the server's root, as on a project's page."""
    folder = tmp_path_factory.mktemp("served") / "below"
    atomic.replace_set(folder, report.site(store.load([ROOT / "results"])))
    return folder


@pytest.fixture(scope="module")
def browser(need):
    need("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def served(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder.parent)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/{folder.name}/"
        server.shutdown()


@pytest.fixture
def visit(browser, folder):
    """Opens the overview. The test fails if a page complains, runs a script or loads anything from elsewhere."""
    problems = []

    def open_page(viewport, base=None, **options):
        base, page = base or f"{folder.as_uri()}/", browser.new_page(viewport=viewport, **options)
        page.on("request", lambda request: request.url.startswith(base) or problems.append(request.url))
        for event in ("dialog", "pageerror", "requestfailed", "console"):
            page.on(event, lambda problem: problems.append(repr(problem)))
        page.goto(f"{base}index.html")
        return page

    yield open_page
    assert not problems


def bottom(locator):
    box = locator.bounding_box()
    return box["y"] + box["height"]


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE])
def test_the_first_screen_has_a_ratio_to_a_named_rival(visit, viewport):
    page = visit(viewport)
    assert bottom(page.locator("#table-summary td", has_text="than lib25519").first) <= viewport["height"]
    assert page.evaluate(UNEXPLAINED_CELLS) == []
    assert page.evaluate(BROKEN_WORDS) == []


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE])
def test_every_page_fits_the_width_and_keeps_its_menus_in_reach(visit, served, viewport):
    page = visit(viewport, served)
    titles = page.locator("nav.pages a").all_inner_texts()
    assert len(titles) > 2
    for title in titles:
        page.locator("nav.pages").get_by_role("link", name=title, exact=True).click()
        page.wait_for_load_state()
        assert page.locator("h1").inner_text() == title
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
        assert page.evaluate(HIDDEN_FIGURES) == []
        assert page.evaluate("Math.min(...[...document.images].map(image => image.naturalWidth), 1e9)") in range(1, 999)
        page.evaluate("scrollTo(0, document.body.scrollHeight)")
        assert 0 < bottom(page.locator("nav.sections")) < viewport["height"] / 2
        page.get_by_text("Downloads", exact=True).click()
        for link in (page.locator("nav.pages a").first, page.get_by_role("link", name="measurements.csv")):
            assert 0 < bottom(link) < viewport["height"]
        page.get_by_text("Downloads", exact=True).click()


def test_a_compiler_links_to_its_flags_and_a_folded_table_opens(visit):
    page = visit(LAPTOP)
    page.locator("nav.pages a").last.click()
    folded = page.locator("details.table").first
    assert not folded.locator("table").is_visible()
    page.goto(f"{page.url}#{folded.locator('div[id]').get_attribute('id')}")
    assert bottom(page.locator("header")) <= folded.locator("summary").bounding_box()["y"] < LAPTOP["height"]
    folded.locator("td a").first.click()
    flags = page.locator(":target")
    assert "-march=native" in flags.inner_text()
    assert bottom(page.locator("header")) <= flags.bounding_box()["y"] < LAPTOP["height"]


@pytest.mark.parametrize(("scheme", "bright"), [("light", True), ("dark", False)])
def test_plots_follow_dark_mode(visit, scheme, bright):
    picture = imread(io.BytesIO(visit(LAPTOP, color_scheme=scheme).locator("#machines img").screenshot()))
    assert (picture[..., :3].mean() > 0.5) == bright


def test_markup_in_a_name_is_shown_and_not_run(visit, tmp_path):
    data = write(tmp_path / "data", block(SCRIPT, "cycles 59 5", start=start_of("crypto_sign/ed25519", SCRIPT)))
    atomic.replace_set(tmp_path / "site", report.site(store.load([data])))
    assert SCRIPT in visit(LAPTOP, f"{tmp_path.as_uri()}/site/").locator("#summary table").inner_text()
