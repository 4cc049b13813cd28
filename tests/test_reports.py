"""What every part's report must do on a phone, in the dark, and with scripts off."""

import json
import re
from functools import cache

import polars as pl
import pytest
from playwright.sync_api import expect

from wayworks import edge, fleet, joints, terminal
from wayworks.common.report import render_page
from wayworks.common.report.plots import coloured, curves, palette, quantity

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True, "offline": True}
DEMOS = {
    "terminal": lambda: terminal.demo(runs=5),
    "joints": joints.demo,
    "edge": edge.demo,
    "fleet": fleet.demo,
}
every_part = pytest.mark.parametrize(
    "part", [pytest.param(part, marks=[] if part == "terminal" else pytest.mark.slow) for part in DEMOS]
)

BOXES = """(root, selector) => [...root.querySelectorAll(selector)]
    .filter(each => each.textContent && each.getAttribute("opacity") !== "0")
    .map(each => ({text: each.textContent, ...each.getBoundingClientRect().toJSON()}))"""


@cache
def report_of(part):
    return DEMOS[part]().report()


@pytest.fixture
def open_page(browser, tmp_path):
    pages = []

    def open_page(html, **device):
        (tmp_path / "report.html").write_text(html, encoding="utf-8")
        pages.append(page := browser.new_page(**{**PHONE, **device}))
        page.goto((tmp_path / "report.html").as_uri())
        if device.get("java_script_enabled", True):
            page.evaluate("drawCharts(document).then(() => {})")
        return page

    yield open_page
    for page in pages:
        page.close()


def lightness(colour):
    return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3 / 255


def with_chart(spec):
    page = render_page("wayworks.common.report", "page.html", title="", headlines=[], assumptions={})
    chart = f'<figure class="chart"><div></div><script type="application/json">{json.dumps(spec)}</script>'
    return page.replace("<main>", f"<main>{chart}</figure>")


@every_part
def test_on_a_phone_nothing_is_cut_off_or_run_together(open_page, part):
    page = open_page(report_of(part))
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.locator(".chart svg").count() > 0
    for chart in page.locator(".chart svg").all():
        frame = chart.bounding_box()
        assert frame["width"] > 270
        for label in chart.evaluate(BOXES, ".role-legend-label text"):
            assert label["right"] <= frame["x"] + frame["width"] + 1
            assert not label["text"].endswith("…")
        for axis in chart.locator(".role-axis-label").all():
            labels = sorted(axis.evaluate(BOXES, "text"), key=lambda each: each["left"])
            for one, other in zip(labels, labels[1:], strict=False):  # noqa: RUF007
                assert other["left"] - one["right"] >= 3 or abs(other["top"] - one["top"]) > 8
    for table in page.locator(".table").all():
        if table.evaluate("box => box.scrollWidth > box.clientWidth + 1"):
            expect(table).to_have_class(re.compile("wide"))


@every_part
def test_in_the_dark_the_page_and_its_charts_are_light_on_dark_but_print_on_white(open_page, part):
    page = open_page(report_of(part), color_scheme="dark")
    paper, label = page.locator("body"), page.locator(".role-axis-label text").first
    assert lightness(paper.evaluate("each => getComputedStyle(each).backgroundColor")) < 0.15
    assert lightness(label.evaluate("each => getComputedStyle(each).fill")) > 0.6
    page.emulate_media(media="print")
    assert lightness(paper.evaluate("each => getComputedStyle(each).backgroundColor")) == 1


def test_with_scripts_off_the_page_says_why_charts_are_blank(open_page):
    page = open_page(report_of("terminal"), java_script_enabled=False)
    expect(page.locator("noscript p")).to_be_visible()


def test_a_tap_shows_the_figures_of_its_time(open_page):
    page = open_page(report_of("terminal"))
    chart = page.locator("#flow .chart").first
    chart.scroll_into_view_if_needed()
    hour = chart.locator("text", has_text="06:00").bounding_box()
    page.touchscreen.tap(hour["x"] + hour["width"] / 2 + 2, hour["y"] - 60)
    expect(page.locator("#vg-tooltip-element")).to_be_visible()
    expect(page.locator("#vg-tooltip-element")).to_contain_text("06:00Passengers screened")


def test_twenty_lines_have_twenty_colours_and_a_tap_finds_the_nearest_point(open_page):
    names = [f"A rather long name {number}" for number in range(20)]
    rows = pl.DataFrame([{"x": x, "y": 10 * y + x, "line": names[y]} for y in range(20) for x in range(5)])
    page = open_page(
        with_chart(curves(rows, quantity("x", "x"), quantity("y", "y"), coloured("line", palette(names))))
    )
    lines = page.locator(".mark-line path")
    assert len({line.evaluate("each => getComputedStyle(each).stroke") for line in lines.all()}) == 20
    top = min((line.bounding_box() for line in lines.all()), key=lambda box: box["y"])
    page.touchscreen.tap(top["x"] + top["width"] - 8, top["y"] + 1)
    expect(page.locator("#vg-tooltip-element")).to_contain_text(f"x4y194line{names[19]}")
