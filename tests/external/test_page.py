"""The memo in Chromium and through pandoc."""

import html
import io
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from conftest import biomat
from PIL import Image
from playwright.sync_api import sync_playwright

AUTHOR = "<b>A|B</b> *x*"
RECIPIENT = '"Q" -- $a$ ^b^ ~c~ @d &amp; `e` [f](g) \\ ...'
NO_BACKGROUND_TRAFFIC = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=NO_BACKGROUND_TRAFFIC)


def opened(browser, flags, width=1200):
    """The page, moved away from its folder, and all that it has asked for or complained of."""
    biomat(f"{flags} --out out")
    alone = Path("out/memo.html").rename("alone.html").resolve().as_uri()
    page, events = browser.new_page(viewport={"width": width, "height": 900}), []
    page.on("request", lambda request: request.url == alone or events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", events.append)
    page.goto(alone)
    return page, events


def test_the_slider_changes_the_picture_and_nothing_leaves_the_page(browser):
    page, events = opened(browser, "--seed 42")
    pictures = set()
    for iteration in "3210":
        assert page.inner_text("#shown") == iteration
        pictures.add(page.locator("#frame").screenshot())
        page.press("#slider", "ArrowLeft")
    assert len(pictures) == 4
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth > 0).length") == 9
    assert events == []


@pytest.mark.parametrize("flags", ["--seed 42", "--init gosper-gun --iters 99", "sweep --density 0.2,0.6"])
def test_it_fits_a_phone(browser, flags):
    page, _ = opened(browser, flags, width=360)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize("flags", ["mat.png", "mat.png " * 6 + "--times 0:5:1 --scale 1mm", "mat.png " * 50])
def test_a_measurement_fits_a_phone_and_prints_on_three_pages(browser, flags):
    Image.radial_gradient("L").save("mat.png")
    page, events = opened(browser, f"measure {flags} --threshold 0.5 --size 100", width=360)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360 and events == []
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    page.pdf(path="memo.pdf", format="Letter")
    text = subprocess.run(["pdftotext", "-l", "3", "memo.pdf", "-"], check=True, capture_output=True, text=True).stdout
    assert "but not why" in " ".join(text.split())


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize(
    "flags", ["--seed 42", "--seed 1 --size 4096 --iters 20", "--init mat.png --threshold 0.5 --iters 100"]
)
def test_the_body_prints_on_three_pages(browser, flags, paper):
    Image.radial_gradient("L").save("mat.png")
    opened(browser, flags)[0].pdf(path="memo.pdf", format=paper)
    text = subprocess.run(["pdftotext", "-l", "3", "memo.pdf", "-"], check=True, capture_output=True, text=True).stdout
    assert "or species" in " ".join(text.split())


def test_a_users_text_comes_out_as_typed_and_word_gets_the_figures(browser):
    page, _ = opened(browser, f"--seed 42 --author '{AUTHOR}' --to '{RECIPIENT}' --memo MEMO.md")
    subprocess.run(["pandoc", "--fail-if-warnings", "MEMO.md", "-o", "memo.docx"], check=True)
    plain = subprocess.run(["pandoc", "memo.docx", "-t", "plain"], check=True, capture_output=True, text=True).stdout
    for text in (page.inner_text("body"), plain):
        assert f"From: {AUTHOR}" in text and f"To: {RECIPIENT}" in text
    assert sum(name.endswith(".png") for name in zipfile.ZipFile("memo.docx").namelist()) == 9


@pytest.mark.parametrize("author", ["www.nps.gov/a_b", "https://nps.gov/a_b*c", "a_b@nps.gov", AUTHOR, RECIPIENT])
def test_a_users_text_comes_out_as_typed_on_github(author):
    biomat(f"--seed 42 --author '{author}'")
    extensions = ["-e", "autolink", "-e", "strikethrough", "-e", "table"]
    page = subprocess.run(["cmark-gfm", *extensions, "MEMO.md"], check=True, capture_output=True, text=True).stdout
    assert f"From: {author}\n" in html.unescape(re.sub("<[^>]*>", "", page))


@pytest.mark.parametrize("flags", ["--seed 42", "--seed 1 --size 900", "--init gosper-gun"])
def test_each_svg_looks_like_its_png(browser, flags):
    biomat(f"{flags} --emit all,svg")
    svgs = sorted(Path("output").resolve().glob("*.svg"))
    assert len(svgs) >= 4
    for svg in svgs:
        png = Image.open(svg.with_suffix(".png")).convert("RGB")
        page = browser.new_page(viewport={"width": png.width, "height": png.height})
        page.goto(svg.as_uri())
        shot = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
        # plotters sets words a little smaller and lower in an SVG, so they are compared by their ink.
        boxes = page.evaluate("[...document.querySelectorAll('text')].map(text => text.getBoundingClientRect())")
        places = []
        for box in boxes:
            x, y = (0.15 * box[side] + 4 for side in ("width", "height"))
            corners = box["left"] - x, box["top"] - y, box["right"] + x, box["bottom"] + y
            places.append(tuple(np.clip(corners, 0, png.size * 2).astype(int).tolist()))
            own, other = ((255 - np.asarray(picture.crop(places[-1]), int)).sum() for picture in (png, shot))
            assert 0.6 < own / other < 1.6, svg.name
        for place in places:
            png.paste("white", place), shot.paste("white", place)
        # Averaging blocks forgives how each program smooths its lines.
        gaps = np.abs(np.subtract(*(np.asarray(picture.reduce(16), int) for picture in (png, shot))))
        assert len(places) >= 3 and gaps.mean() < 2 and gaps.max() < 64, svg.name
