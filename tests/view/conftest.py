import pytest

from companion.events.actions import Understood
from companion.view.server import TableView
from tests.view.browser import FLAGS, PHONE, Screen, find_chromium
from tests.view.device import running
from tests.view.phone import PATIENCE, Phone


@pytest.fixture
def posted():
    return []


@pytest.fixture
def view(posted, tmp_path):
    """With no loop behind it. Every tap is taken, and its reading noted."""

    def post(tap):
        posted.append(tap.resolve())
        view.notify(0, Understood(posted[-1]))
        tap.finish()

    with TableView(post, "127.0.0.1", 0, tmp_path) as view:
        yield view


@pytest.fixture
def phone(view):
    """A phone that has joined."""
    phone = Phone(view.url)
    assert phone.join(view.code).status == 200
    return phone


@pytest.fixture
def device(tmp_path):
    with running(tmp_path) as device:
        yield device


@pytest.fixture(scope="module")
def browser():
    """One for all tests of a file. Playwright's event loop must not outlive them."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := find_chromium()):
        pytest.skip("chromium is not on PATH (apt install chromium)")
    playwright.expect.set_options(timeout=PATIENCE * 1000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture(scope="module")
def spare_pages():
    """A new browser context costs more than most tests, so they are wiped and used again."""
    return []


@pytest.fixture
def open_page(browser, spare_pages):
    """Each page is a phone of its own. A script error or a broken policy fails the test."""
    pages = []

    def open_page(url, size=PHONE):
        page = spare_pages.pop() if spare_pages else new_page(browser)
        pages.append(page)
        page.set_viewport_size(size)
        page.goto(url)
        return Screen(page)

    yield open_page
    faults = [fault for page in pages for fault in page.faults]
    for page in pages:
        page.goto("about:blank")
        page.context.clear_cookies()
        page.faults.clear()
    spare_pages.extend(pages)
    assert faults == []


def new_page(browser):
    page = browser.new_page(has_touch=True, reduced_motion="reduce")
    page.set_default_timeout(PATIENCE * 1000)
    faults = page.faults = []
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line))
    return page


@pytest.fixture
def screen(device, open_page):
    """A browser that has joined."""
    return open_page(device.view.join_url).ready()
