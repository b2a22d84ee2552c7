import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.steps import click_point, open_study, settle
from tests.drawing.awkward import MARKUP
from tests.pages.test_sweep import swept
from tkcore.studies.report.page import write_report


@pytest.mark.slow
def test_a_click_on_a_curve_chooses_its_L(page, server):
    open_study(page, server, "sweep", swept())
    point = page.locator(".js-plotly-plot .scatterlayer .trace").first.locator(".point").nth(1)
    assert "at L = 5" in click_point(page, point)
    expect(page).to_have_url(re.compile(r"[?&]L=5\b"))
    page.get_by_role("radio", name=re.compile(r"^2\b")).click()
    expect(page).to_have_url(re.compile(r"[?&]L=2\b"))
    settle(page)
    assert re.search(r"[?&]L=2\b", page.url)


def test_a_diagram_follows_the_theme_and_can_be_downloaded(page, server):
    page.goto(f"{server.url}/kernel_lab")
    page.get_by_label("First tree", exact=True).fill(f"(S {' '.join(MARKUP[:9])} 中文)")
    page.keyboard.press("Control+Enter")
    picture = page.get_by_alt_text(f"Tree diagram: S {' '.join(MARKUP[:9])} 中文")
    expect(picture).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Download").first.click()
    expect(page.get_by_text("Compile it with XeLaTeX")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_test_id("stPopoverBody").get_by_role("button", name="PDF").click()
    assert download.value.suggested_filename == "First-tree.pdf"
    assert download.value.path().read_bytes().startswith(b"%PDF")
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stPopoverBody")).to_be_hidden()
    page.emulate_media(color_scheme="dark")
    expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", "dark")
    shades = Image.open(io.BytesIO(picture.screenshot())).convert("L")
    assert shades.getpixel((2, 2)) < 40 < 180 < shades.getextrema()[1]


def test_the_report_draws_its_plots_offline(new_page, tmp_path):
    page, problems = new_page(offline=True), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("requestfailed", lambda request: problems.append(request.url))
    (tmp_path / "report.html").write_text(write_report(swept()), encoding="utf-8")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".plot:has(.scatterlayer .point)")).to_have_count(5)
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert problems == []
