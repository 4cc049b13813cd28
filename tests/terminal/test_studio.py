"""The what-if page, served by the real command on this machine and used in Chromium."""

import re
import subprocess
import sys
import zipfile

import httpx
import polars as pl
import pytest
from playwright.sync_api import expect

from wayworks import terminal
from wayworks.terminal import example

TOKEN = "a-token-only-for-this-test"


def serve(*options):
    command = [sys.executable, "-m", "wayworks", "terminal", "serve", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        server.terminate()


@pytest.fixture(scope="module")
def address():
    yield from serve()


@pytest.fixture
def guarded():
    yield from serve("--token", TOKEN)


@pytest.fixture
def tab(browser, address):
    """Open the page. A script error, a dialog, or a request to anywhere else fails the test."""
    context, trouble = browser.new_context(viewport={"width": 1366, "height": 800}), []
    context.on(
        "request", lambda request: request.url.startswith((address, "blob:")) or trouble.append(request.url)
    )

    def tab():
        page = context.new_page()
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.goto(address)
        return page

    yield tab
    context.close()
    assert trouble == []


def says(page, text, place="#summary"):
    expect(page.locator(place)).to_contain_text(text, timeout=90_000)
    expect(page.locator("main")).to_have_attribute("aria-busy", "false", timeout=90_000)


def download(page, button, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def test_from_upload_through_a_what_if_and_a_plan_to_the_downloads(tab, tmp_path):
    page = tab()
    page.get_by_label("Terminal file").first.set_input_files(example.TERMINAL)
    page.get_by_label("Flight schedule").set_input_files(example.SCHEDULE)
    says(page, "130 flights")
    page.get_by_label("Passengers", exact=True).fill("-10")
    says(page, "There are 10% fewer passengers")
    page.get_by_role("button", name="Find the best plan").click()
    says(page, "lane-hours give 9", "#planned")

    workbook = download(page, "Download workbook", tmp_path)
    same = terminal.forecast(
        example.SCHEDULE, terminal=example.TERMINAL, lanes=workbook, scenario={"demand": 0.9}, runs=30
    )
    worst_wait = next(each.text for each in same.headlines() if each.topic == "Worst wait")
    says(page, worst_wait)
    assert worst_wait in download(page, "Download report", tmp_path).read_text(encoding="utf-8")


def test_it_works_by_keyboard_alone(tab):
    page = tab()

    def reach(selector):
        for _ in range(120):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    reach("#example")
    page.keyboard.press("Enter")
    says(page, "130 flights")
    reach("#demand")
    page.keyboard.press("ArrowRight")
    says(page, "5% more passengers")
    reach('[aria-label="Lanes at West from 06:00"]')
    page.keyboard.type("3")
    page.keyboard.press("Tab")
    says(page, "follow the given roster")
    expect(page.get_by_label("Lanes at West from 07:00")).to_be_focused()
    reach("#floor button")
    before = page.locator("#floor output").inner_text()
    page.keyboard.press("Space")
    expect(page.locator("#floor output")).not_to_have_text(before)


def test_errors_appear_beside_their_input(tab, write):
    page = tab()
    page.locator("#schedule").set_input_files(write("date,time\n2027-03-09,06:00\n2027-03-09,25:61\n"))
    says(page, 'schedule.csv, row 3, column "time"', "#schedule-error")
    page.locator("#schedule").set_input_files(
        write("departure,from\n2027-03-09 09:00,OSL\n2027-03-09 10:00,BGO\n")
    )
    says(page, "flights leave from BGO and OSL", "#airport-error")
    page.locator("#airport").fill("osl")
    page.keyboard.press("Tab")
    says(page, "1 flight with")
    page.locator("#counts").set_input_files(write("time,passengers\nnow,5\n", "counts.csv"))
    says(page, "counts.csv", "#counts-error")
    expect(page.locator("#summary")).to_be_empty()
    page.get_by_role("button", name="Start from the example").click()
    says(page, "130 flights")
    page.get_by_label("Lanes at East from 05:00").fill("40")
    page.keyboard.press("Tab")
    says(page, '"East" has only 12, and this opens 40', "#lanes-error")


def test_names_that_hold_html_or_formulas_stay_text(tab, write, tmp_path):
    name, page = "=1+<img src=x onerror=alert(1)></script>", tab()
    layout = (
        example.TERMINAL.read_text(encoding="utf-8")
        .replace('"Pier A"', f'"{name}"')
        .replace('"West"', f'"{name}"')
    )
    schedule = pl.read_csv(example.SCHEDULE, comment_prefix="#").with_columns(
        destination=pl.lit(name), airline=pl.lit(name)
    )
    page.locator("#terminal").set_input_files(write(layout, "<img src=x onerror=alert(1)>.toml"))
    page.locator("#schedule").set_input_files(write(schedule.write_csv()))
    says(page, name, "#roster")
    page.get_by_label("Passengers", exact=True).fill("40")
    says(page, name.upper(), "#flights")
    says(page, name, "#floor")
    assert page.locator("img").count() == 0
    book = zipfile.ZipFile(download(page, "Download workbook", tmp_path))
    assert not any(b"<f" in book.read(part) for part in book.namelist() if "worksheets/" in part)
    assert name not in download(page, "Download report", tmp_path).read_text(encoding="utf-8")


def test_two_tabs_do_not_disturb_each_other(tab, write):
    one, other = tab(), tab()
    one.get_by_role("button", name="Start from the example").click()
    other.locator("#schedule").set_input_files(write("departure\n2027-03-09 09:00\n"))
    says(one, "130 flights")
    says(other, "1 flight with")
    for page, change, flights in ((one, "20", "130 flights"), (other, "-20", "1 flight with")):
        page.get_by_label("Passengers", exact=True).fill(change)
        says(page, "20%")
        says(page, flights)


@pytest.mark.parametrize("width", [1366, 820])
def test_the_page_fits_a_laptop_and_a_tablet(tab, width):
    page = tab()
    page.set_viewport_size({"width": width, "height": 900})
    page.get_by_role("button", name="Start from the example").click()
    says(page, "130 flights")
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_other_hosts_and_origins_are_refused(address):
    assert httpx.post(f"{address}sessions", headers={"Origin": address.rstrip("/")}).status_code == 200
    for headers in (
        {"Host": "elsewhere.example"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "null"},
    ):
        assert httpx.post(f"{address}sessions", headers=headers).status_code == 403


def test_large_and_unmeasured_bodies_are_refused(address):
    session = f"{address}sessions/{httpx.post(f'{address}sessions').json()['name']}"
    assert httpx.put(f"{session}/files/schedule?filename=a", content=bytes(50_000_001)).status_code == 413
    assert httpx.put(f"{session}/files/schedule?filename=a", content=iter([b"time"])).status_code == 411


def test_no_path_that_a_client_names_is_opened(address):
    session = f"{address}sessions/{httpx.post(f'{address}sessions').json()['name']}"
    httpx.put(f"{session}/files/schedule", params={"filename": str(example.SCHEDULE)}, content=b"")
    assert "the file is empty" in httpx.post(f"{session}/forecast", json={}).json()["message"]
    for asked in ({"scenario": str(example.SCENARIO)}, {"choices": {"terminal": str(example.TERMINAL)}}):
        assert httpx.post(f"{session}/forecast", json=asked).json()["message"].startswith("The page")
    assert httpx.post(f"{address}sessions/unknown/forecast", json={}).status_code == 404


def test_a_token_is_asked_of_everyone_once_there_is_one(guarded):
    with httpx.Client(base_url=guarded) as client:
        assert (client.get("/").status_code, client.get("/?token=wrong").status_code) == (401, 401)
        assert client.get("/", params={"token": TOKEN}).status_code == 200
        assert client.post("/sessions").status_code == 200  # by the cookie


def test_another_address_needs_a_token():
    command = [sys.executable, "-m", "wayworks", "terminal", "serve", "--host", "127.0.0.2"]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=60)
    assert (done.returncode, "needs a token" in done.stderr) == (2, True)
