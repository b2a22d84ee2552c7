"""Jobs and studies outlive a reload, a closed tab and a killed server, and visitors keep apart."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.server import ForkedServer
from tests.browser.steps import go_to, settle, upload
from tkcore import SAMPLE
from tkcore.server.shelf import Shelf

GATED = [str(Path(__file__).with_name("gated.py"))]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with ForkedServer(tmp_path_factory.mktemp("personal"), GATED) as running:
        yield running


def main(page):
    return page.get_by_test_id("stMain")


def sidebar(page):
    return page.get_by_test_id("stSidebar")


def load_sample(page, name):
    """On the Data page, under another name."""
    settle(page)
    upload(page, f"{name}.tsv", SAMPLE.read_bytes())
    expect(sidebar(page)).to_contain_text(name)


def start_training(page, name):
    load_sample(page, name)
    go_to(page, "Train")
    if "study=" in page.url:
        page.get_by_role("button", name="Study the loaded trees instead").click()
        expect(main(page)).to_contain_text(f"{name}: 655 trees")
        page.wait_for_url(f"**study={name}*")
        settle(page)
    page.locator(".st-key-train button").click()
    expect(main(page)).to_contain_text("Held at the gate")


def release(server, name):
    (server.folder / f"{name}.go").touch()


def scores(page, name):
    expect(page.get_by_role("heading", name=f"Results: {name}")).to_be_visible()
    expect(page.get_by_test_id("stMetricValue")).to_have_count(4)
    return page.get_by_test_id("stMetricValue").all_inner_texts()


@pytest.mark.slow
def test_training_survives_a_reload_and_a_closed_tab(server, page):
    page.goto(server.url)
    start_training(page, "survivor")
    page.reload()
    expect(main(page)).to_contain_text("Held at the gate")
    expect(sidebar(page)).to_contain_text("655 trees")

    context = page.context
    page.close()
    page = context.new_page()
    page.goto(f"{server.url}/train")
    expect(main(page)).to_contain_text("Held at the gate")
    release(server, "survivor")
    assert len(scores(page, "survivor")) == 4


@pytest.mark.slow
def test_a_cancelled_training_saves_nothing_and_can_be_run_again(server, page):
    page.goto(server.url)
    start_training(page, "halted")
    page.get_by_role("button", name="Cancel").click()
    expect(main(page)).to_contain_text("Cancelled: ")
    assert not [
        each
        for each in Shelf(server.home / "studies").listings()
        if each.summary.name == "halted" and each.summary.settings
    ]
    release(server, "halted")
    page.get_by_role("button", name="Run again").click()
    assert len(scores(page, "halted")) == 4


@pytest.mark.slow
def test_two_tabs_train_at_once_and_each_keeps_its_study(server, page):
    page.goto(server.url)
    start_training(page, "west")
    other = page.context.new_page()
    other.goto(server.url)
    start_training(other, "east")
    release(server, "east")
    scores(other, "east")
    expect(main(page)).to_contain_text("Held at the gate")
    release(server, "west")
    scores(page, "west")
    other.reload()
    scores(other, "east")


@pytest.mark.slow
def test_after_a_crash_studies_reopen_and_the_interrupted_job_runs_again(server, page):
    page.goto(server.url)
    start_training(page, "finished")
    release(server, "finished")
    before, address = scores(page, "finished"), page.url
    go_to(page, "Data")
    start_training(page, "unlucky")
    page.goto("about:blank")
    server.kill()
    server.start()

    page.goto(address)
    assert scores(page, "finished") == before
    go_to(page, "Studies")
    expect(main(page)).to_contain_text("Interrupted: Training unlucky")
    release(server, "unlucky")
    page.get_by_role("button", name="Run again").click()
    page.get_by_role("button", name="Finished: Training unlucky").click()
    assert scores(page, "unlucky") == before


def test_a_bug_shows_a_plain_message_and_leaves_its_details_in_the_log(server, page):
    (server.folder / "bug").touch()
    try:
        page.goto(f"{server.url}/studies")
        expect(main(page)).to_contain_text("Something went wrong in Fragment Explorer")
    finally:
        (server.folder / "bug").unlink()
    expect(main(page)).not_to_contain_text("ZeroDivisionError")
    assert "ZeroDivisionError" in server.log.read_text()


@pytest.mark.slow
def test_visitors_of_a_shared_server_queue_and_see_only_their_own_work(tmp_path, new_page):
    with ForkedServer(
        tmp_path, GATED, TKCORE_SHARED="1", TKCORE_NO_TOKEN="1", TKCORE_RUNNING_JOBS="1"
    ) as server:
        ada, ben = new_page(), new_page()
        ben.goto(server.url)
        load_sample(ben, "bens")
        ada.goto(server.url)
        start_training(ada, "adas")
        ben.goto(ada.url)
        expect(main(ben)).to_contain_text("bens: 655 trees")
        expect(sidebar(ben)).not_to_contain_text("adas")
        settle(ben)
        ben.locator(".st-key-train button").click()
        expect(main(ben)).to_contain_text("Waiting for other jobs")
        release(server, "adas")
        release(server, "bens")
        scores(ben, "bens")
        ada.reload()
        scores(ada, "adas")

        ben.goto(ada.url)
        expect(main(ben)).to_contain_text("not in your workspace")
        go_to(ben, "Studies")
        expect(main(ben)).to_contain_text("bens")
        expect(main(ben)).not_to_contain_text("adas")
        expect(main(ben)).not_to_contain_text(str(server.home))
