"""The workspace as a planner uses it, served by the real command and shown in Chromium."""

import datetime as dt
import json
import re
import shutil
import tomllib
import zipfile

import httpx
import polars as pl
import pytest
from playwright.sync_api import expect

from tests.terminal.studio.serving import IS_IDLE, Server, add_example, run_typed
from wayworks import terminal
from wayworks.common.workbooks import workbook_bytes
from wayworks.terminal import example
from wayworks.terminal.studio.views import VIEWS

pytestmark = pytest.mark.slow

WAIT_MS = 120_000
WHAT_IF = "/what-ifs?what_if=scenario.toml"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    expect.set_options(timeout=WAIT_MS)
    server = Server(tmp_path_factory.mktemp("browser") / "project")
    yield server
    server.stop()


@pytest.fixture
def empty(server):
    return server.emptied()


@pytest.fixture
def folder(empty):
    return add_example(empty)


@pytest.fixture
def tab(browser, server):
    """Open a view. A script error, a dialog, or a request to anywhere else fails the test."""
    context, trouble = (
        browser.new_context(base_url=server.address, viewport={"width": 1366, "height": 900}),
        [],
    )
    context.set_default_timeout(WAIT_MS)
    context.on(
        "request", lambda sent: sent.url.startswith((server.address, "blob:")) or trouble.append(sent.url)
    )

    def tab(address):
        page = context.new_page()
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.goto(address)
        return idle(page)

    yield tab
    context.close()
    assert trouble == []


def idle(page):
    page.wait_for_function(IS_IDLE)
    return page


def says(page, text, place="main"):
    expect(page.locator(place).first).to_contain_text(text)
    idle(page)


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Tab")
    idle(page)


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()
    idle(page)


def add(page, label, path):
    page.get_by_label(label, exact=True).set_input_files(path)
    idle(page)


def figure(page, key):
    return float(idle(page).locator(f'[data-measure="{key}"] b').first.inner_text().replace(",", ""))


def download(page, name, folder):
    with page.expect_download() as started:
        page.get_by_label(f"Download {name}").click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def drop(page, path, place):
    """As from the desktop: the browser itself makes the events, and reads the file."""
    box, session = page.locator(place).bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send(
            "Input.dispatchDragEvent", {"type": kind, "x": box["x"] + 40, "y": box["y"] + 20, "data": data}
        )


def hourly_counts(first, hours):
    times = [first + dt.timedelta(hours=hour) for hour in range(hours)]
    return "time,passengers\n" + "".join(
        f"{time:%Y-%m-%d %H:%M},{40 + 5 * (time.hour % 7) + time.day}\n" for time in times
    )


def small_airport(folder, *, counted_hours):
    """Three weeks of hourly flights from 1 March 2021."""
    first = dt.datetime(2021, 3, 1)
    flights = "".join(f"{first + dt.timedelta(hours=hour):%Y-%m-%d %H:%M},100\n" for hour in range(21 * 24))
    (folder / "schedule.csv").write_text(f"departure,seats\n{flights}")
    (folder / "counts.csv").write_text(hourly_counts(first, counted_hours))


def test_from_a_dropped_file_to_figures_that_the_download_and_the_command_share(tab, empty, tmp_path):
    page = tab("/")
    drop(page, example.SCHEDULE, "#schedule")
    says(page, "Ready to forecast")
    add(page, "Terminal", example.TERMINAL)
    press(page, "What-ifs", "link")
    page.get_by_label("Name of the what-if").fill("Quieter")
    press(page, "Create")
    page.get_by_label("Passengers, times the forecast, slider").fill("0.9")
    says(page, "There are 10% fewer passengers")

    out = run_typed(page.locator(".command pre").text_content(), empty, tmp_path / "out")
    assert download(page, "report", tmp_path).read_bytes() == (out / "report.html").read_bytes()
    summary = json.loads((out / "summary.json").read_text())
    assert figure(page, "passengers") == round(summary["passengers"])
    press(page, "Side by side", "link")
    row = page.locator('[data-measure="passengers"] b').all_inner_texts()
    assert row == [f"{summary['scenario'][each]['passengers']:,.0f}" for each in ("baseline", "what_if")]


def test_closing_lanes_in_a_roster_keeps_its_times_and_lengthens_the_waits(tab, folder):
    page = tab("/forecast")
    usual = figure(page, "late")
    press(page, "Rosters", "link")
    press(page, "Copy the usual roster")
    assert figure(page, "late") == usual
    enter(page, "West from 04:15: open", "7")
    enter(page, "West from 05:15: open", "10")
    assert figure(page, "late") > usual
    press(page, "West from 08:30: split")
    enter(page, "West from 09:45: time", "0905")
    west = pl.read_csv(next((folder / "rosters").iterdir())).filter(place="West")
    assert west.select(pl.col("start").str.slice(11), "servers").rows() == [
        ("00:00", 4), ("04:15", 7), ("05:15", 10), ("08:30", 8), ("09:05", 8), ("11:00", 4),
    ]  # fmt: skip


def test_a_real_airport_opens_on_a_day_that_it_has_and_its_plan_downloads_with_lanes(
    tab, empty, real_data, tmp_path
):
    page = tab("/files")
    add(page, "Flight schedule", real_data / "airports/DCA/flights.csv")
    add(page, "Passenger counts", real_data / "airports/DCA/security.csv")
    press(page, "Forecast", "link")
    says(page, "Friday 31 December 2021")
    page = tab("/plan?date=2021-11-24")
    hours, report = figure(page, "hours security"), download(page, "report", tmp_path).read_text()
    assert f"With {hours:,.0f} lane-hours" in report
    assert "Lanes to open" in report


def test_counts_to_the_schedules_end_open_on_its_last_day_and_are_scored(tab, empty):
    small_airport(empty, counted_hours=21 * 24)
    page = tab("/files?date=2027-06-15&days=7")
    press(page, "Forecast", "link")
    says(page, "Sunday 21 March 2021")
    press(page, "Accuracy", "link")
    says(page, "off on average")
    assert "--" not in page.locator(".report").inner_text()


def test_a_readers_questions_are_buttons_and_their_answers_are_saved(tab, empty, write):
    def flights(day):
        return pl.DataFrame(
            {
                "Wheels": [f"2027-03-{day} 09:00"] * 2,
                "Noted": ["x", "y"],
                "origin": ["OSL", "BGO"],
                "to": "TRD",
            }
        )

    page = tab("/files")
    add(page, "Flight schedule", write(flights(11).write_csv()))
    assert "--" not in page.locator("main").inner_text()
    page.get_by_role("button", name="Wheels").click()
    add(
        idle(page),
        "Flight schedule",
        write(workbook_bytes({"Winter": flights(12), "Spring": flights(13)}), "both.xlsx"),
    )
    assert "--" not in page.locator("main").inner_text()
    press(page, "both.xlsx", "link")
    says(page, "2027-03-12 09:00", "#preview")
    press(page, "Spring")
    press(page, "OSL")
    press(page, "Forecast", "link")
    says(page, "OSL, Saturday 13 March 2027")
    assert "--" not in page.locator(".report").inner_text()
    saved = tomllib.loads((empty / "wayworks.toml").read_text())["inputs"]
    assert saved == {"runs": 5, "columns": {"departure": "Wheels"}, "sheet": "Spring", "airport": "OSL"}


def test_no_old_figure_stands_after_a_wrong_day_too_many_lanes_or_a_stop(tab, folder, server):
    page = tab("/forecast")
    before, shown = figure(page, "passengers"), page.locator("[data-measure]")
    enter(page, "Day", "2027-07-01")
    says(page, "has no flights on 2027-07-01", ".problem")
    assert (shown.count(), "--" in page.locator("main").inner_text()) == (0, False)
    page.go_back()
    says(page, "130 flights")
    press(page, "Rosters", "link")
    press(page, "Copy the usual roster")
    enter(page, "East from 05:15: open", "40")
    says(page, '"East" has only 12', ".problem")
    assert shown.count() == 0
    enter(page, "East from 05:15: open", "12")

    server.stop()
    expect(page.locator("#offline")).to_be_visible()
    assert shown.count() == 0
    enter(page, "Row 1 from 00:00: open", "17")
    says(page, "Not saved", ".saving")
    server.start()
    expect(page.locator("#offline")).to_be_hidden()
    expect(shown.first).to_be_visible()
    assert figure(page, "hours check-in") == 24 * 59
    press(page, "Forecast", "link")
    assert figure(page, "passengers") == before


def test_work_outlasts_reload_and_back_even_if_it_cannot_yet_be_saved(tab, folder):
    page = tab("/plan")
    enter(page, "Share", "0.9")
    says(page, "target of 90%")
    press(page, "Terminal", "link")
    enter(page, "West: Lanes", "3")
    says(page, "Not saved yet", ".saving")
    page.get_by_label("East: Per lane and hour").fill("200")
    page.reload()
    expect(page.get_by_label("West: Lanes")).to_have_value("3")
    enter(page, "West: Lanes", "13")
    expected = re.sub(r'(East security", lanes.*)195', r"\g<1>200", example.TERMINAL.read_text())
    assert (folder / "terminal.toml").read_text() == expected.replace(" lanes = 12", " lanes = 13", 1)
    page.go_back()
    expect(page.get_by_label("Share", exact=True)).to_have_value("0.9")
    press(page, "History", "link")
    says(page, "lanes = 13", "ins")
    page.locator("details", has_text="terminal.toml").get_by_role("button", name="Restore").last.click()
    says(page, "2 earlier versions")
    assert (folder / "terminal.toml").read_bytes() == example.TERMINAL.read_bytes()


def test_a_what_if_keeps_its_airline_and_checkpoint_when_files_change(tab, folder, write):
    page = tab(WHAT_IF)
    press(page, "Add cancellation")
    says(page, "would cancel every flight", ".saving")
    assert page.locator("[data-measure]").count() == 0
    enter(page, "cancellation 1: Airline", "XC")
    changes = page.locator(".headlines dd").first.inner_text()
    assert re.search(r"Closed at West.*Cancelled: \d\d flights", changes)
    press(page, "Files", "link")
    add(page, "Passenger counts", write(hourly_counts(dt.datetime(2027, 6, 8), 7 * 24), "counts.csv"))
    page.go_back()
    says(page, "Demand is fitted")
    says(page, changes)
    expect(page.get_by_label("closure 1: Place")).to_have_value("West")


def test_a_plans_claim_stays_with_its_own_what_if_hours_and_day(tab, folder):
    page = tab("/plan?what_if=scenario.toml")
    held = []
    page.route("**/api/panels/plan?*", lambda route: held.append(route))
    page.get_by_label("What-if").select_option("")
    says_out_of_date = expect(page.locator("figure-panel [role=status]"))
    says_out_of_date.to_contain_text("Out of date")
    page.get_by_role("button", name="Cancel").click()
    assert page.locator("[data-measure]").count() == 0
    page.unroute_all(behavior="ignoreErrors")
    page.get_by_label("What-if").select_option("scenario.toml")

    claimed, worst = (
        figure(page, "hours security"),
        page.locator(".headlines div", has_text="Worst wait").inner_text(),
    )
    press(page, "Keep and edit")
    kept = pl.read_csv(next((folder / "rosters").iterdir()), try_parse_dates=True).filter(process="security")
    in_file = (
        kept.select(((pl.col("end") - pl.col("start")).dt.total_minutes() * pl.col("servers")).sum()).item()
        / 60
    )
    assert figure(page, "hours security") == claimed == in_file
    assert page.locator(".headlines div", has_text="Worst wait").inner_text() == worst
    says(tab("/forecast?date=2027-06-16&roster=rosters/Plan 2027-06-15.csv"), "is not for 2027-06-16")


def test_an_edit_that_is_saved_during_a_change_of_day_leaves_no_figures_of_the_old_day(tab, folder):
    page, held = tab(WHAT_IF), []
    page.route("**/what-ifs?*date=*", lambda route: held.append(route), times=1)
    with page.expect_request("**/what-ifs?*date=*"):
        page.get_by_label("Day", exact=True).fill("2027-07-01")
    enter(page, "delay 1: Minutes", "30")
    assert page.locator("[data-measure]").count() == 0
    assert "no flights on 2027-07-01" in page.locator(".problem").inner_text()


def test_a_second_tab_follows_the_first_and_never_overwrites_it(tab, folder):
    one, other = tab(WHAT_IF), tab(WHAT_IF)
    enter(one, "delay 1: Minutes", "30")
    expect(other.get_by_label("delay 1: Minutes")).to_have_value("30")
    says(other, "Delayed by 30 minutes")
    other.get_by_label("delay 1: Minutes").fill("90")
    theirs = (folder / "scenario.toml").read_text().replace("minutes = 30", "minutes = 20")
    (folder / "scenario.toml").write_text(theirs)
    says(other, "Delayed by 20 minutes")
    other.keyboard.press("Tab")
    says(other, "was changed meanwhile", ".saving")
    assert (folder / "scenario.toml").read_text() == theirs
    press(other, "Drop my edits")
    expect(other.get_by_label("delay 1: Minutes")).to_have_value("20")


def test_today_follows_counts_from_the_disk_and_from_a_call(tab, empty, server):
    small_airport(empty, counted_hours=14 * 24 + 7)
    page = tab("/today")
    says(page, "Monday 15 March 2021", ".freshness")
    says(page, "07:00", "#latest")
    before = figure(page, "passengers")
    with (empty / "counts.csv").open("a") as file:
        file.write("2021-03-15 07:00,95\n")
    says(page, "08:00", "#latest")
    httpx.post(f"{server.address}/api/inputs/counts/rows", content="time,passengers\n2021-03-15 08:00,99\n")
    says(page, "09:00", "#latest")
    says(page, "09:00 to", "#advice")
    same = terminal.forecast(
        empty / "schedule.csv", counts=empty / "counts.csv", as_of="2021-03-15 09:00", runs=5
    )
    assert before < figure(page, "passengers") == round(same.summary["passengers"])
    press(page, "Follow this plan")
    press(page, "Today", "link")
    expect(page.get_by_label("Roster", exact=True)).to_have_value("rosters/Plan 2021-03-15 0900.csv")


def test_shifts_are_published_edited_at_their_own_times_and_amended_today(tab, empty, tmp_path):
    small_airport(empty, counted_hours=14 * 24 + 7)
    page = tab("/shifts?date=2021-03-15")
    press(page, "Start from full and part shifts")
    enter(page, "Staff per server", "2")
    press(page, "Shifts", "link")
    enter(page, "Day", "2021-03-15")
    paid = figure(page, "paid")
    press(page, "Publish and edit")
    assert figure(page, "paid") == paid

    published = pl.read_csv(path := empty / "shifts/Shifts 2021-03-15.csv", try_parse_dates=True)
    later = published["end"][0] + dt.timedelta(minutes=45)
    enter(page, "Shift 1: To", f"{later:%H%M}")
    assert pl.read_csv(path, try_parse_dates=True)["end"].to_list() == [later, *published["end"][1:]]
    out = run_typed(page.locator(".command pre").text_content(), empty, tmp_path / "out")
    assert paid < figure(page, "paid") == round(json.loads((out / "summary.json").read_text())["paid_hours"])

    published.filter(pl.col("start") < dt.datetime(2021, 3, 15, 9)).write_csv(path, datetime_format="%F %R")
    press(page, "Today", "link")
    says(page, "Call in", "#advice")


def test_today_follows_measured_waits_and_the_other_views_once_they_are_taken(tab, folder, server, tmp_path):
    def log(wait_min):
        times = pl.datetime_range(dt.date(2027, 6, 1), dt.date(2027, 6, 8), "1h", eager=True)
        rows = {
            "time": times,
            "place": "West",
            "passengers": 500 + 20 * times.dt.hour().cast(int),
            "lanes": 8,
        }
        return pl.DataFrame(rows).with_columns(wait=wait_min).write_csv(datetime_format="%F %R")

    page = tab("/today")
    assumed = figure(page, "wait")
    httpx.put(f"{server.address}/api/inputs/waits", content=log(30)).raise_for_status()
    says(page, "waits.csv changed", ".freshness")
    fitted = figure(page, "wait")
    out = run_typed(page.locator(".command pre").last.text_content(), folder, tmp_path / "out")
    assert (
        assumed
        < fitted
        == round(json.loads((out / "summary.json").read_text())["worst_wait"]["wait_p95_min"], 1)
    )
    press(page, "Measured waits", "link")
    press(page, "Write them into the terminal")
    press(page, "Forecast", "link")
    assert figure(page, "wait") == fitted
    assert (folder / "terminal.toml").read_text().count("# capacity is people at one time") == 1


def test_with_no_token_only_this_machines_names_are_answered(server):
    assert httpx.get(f"{server.address}/files", headers={"Host": "elsewhere.example"}).status_code == 403


def test_a_floor_plan_is_imported_and_a_zone_is_typed(tab, folder, write):
    def room(name, left):
        ring = [[left, 0], [left + 300, 0], [left + 300, 200], [left, 200], [left, 0]]
        return {
            "type": "Feature",
            "properties": {"name": name},
            "geometry": {"type": "Polygon", "coordinates": [ring]},
        }

    rooms = [room(name, 300 * at) for at, name in enumerate(("Check-in hall", "Security", "Gates"))]
    page = tab("/terminal?part=floor")
    page.get_by_label("Its units").select_option("ft")
    add(
        page,
        "Floor plan",
        write(json.dumps({"type": "FeatureCollection", "features": rooms}), "floor.geojson"),
    )
    press(page, "Floor", "link")
    says(page, "Check-in hall", ".floor")
    press(page, "Add zone")
    page.get_by_label(re.compile(r"zone \d: Area$")).select_option("airside")
    idle(page).get_by_label(re.compile(r"zone \d: Name")).fill("Lounge")
    page.keyboard.press("Tab")
    enter(page, "Lounge: Corner", "0, 100")
    enter(page, "Lounge: Size", "40, 20")
    says(page, "Add a walkway", ".saving")
    press(page, "Add walkway")
    page.get_by_label("Between").last.fill("Gates, Lounge")
    page.keyboard.press("Tab")
    says(page, "Lounge, 800 m²", ".floor")
    assert terminal.Terminal.load(folder / "terminal.toml").zones[-1].name == "Lounge"


def test_names_that_hold_html_or_formulas_stay_text(tab, empty, tmp_path):
    name = "=1+<img src=x onerror=alert(1)></script></main>"
    layout = example.TERMINAL.read_text(encoding="utf-8").replace('"Pier A"', f'"{name}"')
    (empty / "terminal.toml").write_text(layout.replace('"West"', f'"{name}"'), encoding="utf-8")
    shutil.copy(example.SCHEDULE, empty)
    page = tab("/what-ifs")
    page.get_by_label("Name of the what-if").fill(name)
    press(page, "Create")
    says(page, name, "#floor")
    for link in ("Side by side", "Terminal", "Floor", "Rosters"):
        press(page, link, "link")
        assert page.locator("img").count() == 0
    press(page, "Copy the usual roster")
    says(page, name, "file-form")
    assert f",'{name}," in download(page, "roster", tmp_path).read_text(encoding="utf-8")
    book = zipfile.ZipFile(download(page, "workbook", tmp_path))
    assert not any(b"<f" in book.read(part) for part in book.namelist() if "worksheets/" in part)


def test_every_view_of_the_hub_fits_a_phone_in_the_dark_and_works_by_keyboard(tab, empty):
    (empty / "wayworks.toml").write_text("inputs = { runs = 2 }")
    page = tab("/")
    page.get_by_role("button", name="Start from the example hub").focus()
    page.keyboard.press("Enter")
    says(page, "Example hub")
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    for view, title in VIEWS.items():
        page.get_by_role("button", name="Menu").press("Enter")
        page.get_by_role("link", name=title, exact=True).first.press("Enter")
        idle(page)
        assert (page.url.rpartition("/")[2], page.locator("h1").inner_text()) == (view, title)
        assert page.locator(".problem, figure-panel:not([data-state=current])").count() == 0, view
        assert page.locator(".chart svg").count() == page.locator(".chart").count()
        assert page.evaluate("document.documentElement.scrollWidth") == 390, view
        if view == "plan":
            assert figure(page, "hours booths") > 0
