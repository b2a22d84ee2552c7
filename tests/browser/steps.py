"""What a user does on every visit."""

from playwright.sync_api import expect

from tests.pages.harness import sample_study
from tkcore.studies.shelf import Shelf


def settle(page):
    """Wait until the page's script has run to its end."""
    expect(page.get_by_test_id("stMain").get_by_role("heading").first).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def go_to(page, title):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    expect(page).to_have_title(f"{title} · Fragment Explorer")
    settle(page)


def open_study(page, server, address, study=None):
    """Save a study, by default the sample's, on a personal server and open it at a page's address."""
    study_id = Shelf(server.home / "studies").add(study or sample_study())
    page.goto(f"{server.url}/{address}{'&' if '?' in address else '?'}study={study_id}")
    settle(page)
    return study_id
