import datetime as dt
import io
import re
import zipfile

import numpy as np
import polars as pl
import pytest

from tests.terminal.builders import DATE, flights, small_terminal
from tests.terminal.synthetic import airport, day
from tests.terminal.test_search import stays_open
from wayworks import InputError, terminal

SCHEDULE = flights(
    *(f"{hour:02}:{minute}" for hour in range(7, 13) for minute in ("00", "30")),
    passengers=[300] * 6 + [120] * 6,
)
DESKS = [{"name": "Desks", "zone": "Hall", "desks": 12}]
TERMINAL = small_terminal({"lanes": 8}, checkin=DESKS)
USUAL = {"terminal": TERMINAL, "runs": 40}


def plan(**options):
    return terminal.plan(SCHEDULE, **{**USUAL, **options})


def forecast(**options):
    return terminal.forecast(SCHEDULE, **{**USUAL, **options})


def in_time(table):
    return 1 - table["over_limit"].sum() / table["arrivals"].sum()


@pytest.fixture(scope="module")
def planned():
    return plan()


def test_the_plan_meets_its_target_with_other_luck_and_has_no_hour_to_spare(planned):
    assert planned.lanes.columns[:4] == ["start", "end", "checkpoint", "lanes"]
    assert 0.95 <= planned.summary["lanes"]["share"] < 0.975
    assert in_time(forecast(lanes=planned.lanes, seed=7, runs=200).security) > 0.93
    leaner = planned.lanes.with_columns(pl.col("lanes") - (pl.col("lanes") > 2).cast(int))
    assert in_time(forecast(lanes=leaner).security) < 0.9


def test_a_forecast_reads_the_plan_from_either_file(planned, tmp_path):
    planned.save(tmp_path)
    for name in ("lanes.csv", "plan.xlsx"):
        assert forecast(lanes=tmp_path / name).security.equals(planned.outcome.security)
    with_desks = forecast(desks=tmp_path / "plan.xlsx").checkin
    assert in_time(with_desks) == pytest.approx(planned.summary["desks"]["share"], abs=1e-3)
    assert with_desks["desks_open"].sum() / 6 == planned.summary["desks"]["hours"] < 12 * 24


def test_a_stricter_target_costs_more(planned):
    assert (
        plan(wait=3).summary["lane_hours"]
        > planned.summary["lane_hours"]
        > plan(share=0.8).summary["lane_hours"]
    )
    assert planned.curve["share"].is_sorted()


def test_lanes_stay_open_and_change_less_when_asked():
    def lanes(**rules):
        return plan(block=30, **rules).lanes["lanes"].to_numpy()

    assert stays_open(lanes(min_open=300), 10)
    assert not stays_open(lanes(min_open=0), 10)
    assert lanes(min_open=0)[-1] == 0
    assert (
        np.diff(lanes(opening_cost=240)).clip(0).sum()
        <= np.diff(lanes(opening_cost=0, min_open=0)).clip(0).sum()
    )


def test_an_impossible_target_says_when_it_fails_and_by_how_much():
    result = plan(terminal=small_terminal({"lanes": 3}))
    assert not result.summary["met"]
    assert result.lanes["lanes"].max() == 3
    assert re.search(
        r"At Main only \d+\.\d% can be within the limit. "
        r"From 0[5-7]:.0 to .*waits up to \d+ minutes. "
        r"Keeping up would take \d more lane",
        str(result),
    )


def test_a_plan_allows_for_a_closure_once():
    closure = {"checkpoint": "Main", "lanes": 3, "start": "06:00", "end": "08:00"}
    result = plan(scenario={"closures": [closure]})
    assert result.lanes["lanes"][6:8].max() == 5
    assert result.outcome.security["lanes_open"][6 * 6] == 5
    assert result.summary["met"]


def test_a_short_closure_does_not_cost_its_whole_block():
    result = plan(scenario={"closures": [{"start": "06:30", "end": "06:35"}]})
    assert result.lanes["lanes"][6] >= 5
    assert result.outcome.security["lanes_open"][39] == result.lanes["lanes"][6] / 2
    assert result.summary["met"]


def test_as_of_replans_only_the_rest_of_the_day():
    busy = airport(15, level=lambda number: 1.3 if number == 14 else 1)
    options = {
        "counts": busy.counts(),
        "date": day(14),
        "runs": 30,
        "terminal": small_terminal({"lanes": 12}),
    }
    before = terminal.plan(busy.flights, **options).lanes
    after = terminal.plan(busy.flights, as_of="10:30", lanes=before, **options).lanes
    assert after["lanes"][:11].equals(before["lanes"][:11])
    assert after["lanes"][11:].sum() > before["lanes"][11:].sum()


def test_names_stay_text_in_the_workbook():
    result = plan(terminal=small_terminal({"name": "{=1+1}", "lanes": 8}), runs=2)
    book = zipfile.ZipFile(io.BytesIO(result.workbook()))
    assert not any(b"<f" in book.read(name) for name in book.namelist() if "worksheets/" in name)
    assert b"{=1+1}" in book.read("xl/sharedStrings.xml")


def test_a_saved_plan_of_a_name_like_a_formula_is_read_back(tmp_path):
    options = {"terminal": small_terminal({"name": "=North", "lanes": 8}), "runs": 2}
    result = plan(**options)
    assert forecast(lanes=result.save(tmp_path) / "lanes.csv", **options).security.equals(
        result.outcome.security
    )


ROSTERS = {
    "times alone": "Start,End,Checkpoint,Lanes\n04:00,09:00,main,6\n09:00,01:00,Main Checkpoint,2\n",
    "ranges": "time,lanes\n04:00-09:00,6\n09:00 - 01:00,2\n",
    "no ends": "start,lanes\n00:00,2\n01:00,closed\n04:00,6\n09:00,2\n",
    "no checkpoint": "From;To;Lanes open\n0400;0900;6\n0900;2400;2\n0000;0100;2\n",
    "dated": "Date,Start,End,Checkpoint,Lanes\n"
    + "".join(
        f"{DATE},{shift}\n"
        for shift in ("0:00,1:00,Main,2", "4:00 AM,9:00 AM,Main,6", "9:00 AM,12:00 AM,Main,2")
    ),
    "wide by hour": "Hour,Main\n"
    + "".join(f"{hour},{2 if hour < 1 or hour > 8 else 6 if hour > 3 else ''}\n" for hour in range(24)),
}


@pytest.mark.parametrize("form", ROSTERS)
def test_every_form_of_roster_opens_the_same_lanes(write, form):
    opened = forecast(lanes=write(ROSTERS[form], "roster.csv"), interval=60, runs=1).security["lanes_open"]
    assert opened.to_list() == [2, 0, 0, 0] + [6] * 5 + [2] * 15


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (",6", ",9", 'row 2: "Main" has only 8, and this opens 9'),
        ("main", "Mian", 'row 2: the terminal has no "Mian". Did you mean "Main"?'),
        ("09:00,01:00,Main Checkpoint", "08:00,01:00,main", "row 3: this shift"),
        ("09:00,01:00", "08:00,01:00", "row 3: this shift"),
        (",6", ",", 'row 2, column "Lanes": the empty cell must say how many'),
    ],
)
def test_a_broken_roster_gets_the_row_and_the_remedy(write, old, new, message):
    with pytest.raises(InputError, match=re.escape(message)):
        forecast(lanes=write(ROSTERS["times alone"].replace(old, new), "roster.csv"))


def test_a_roster_by_weekday_is_refused_rather_than_applied_to_every_day(write):
    with pytest.raises(InputError, match='cannot go by "weekday"'):
        forecast(lanes=write("weekday,start,end,lanes\nSun,04:00,22:00,1\n"))


def test_a_roster_for_other_days_is_refused(planned):
    with pytest.raises(InputError, match="has no shift from 2027-03-09"):
        forecast(lanes=planned.lanes.with_columns(pl.col("start", "end") + dt.timedelta(days=7)))
