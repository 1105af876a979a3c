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
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking"]
        )


@pytest.fixture(scope="package")
def tab(browser):
    """The tests share one tab, which is far quicker than opening one each, and its complaints."""
    page, complaints = browser.new_page(offline=True, reduced_motion="reduce"), []

    def fetched(request):
        if not request.is_navigation_request() or not request.url.startswith("file:"):
            complaints.append(f"a request for {request.url}")

    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("request", fetched)
    return page, complaints


@pytest.fixture
def visit(tab, tmp_path):
    """Opens a file, or a page's text."""
    page, complaints = tab
    complaints.clear()

    def visit(source, fragment="", viewport=None, color_scheme="light"):
        if isinstance(source, str):
            (tmp_path / "page.html").write_text(source, encoding="utf-8")
            source = tmp_path / "page.html"
        page.mouse.move(0, 0)
        page.set_viewport_size(viewport or {"width": 1280, "height": 720})
        page.emulate_media(color_scheme=color_scheme)
        if page.goto(source.as_uri() + fragment) is None:  # only the fragment was new
            page.reload()
        if page.locator("#story").count():
            page.wait_for_selector("#story section")
        return page

    yield visit
    assert complaints == []
