"""From a recipe to a journal's table, through a spreadsheet and a crash."""

import subprocess
import sys

import docx
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.server import ForkedServer
from tests.browser.steps import go_to, open_study, see_findings, settle, upload
from tests.paper import letters


def press(page, key):
    """The buttons, which hear the keys, are drawn a moment after the text."""
    settle(page)
    expect(page.get_by_role("button", name="Skip Shortcut")).to_be_enabled()
    page.wait_for_timeout(300)
    page.keyboard.press(key)


def reject(page, count):
    for number in range(1, count + 1):
        expect(page.get_by_text(f"Hit {number} of")).to_be_visible()
        press(page, "n")
    expect(page.get_by_text(f"checked, {count} rejected")).to_be_visible()


def step(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def downloaded(page, name, folder):
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name=name).first.click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_hits_are_rejected_and_restored_from_the_keyboard(server, page):
    open_study(page, server, "paper", letters.choice())
    reject(page, 2)
    for key, shows in (("ArrowLeft", "Hit 2 of"), ("u", "checked, 1 rejected")):
        press(page, key)
        expect(page.get_by_text(shows)).to_be_visible()


@pytest.mark.slow
def test_all_the_work_outlives_the_server_and_its_script_gives_the_same_numbers(page, tmp_path):
    corpus = letters.table()
    with ForkedServer(tmp_path) as server:
        page.goto(server.url)
        page.get_by_text("When a variant is chosen").click()
        upload(page, corpus.name, corpus.data)
        page.get_by_text("Particle placement", exact=True).click()
        see_findings(page)
        go_to(page, "Paper")
        reject(page, 5)

        step(page, "Code")
        table = pd.read_excel(downloaded(page, "Excel", tmp_path))
        table["pronoun"] = table["match"].str.contains(r"\bit\b")
        table.to_csv(tmp_path / "coded.csv", sep=";", index=False, encoding="cp1252")
        page.locator("input[type=file]").set_input_files(tmp_path / "coded.csv")
        expect(page.get_by_text("coded.csv are saved")).to_be_visible()

        step(page, "Count")
        page.get_by_role("button", name="Star this table").click()
        expect(page.get_by_role("button", name="Starred")).to_be_visible()
        step(page, "Model")
        page.get_by_label("The formula").fill("split ~ pronoun + scale(year) + (1 | document)")
        page.get_by_role("button", name="Fit", exact=True).click()
        expect(page.get_by_text("More split: having pronoun")).to_be_visible()
        first = downloaded(page, "CSV", tmp_path).read_bytes()
        assert docx.Document(downloaded(page, "Word", tmp_path)).tables[0].cell(1, 1).text == "251"

        address = page.url
        server.kill()
        server.start()
        page.goto(address)
        expect(page.get_by_text("5 of 256 hits checked, 5 rejected")).to_be_visible()
        step(page, "Model")
        expect(page.get_by_text("More split: having pronoun")).to_be_visible()
        step(page, "Write up")
        expect(page.get_by_text("5 were rejected")).to_be_visible()
        script = downloaded(page, "Script", tmp_path)
        assert "Traceback" not in server.log.read_text()
    (tmp_path / corpus.name).write_bytes(corpus.data)
    subprocess.run([sys.executable, script], cwd=tmp_path, check=True)
    assert (tmp_path / "remade/regression-1.csv").read_bytes() == first
    assert pd.read_csv(tmp_path / "remade/table-1.csv")["matches"].sum() == 251
