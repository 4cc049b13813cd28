import datetime as dt
import io
import re
import zipfile

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.terminal.builders import DATE, flights, small_terminal
from tests.terminal.synthetic import airport, day
from tests.terminal.test_search import stays_open
from wayworks import terminal
from wayworks.terminal import example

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


def hourly_shares(result):
    """Of every checkpoint and check-in group, from a forecast's own tables."""
    tables = (result.checkpoints.rename({"checkpoint": "place"}), result.checkin.rename({"checkin": "place"}))
    hours = (
        pl.concat(table.select("time", "place", "arrivals", "over_limit") for table in tables)
        .group_by(pl.col("time").dt.truncate("1h"), "place")
        .sum()
    )
    return (
        hours.filter(pl.col("arrivals") >= 0.51)
        .select(1 - pl.col("over_limit") / pl.col("arrivals"))
        .to_series()
    )


def strands_nobody(planned, all_open):
    allowed = all_open.flights["missed"].sum() + 1e-4 * all_open.summary["departing_passengers"]
    return planned.outcome.flights["missed"].sum() <= allowed + 1e-6


def followed(planned, schedule, **options):
    rosters = {"lanes": planned.lanes, "desks": planned.desks if planned.desks.height else None}
    return terminal.forecast(schedule, **{**options, **rosters})


def same_tables(one, other):
    return all(getattr(one, name).equals(getattr(other, name)) for name in terminal.Forecast.TABLES)


@pytest.fixture(scope="module")
def planned():
    return plan()


def test_the_plan_meets_its_target_with_other_luck_and_has_no_lane_to_spare(planned):
    assert planned.lanes.columns[:4] == ["start", "end", "checkpoint", "lanes"]
    assert hourly_shares(planned.outcome).min() >= 0.95
    assert hourly_shares(followed(planned, SCHEDULE, terminal=TERMINAL, seed=7, runs=200)).min() > 0.92
    leaner = planned.lanes.with_columns(pl.col("lanes") - (pl.col("lanes") > 2).cast(int))
    assert hourly_shares(forecast(lanes=leaner, desks=planned.desks)).min() < 0.9


def test_the_example_meets_the_target_in_its_last_hours_too_and_strands_nobody():
    options = {"terminal": example.TERMINAL, "runs": 30}
    result = terminal.plan(example.SCHEDULE, **options)
    everything = pl.DataFrame({"start": "00:00", "end": "24:00", "checkpoint": ["West", "East"], "lanes": 12})
    all_open = terminal.forecast(example.SCHEDULE, lanes=everything, **options)
    assert hourly_shares(result.outcome).min() >= 0.95
    assert strands_nobody(result, all_open)
    assert result.summary["missed_all_open"] == all_open.summary["missed"]
    assert result.summary["missed"] == result.outcome.summary["missed"]


@pytest.mark.slow
@pytest.mark.slow
def test_a_real_week_meets_the_target_in_every_hour(real_data):
    names = ("Concourse A", "South Checkpoint", "North Checkpoint")
    lanes = [
        {"name": name, "zone": "Security", "lanes": 12, "passengers_per_lane_hour": 160} for name in names
    ]
    options = {
        "counts": real_data / "airports/DCA/security.csv",
        "terminal": small_terminal(checkpoints=lanes),
        "date": "2021-12-06",
        "days": 7,
        "runs": 10,
    }
    result = terminal.plan(real_data / "airports/DCA/flights.csv", **options)
    assert hourly_shares(result.outcome).min() >= 0.95
    assert strands_nobody(result, terminal.forecast(real_data / "airports/DCA/flights.csv", **options))
    assert result.summary["lane_hours"] < 1.7 * result.summary["lanes"]["workload_hours"]


@settings(max_examples=12)
@given(
    st.lists(st.tuples(st.integers(0, 1), st.integers(0, 47), st.integers(20, 300)), min_size=2, max_size=12),
    st.sampled_from([20, 60, 180]),
    st.sampled_from([1, 1.4]),
    st.booleans(),
)
def test_any_plan_keeps_its_limits_and_its_own_forecast_gives_its_figures(rows, block, demand, closure):
    schedule = pl.concat(
        flights(f"{slot // 2:02}:{slot % 2 * 30:02}", date=DATE + dt.timedelta(days=day), passengers=people)
        for day, slot, people in [(0, 20, 100), (1, 20, 100), *rows]
    )
    closures = [{"checkpoint": "Main", "lanes": 2, "start": "07:10", "end": "09:00"}] * closure
    checkpoints = [
        {"name": name, "zone": "Security", "lanes": 12, "fast_track_lanes": 1} for name in ("Main", "Side")
    ]
    options = {
        "terminal": small_terminal(checkpoints=checkpoints, checkin=[{**DESKS[0], "desks": 40}]),
        "scenario": {"demand": demand, "closures": closures},
        "days": 2,
        "runs": 10,
    }
    result = terminal.plan(schedule, block=block, **options)
    assert same_tables(result.outcome, followed(result, schedule, **options))
    assert result.summary["met"]
    assert hourly_shares(result.outcome).min() >= 0.949
    assert strands_nobody(result, terminal.forecast(schedule, **options))
    assert result.summary["lane_hours"] < 12 * 24


def test_a_saved_plan_has_the_tables_that_a_forecast_of_either_file_gives(planned, tmp_path):
    saved = planned.save(tmp_path / "plan")
    for lanes, desks in (("lanes.csv", "desks.csv"), ("plan.xlsx", "plan.xlsx")):
        again = forecast(lanes=saved / lanes, desks=saved / desks).save(tmp_path / "again")
        for name in terminal.Forecast.TABLES:
            assert (again / f"{name}.csv").read_bytes() == (saved / f"{name}.csv").read_bytes()
    assert planned.outcome.checkin["desks_open"].sum() / 6 == planned.summary["desks"]["hours"] < 12 * 24
    assert (
        planned.summary["desks"]["worst_hour"] == planned.hours.filter(kind="desks", met=True)["share"].min()
    )


def test_a_target_for_the_day_is_cheaper_and_still_strands_nobody(planned):
    daily = plan(per="day", wait=3)
    assert daily.summary["met"]
    assert daily.summary["lanes"]["share"] >= 0.95 > daily.summary["lanes"]["worst_hour"]
    assert daily.summary["lane_hours"] < plan(wait=3).summary["lane_hours"]
    assert strands_nobody(daily, forecast())


def test_no_saving_is_claimed_without_a_roster(planned):
    assert "roster" not in str(planned)
    assert planned.summary["current"] is planned.summary["lanes"]["current_hours"] is None


def test_lanes_keep_to_the_rosters_hours_and_say_who_finds_them_closed(write):
    result = plan(lanes=write("start,end,lanes\n05:15,11:00,3\n"))
    opened = result.lanes.filter(pl.col("lanes") > 0)
    assert (opened["start"].min().time(), opened["end"].max().time()) == (dt.time(5, 15), dt.time(11))
    assert opened["lanes"].max() > 3
    assert result.summary["lanes"]["current_hours"] == 3 * 5.75
    assert "find a place closed" in str(result)


def test_lanes_keep_to_the_hours_in_which_people_were_counted():
    busy = airport(15)
    counts = busy.counts().filter(pl.col("time").dt.hour().is_between(5, 19))
    closed = pl.DataFrame(
        {"time": [day(number, hour) for number in range(14) for hour in (3, 4, 20, 21, 22)]}
    )
    counts = pl.concat([counts, closed.with_columns(passengers=0)], how="vertical_relaxed")
    lanes = terminal.plan(busy.flights, counts=counts, date=day(14), runs=10).lanes
    assert lanes.filter(pl.col("lanes") > 0)["start"].dt.hour().to_list() == list(range(5, 20))


def test_with_no_terminal_file_growth_gets_as_many_lanes_as_it_takes():
    usual, tripled = (plan(terminal=None, scenario={"demand": demand}) for demand in (1, 3))
    assert tripled.summary["met"]
    assert tripled.title().startswith("What if")
    assert tripled.lanes["workload"].max() == pytest.approx(3 * usual.lanes["workload"].max(), rel=0.05)
    assert same_tables(tripled.outcome, followed(tripled, SCHEDULE, runs=40, scenario={"demand": 3}))


@pytest.mark.parametrize(("date", "hours"), [("2027-10-31", 25), ("2027-03-28", 23)])
@pytest.mark.parametrize("block", [30, 60])
def test_lane_hours_are_real_hours_when_the_clocks_change(date, hours, block, tmp_path):
    schedule = flights("03:30", "04:00", "05:00", date=date, passengers=300)
    options = {**USUAL, "timezone": "Europe/Oslo", "runs": 10}
    result = terminal.plan(schedule, block=block, **options)
    lengths_h = (result.lanes["end"] - result.lanes["start"]).dt.total_minutes() / 60
    assert lengths_h.sum() == hours
    opened_h = result.outcome.security["lanes_open"].sum() / 6
    assert result.summary["lane_hours"] == (lengths_h * result.lanes["lanes"]).sum() == opened_h
    saved = result.save(tmp_path)
    again = terminal.forecast(schedule, lanes=saved / "lanes.csv", desks=saved / "desks.csv", **options)
    assert same_tables(result.outcome, again)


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
        r"At Main, opening all that can open still fails in \d hours. From 0[5-8]:00 to .* only [\d.]+% .*"
        r"Keeping up would take \d more lane",
        str(result),
    )


def test_a_plan_allows_for_a_closure_once(tmp_path):
    scenario = {"closures": [{"checkpoint": "Main", "lanes": 3, "start": "06:00", "end": "08:00"}]}
    result = plan(scenario=scenario)
    assert result.lanes["lanes"][6:8].max() == result.outcome.security["lanes_open"][6 * 6] == 5
    assert result.summary["met"]
    saved = result.save(tmp_path)
    for again in (scenario, None):
        assert same_tables(
            forecast(lanes=saved / "lanes.csv", desks=saved / "desks.csv", scenario=again), result.outcome
        )


def test_a_short_closure_does_not_cost_its_whole_block():
    result = plan(scenario={"closures": [{"start": "06:30", "end": "06:35"}]})
    before, during, after = result.lanes.filter(pl.col("start").dt.hour() == 6)["lanes"]
    assert min(before, after) >= 4
    assert during == 0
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
    assert same_tables(forecast(lanes=result.save(tmp_path) / "lanes.csv", **options), result.outcome)
