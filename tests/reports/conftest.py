"""A real headless Chromium, in which any console message or network request fails the test."""

import os
import shutil

import pytest

BROWSERS = ["chromium", "chromium-browser", "google-chrome", "chrome"]


@pytest.fixture(scope="package")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium is on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a file, or a page's text."""
    complaints, pages = [], []

    def fetched(request):
        if not request.is_navigation_request() or not request.url.startswith("file:"):
            complaints.append(f"a request for {request.url}")

    def visit(source, fragment="", **options):
        if isinstance(source, str):
            path = tmp_path / f"page{len(pages)}.html"
            path.write_text(source, encoding="utf-8")
            source = path
        page = browser.new_page(offline=True, reduced_motion="reduce", **options)
        pages.append(page)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("request", fetched)
        page.goto(source.as_uri() + fragment)
        if page.locator("#story").count():
            page.wait_for_selector("#story section")
        return page

    yield visit
    for page in pages:
        page.close()
    assert complaints == []
