import datetime as dt
import html
import io
import json
import re
import zipfile

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.terminal.builders import DATE, flights, small_terminal
from tests.terminal.shift_rules import check_cover, check_roster, check_shift, paid_hours
from tests.terminal.synthetic import airport, day
from tests.terminal.test_plan import followed, hourly_shares, same_tables
from tests.test_cluster import address, workers  # noqa: F401
from tests.test_docs import blocks, in_empty_folder, keys, page, run  # noqa: F401
from wayworks import InputError, terminal
from wayworks.common.console import progress_listener

FULL = {"name": "full", "hours": 8, "break_min": 30, "break_after_h": [3, 5]}
PART = {"name": "part", "hours": 4, "most_share": 0.25}
STAFF = {"format": 1, "staff_per_server": 4, "starts_every_min": 30, "shifts": [FULL, PART]}
POOL = {"name": "both", "places": ["Main", "Side"], "walk_min": 10}
ONE = small_terminal({"lanes": 8})
TWO = small_terminal(checkpoints=[{"name": name, "zone": "Security", "lanes": 6} for name in POOL["places"]])
SCHEDULE = flights(*(f"{hour:02}:30" for hour in range(6, 20)), passengers=[400, 500, 400] + [150] * 11)


def plan(staff=STAFF, schedule=SCHEDULE, **options):
    return terminal.plan(schedule, staff=staff, **{"terminal": ONE, "runs": 20, **options})


def check(result, staff):
    check_roster(result.shifts.rows(named=True), result.servers.rows(named=True), result.summary, staff)


def days_of(count, *times):
    return pl.concat(flights(*times, date=DATE + dt.timedelta(days=each)) for each in range(count))


@pytest.fixture(scope="module")
def planned():
    return plan()


def test_shifts_cover_a_plan_that_meets_its_target_and_that_a_forecast_repeats(planned, tmp_path):
    check(planned, STAFF)
    assert hourly_shares(planned.outcome).min() >= 0.95
    assert same_tables(planned.outcome, followed(planned, SCHEDULE, terminal=ONE, runs=20))
    saved = planned.save(tmp_path)
    assert (
        (saved / "shifts.csv").read_text().startswith("start,end,shift,place,staff,break_start,break_end\n")
    )
    summary, without = json.loads((saved / "summary.json").read_text()), plan(None).summary
    assert set(summary) - set(without) == {"paid_hours", "cost", "gap", "versions", "files"}
    assert summary["gap"] == 0


def one_of(*choices):
    return st.sampled_from(choices)


STAFF_FILES = st.fixed_dictionaries(
    {
        "staff_per_server": one_of(1, 2.5, 4),
        "starts_every_min": one_of(60, 120),
        "shifts": st.tuples(
            one_of(FULL, {**FULL, "hours": 7.6, "break_min": 45, "break_after_h": [3, 3.5], "cost": 9}),
            one_of(
                PART, {**PART, "most_staff": 2}, {"name": "part", "hours": 3, "starts": ["05:15", "22:10"]}
            ),
        ),
    },
    optional={
        "team_size": one_of(2),
        "most_staff": one_of(6, 30),
        "most_on_duty": one_of(8),
        "most_hours_per_week": one_of(900),
        "cost_per_hour": one_of(0.5, 30),
        "premiums": one_of(
            [{"start": "22:00", "end": "06:00", "rate": 1.5}, {"days": "Mon-Fri", "rate": 1.2}]
        ),
        "pools": one_of([POOL], [{**POOL, "walk_min": 7, "most_staff": 10}]),
        "opening": one_of([{"start": "04:15", "end": "01:00", "least_servers": 1}]),
    },
)


@settings(max_examples=12)
@given(STAFF_FILES, st.lists(st.integers(0, 23), min_size=1, max_size=3, unique=True), one_of(1, 2))
def test_any_roster_keeps_every_rule(staff, hours, days):
    schedule = days_of(2, *(f"{hour:02}:40" for hour in hours))
    result = plan(staff, schedule, terminal=TWO, days=days, runs=4, gap=0.5)
    check(result, staff)
    assert result.summary["met"] or result.short is not None


def test_a_night_shift_runs_on_into_the_next_week():
    staff = {"staff_per_server": 1, "shifts": [{"name": "night", "hours": 10, "starts": ["00:00", "18:00"]}]}
    result = plan(staff, days_of(9, "23:00", "03:00"), days=8, runs=4)
    check_cover(result.shifts.rows(named=True), result.servers.rows(named=True), staff)
    assert result.summary["met"]
    assert result.shifts["start"].dt.hour().to_list() == [0] + [18] * 8


@pytest.mark.parametrize("date", ["2027-10-31", "2027-03-28"])
def test_a_shift_keeps_its_length_when_the_clocks_change_and_is_read_back(date, tmp_path):
    options = {"schedule": flights("02:00", "05:00", date=date), "timezone": "Europe/Oslo", "runs": 4}
    result = plan({"shifts": [FULL]}, **options)
    assert ((result.shifts["end"] - result.shifts["start"]).dt.total_minutes() == 480).all()
    again = plan({"shifts": [FULL]}, shifts=result.save(tmp_path) / "shifts.csv", amend=False, **options)
    assert again.shifts.equals(result.shifts)


def test_too_few_staff_get_the_best_plan_and_are_told_what_is_short(planned):
    most = int(0.7 * planned.shifts["staff"].sum())
    result = plan(staff := {**STAFF, "most_staff": most}, gap=0.2)
    check(result, staff)
    assert not result.summary["met"]
    assert result.shifts["staff"].sum() >= most - 3
    assert result.summary["lanes"]["share"] > 0.5
    assert (result.short["staff"] == 4 * result.short["servers"]).all()
    assert re.search(r"Main lacks up to \d+ from \d\d:\d\d to .* The limit is most_staff\.", str(result))
    assert "opening all that can open" not in str(result)


def test_a_pool_moves_people_from_a_morning_peak_to_an_afternoon_one():
    rows = [
        {"name": name, "zone": "Hall", "desks": 9, "airlines": [code]}
        for name, code in (("P", "XA"), ("Q", "XB"))
    ]
    options = {"terminal": small_terminal(checkin=rows), "runs": 8}
    schedule = flights("08:00", "13:00", airline=["XA", "XB"], passengers=400)
    staff = {"staff_per_server": {"security": 0, "check-in": 1}, "shifts": [{**FULL, "hours": 9}]}
    apart = plan(staff, schedule, **options)
    pooled = plan({**staff, "pools": [{"name": "desks", "places": ["check-in"]}]}, schedule, **options)
    assert pooled.summary["met"]
    assert pooled.summary["paid_hours"] < 0.8 * apart.summary["paid_hours"]
    assert set(pooled.shifts["moves_to"].drop_nulls()) == {"Q"}
    assert list(pooled.summary["processes"]) == ["check-in"]


def test_opening_hours_bind_shifts_and_keep_a_lane_open():
    result = plan({**STAFF, "opening": [{"start": "05:00", "end": "23:00", "least_servers": 1}]}, runs=4)
    opened = result.lanes.filter(pl.col("lanes") > 0)["start"]
    assert opened.to_list() == [
        dt.datetime.combine(DATE, dt.time(half // 2, half % 2 * 30)) for half in range(10, 46)
    ]
    assert (result.shifts["start"].min().hour, result.shifts["end"].max().hour) == (5, 23)


def test_a_seed_gives_one_roster_on_any_number_of_threads_and_progress_is_told():
    labels, options = set(), {"terminal": TWO, "runs": 10}
    listening = progress_listener.set(lambda label, _: labels.add(label))
    one, four = (plan(threads=threads, **options) for threads in (1, 4))
    progress_listener.reset(listening)
    assert one.shifts.equals(four.shifts)
    assert one.summary == four.summary
    assert {"Choosing shifts", "Checking shifts"} <= labels


@pytest.mark.slow
@pytest.mark.usefixtures("workers")
def test_a_cluster_gives_the_same_roster(planned, address):  # noqa: F811
    there = plan(cluster=address)
    assert there.shifts.equals(planned.shifts)
    assert there.summary == planned.summary


@pytest.mark.slow
def test_a_real_week_for_four_checkpoints_is_within_two_percent(real_data):
    folder = real_data / "airports/DCA"
    result = plan(
        STAFF,
        folder / "flights.csv",
        counts=folder / "security.csv",
        terminal=None,
        date="2021-08-02",
        days=7,
    )
    check(result, STAFF)
    assert result.shifts["place"].n_unique() == 4
    assert result.summary["met"]
    assert result.summary["gap"] <= 0.02


def test_the_workbook_has_a_sheet_for_each_day_in_which_names_stay_text():
    staff = {"shifts": [{"name": "=1+1", "hours": 8}]}
    book = zipfile.ZipFile(io.BytesIO(plan(staff, days_of(2, "09:00"), days=2, runs=2).workbook()))
    sheets = re.findall(r'sheet name="(.*?)"', book.read("xl/workbook.xml").decode())
    assert sheets[:3] == ["Tue 9 Mar 2027", "Wed 10 Mar 2027", "Shifts"]
    assert not any(b"<f>" in book.read(name) for name in book.namelist() if "worksheets/" in name)
    assert b'paperSize="9"' in book.read("xl/worksheets/sheet1.xml")


@pytest.mark.slow
@pytest.mark.parametrize("staff", [None, {**STAFF, "pools": [POOL]}])
def test_every_day_is_in_the_report_and_fits_across_a4(staff, show):
    times = (f"{hour:02}:30" for hour in range(6, 23, 2))
    result = plan(staff, days_of(9, *times), terminal=TWO, days=9, runs=4, block=30)
    page = show(result)
    page.set_viewport_size({"width": 688, "height": 1000})  # 182 mm
    page.emulate_media(media="print")
    assert page.locator(".roster" if staff else ".servers").count() == 9
    assert page.evaluate(
        "[...document.querySelectorAll('td, th')].every(c => c.getBoundingClientRect().right <= 688.5)"
    )
    last = result.lanes.filter(pl.col("lanes") > 0)["end"].max()
    assert f"{last:%H:%M}" in page.locator(".servers").last.inner_text()


COUNTED = airport(15)
ON_THE_DAY = {
    "schedule": COUNTED.flights,
    "counts": COUNTED.counts(),
    "date": day(14),
    "terminal": TWO,
    "runs": 10,
}
POOLED = {**STAFF, "staff_per_server": 2, "starts_every_min": 60, "pools": [POOL]}
NOW = day(14, 13)


@pytest.fixture(scope="module")
def published():
    return plan(POOLED, **ON_THE_DAY)


def test_a_busier_day_keeps_people_on_and_calls_more_in_but_changes_nothing_past(published):
    options = {**ON_THE_DAY, "shifts": published.shifts, "as_of": NOW, "scenario": {"demand": 1.6}}
    result = plan(POOLED, **options)
    rows = result.shifts.rows(named=True)
    check_cover(rows, result.servers.rows(named=True), POOLED)
    for row in rows:
        check_shift(row, POOLED, overtime_h=2)
    before, after = (
        each.shifts.filter(pl.col("start") < NOW)
        .group_by("start", "shift", "place")
        .agg(pl.sum("staff"))
        .sort(pl.all())
        for each in (published, result)
    )
    assert after.equals(before)
    assert result.changes["time"].min() >= NOW
    called, kept = (result.changes.filter(change=each) for each in ("call in", "stay on"))
    assert (called["begins"] >= NOW + dt.timedelta(minutes=90)).all()
    more = [
        {"start": row["begins"], "end": row["until"], "staff": row["staff"]}
        for row in pl.concat([called, kept]).rows(named=True)
    ]
    assert result.summary["paid_hours"] - published.summary["paid_hours"] == paid_hours(more) > 0
    assert result.summary["cost"] - published.summary["cost"] == pytest.approx(1.5 * paid_hours(more))
    unchanged = plan(POOLED, amend=False, **options)
    assert unchanged.shifts.equals(published.shifts)
    assert result.summary["lanes"]["share"] > unchanged.summary["lanes"]["share"]


def test_shifts_that_still_meet_the_target_stand(planned, tmp_path):
    for file in ("shifts.csv", "plan.xlsx"):
        again = plan(shifts=planned.save(tmp_path) / file)
        assert again.shifts.equals(planned.shifts)
        assert "The published shifts stand" in str(again)


def test_a_queue_that_is_seen_is_there_and_draws_staff_from_the_other_place(published):
    options = {**ON_THE_DAY, "shifts": published.shifts, "as_of": NOW, "scenario": {"demand": 0.5}}
    result = plan(POOLED, queues={"side": 200}, **options)
    first = result.outcome.checkpoints.filter(time=NOW, checkpoint="Side")
    assert 140 < first["queue"].item() < 210
    assert result.changes.filter(change="move", to="Side")["time"].min() == NOW
    assert re.search(
        r"Move \d+ of Main's \d\d:\d\d (full|part) shift.* to Side", html.unescape(result.report())
    )


def test_a_typed_roster_is_read_as_the_plans_own_would_be(write):
    typed = "Tuesday's roster\n\nFrom;Until;People;Break\n5:00;1:00 PM;8;9:00\n;;;\n22:00;02:00;4;\n"
    shifts = plan(shifts=write(typed, "typed.csv"), amend=False, runs=2).shifts
    at = lambda hours: dt.datetime.combine(DATE, dt.time()) + dt.timedelta(hours=hours)  # noqa: E731
    assert shifts.rows() == [
        (at(5), at(13), "full", "Main", 8, at(9), at(9.5)),
        (at(22), at(26), "part", "Main", 4, None, None),
    ]


@pytest.mark.parametrize(
    ("changed", "words"),
    [
        ({"shifts": [{**FULL, "break_after_h": [3, 7.75]}]}, 'shifts "full": break_after_h lets a break'),
        ({"shifts": [{**FULL, "break_after_h": [5, 3]}]}, 'shifts "full": break_after_h ends before'),
        ({"shifts": [{**FULL, "break_min": 0}]}, "break_after_h is given, but there is no break_min"),
        ({"shifts": [{**PART, "break_min": 240}]}, 'shifts "part": break_min leaves no work'),
        ({"shifts": [PART]}, "most_share adds up to 0.25"),
        ({"shifts": [FULL, {**PART, "name": "Full"}]}, 'shifts has two called "full"'),
        ({"shifts": [{**FULL, "starts": ["05:00"], "latest_start": "04:00"}]}, "starts and latest_start"),
        (
            {"shifts": [{**FULL, "earliest_start": "05:10", "latest_start": "05:20"}]},
            "starts_every_min allows no",
        ),
        ({"shifts": [{**FULL, "most_staff": 0}, PART]}, "most_share adds up to 0.25"),
        ({"shifts": [{**FULL, "hour": 8}]}, 'Did you mean "hours"'),
        ({"team_size": 4, "most_on_duty": 3}, "most_on_duty is less than one team_size"),
        ({"staff_per_server": {"security": -1}}, "staff_per_server, security: "),
        ({"staff_per_server": {"secruity": 4}}, 'staff_per_server: the terminal has no process "secruity"'),
        ({"staff_per_server": 0}, "staff_per_server: it is 0 for every process"),
        (
            {"pools": [POOL, {"name": "other", "places": ["side"]}]},
            'pools "other", places: "Side" is in "both" too',
        ),
        ({"pools": [{**POOL, "places": ["Main", "Slide"]}]}, 'pools "both", places: "Slide" is not a place'),
        ({"opening": [{"start": "05:00", "end": "08:00"}]}, 'opening: no shift fits the hours of "Main"'),
        ({"opening": [{"start": "05:00", "end": "10:00"}]}, 'opening: no shift fits the hours of "Main"'),
        ({"opening": [{"least_servers": 7}]}, "opening: least_servers is more than the 6"),
        ({"premiums": [{"days": "Someday", "rate": 2}]}, 'premiums entry 1, days: "Someday" is not a list'),
        ({"format": 2, "breaks": []}, "format 2 is from a newer Wayworks"),
    ],
)
def test_a_staff_file_that_contradicts_itself_is_refused_by_its_key(changed, words):
    with pytest.raises(InputError, match=re.escape(words)):
        plan({**STAFF, **changed}, terminal=TWO)


def shift(**cells):
    return pl.DataFrame({"start": "05:00", "end": "13:00", "place": "Main", "staff": 4, **cells})


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"staff": None, "shifts": shift()}, "--shifts: it needs a staff file"),
        ({"amend": False}, "--no-amend: it is for published shifts"),
        ({"opening_cost": 20}, "--opening-cost: with --staff"),
        ({"queues": {"Main": 9}}, "--queue: it is the queue at a moment"),
        ({"queues": ["Main"]}, "like --queue West=120"),
        ({**ON_THE_DAY, "as_of": NOW}, "Give the published shifts.csv with --shifts"),
        ({"shifts": shift(place="Mian")}, 'Did you mean "Main"'),
        ({"shifts": shift(shift="late")}, '"late" is not in the staff file'),
        ({"shifts": shift(break_start="14:00")}, "does not begin a break within its shift"),
        ({"shifts": shift(date="2027-03-20")}, "has no shift from 2027-03-09"),
        ({"shifts": shift(staff="N/A")}, "must say how many work"),
        ({"shifts": shift(leaves="09:00")}, "has no place in moves_to"),
        ({"shifts": shift(days="Mon-Fri")}, 'column "days": "Mon-Fri"'),
        ({"shifts": shift(), "schedule": days_of(2, "09:00"), "days": 2}, "has no date"),
    ],
)
def test_options_that_cannot_be_used_are_refused(options, words):
    with pytest.raises(InputError, match=re.escape(words)):
        plan(**options)


def test_every_key_of_the_staff_file_is_in_the_reference():
    words = set(re.findall(r"`\[*(\w+)\]*`", page("terminal/shifts")))
    assert not keys(terminal.Staff) - words


@pytest.mark.slow
@pytest.mark.usefixtures("in_empty_folder")
def test_the_guide_goes_as_it_says():
    planned, replanned = map(run, blocks("terminal/shifts", "sh")[:2])
    assert "paid hours" in planned
    assert "The first is due at" in replanned
