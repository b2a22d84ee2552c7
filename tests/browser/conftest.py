"""Fixtures that drive the dashboard in Chromium."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import launch
from tests.browser.server import ForkedServer

# Generous, because a first run compiles. A passing test waits only as long as it must.
PATIENCE_MILLISECONDS = 120_000


@pytest.fixture(scope="module")
def browser():
    """By module, so that Playwright's event loop is gone when other tests start their own."""
    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        yield launch(playwright) or pytest.skip("install Chromium, or run `playwright install chromium`")


@pytest.fixture
def new_page(browser):
    """Call it for a page in a browser context of its own, which is to say another visitor."""
    contexts = []

    def visit(**options):
        contexts.append(
            browser.new_context(viewport={"width": 1366, "height": 768}, reduced_motion="reduce", **options)
        )
        contexts[-1].set_default_timeout(PATIENCE_MILLISECONDS)
        return contexts[-1].new_page()

    yield visit
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A personal server. The tests of a module share it, and so its studies and its last tab."""
    with ForkedServer(tmp_path_factory.mktemp("server")) as running:
        yield running
