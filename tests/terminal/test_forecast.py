import datetime as dt
import json
import re

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from tests.terminal.builders import DATE, STEADY, flights, small_terminal
from wayworks import InputError, terminal
from wayworks.terminal.metrics.statistics import wait_percentile_s

DAY = dt.timedelta(days=1)
TABLES = (
    "security",
    "checkpoints",
    "checkin",
    "zones",
    "flights",
    "days",
    "failures",
    "processes",
    "arrivals",
    "journeys",
)


@pytest.fixture(scope="module")
def demo():
    return terminal.demo(runs=20)


def every_day(first, days, *times, **columns):
    return pl.concat(flights(*times, date=first + day * DAY, **columns) for day in range(days))


def test_the_demo_has_the_papers_flights_and_passengers(demo):
    assert demo.summary["flights"] == demo.flights.height == 130
    assert demo.summary["departing_passengers"] == pytest.approx(25_051, abs=5)
    assert demo.flights["departure"].max() - demo.flights["departure"].min() <= dt.timedelta(hours=6)


def test_the_tables_add_up(demo):
    by_time = demo.checkpoints.group_by("time", maintain_order=True).agg(pl.sum("passengers", "queue"))
    assert_frame_equal(by_time, demo.security.select(by_time.columns), abs_tol=0.002)
    assert demo.security["passengers"].sum() == pytest.approx(demo.summary["passengers"], abs=0.1)
    assert demo.flights["missed"].sum() == pytest.approx(demo.summary["missed"], abs=0.1)
    assert demo.security.select(
        pl.col("passengers").is_between("passengers_p10", "passengers_p90").all()
    ).item()


def test_saving_writes_the_documented_files(demo, tmp_path):
    demo.save(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {
        "summary.json",
        "report.html",
        *(f"{name}.csv" for name in TABLES),
    }
    saved = pl.read_csv(
        tmp_path / "security.csv", try_parse_dates=True, schema_overrides=demo.security.drop("time").schema
    )
    assert saved.columns[:7] == [
        "time",
        "passengers",
        "passengers_p10",
        "passengers_p90",
        "queue",
        "wait_mean_min",
        "wait_p95_min",
    ]
    assert_frame_equal(saved, demo.security)
    assert json.loads((tmp_path / "summary.json").read_text())["seats"] == 28_760


def test_the_same_seed_gives_the_same_result_on_any_number_of_threads():
    one, three, other = (
        terminal.demo(runs=17, seed=seed, threads=threads) for seed, threads in ((4, 1), (4, 3), (5, 1))
    )
    assert one.summary == three.summary
    assert all(getattr(one, name).equals(getattr(three, name)) for name in TABLES)
    assert one.report() == three.report()
    assert not one.security.equals(other.security)


def test_the_order_of_the_rows_does_not_matter():
    schedule = flights("07:00", "07:00", "09:30", seats=[100, 180, 220], airline=["XA", "XB", "XA"])
    assert terminal.forecast(schedule, runs=5).zones.equals(
        terminal.forecast(schedule.reverse(), runs=5).zones
    )


def test_a_day_includes_the_passengers_of_the_next_days_early_flights():
    schedule = pl.concat([flights("12:00"), flights("00:20", date=DATE + DAY, passengers=500)])
    result = terminal.forecast(schedule, date=DATE, runs=10)
    assert result.summary["flights"] == 1
    assert result.summary["passengers"] == pytest.approx(600, abs=3)


def test_days_forecast_together_equal_those_forecast_apart():
    schedule, options = (
        every_day(DATE, 3, "00:30", "12:00", "23:50"),
        {"terminal": small_terminal(), "runs": 7},
    )
    together = terminal.forecast(schedule, days=3, **options)
    apart = [terminal.forecast(schedule, date=DATE + day * DAY, **options) for day in range(3)]
    assert together.zones.equals(pl.concat(each.zones for each in apart))
    assert together.days.equals(pl.concat(each.days for each in apart))


@pytest.mark.parametrize(("date", "hours"), [(dt.date(2027, 3, 28), 23), (dt.date(2027, 10, 31), 25)])
def test_a_day_when_the_clocks_change_has_23_or_25_hours(date, hours, tmp_path):
    schedule = flights("02:30", "05:00", "12:00", date=date)
    result = terminal.forecast(schedule, timezone="Europe/Oslo", interval=60, runs=10)
    assert result.security.height == hours
    assert result.summary["peak"]["passengers"] > 0
    assert result.security.filter(pl.col("time").dt.hour().is_between(7, 11))[
        "passengers"
    ].sum() == pytest.approx(100, abs=1)
    assert pl.read_csv(result.save(tmp_path) / "security.csv")["time"].n_unique() == hours


def test_a_guessed_level_has_a_wide_band_and_a_known_one_a_narrow_band():
    schedule = flights(*(f"{hour}:00" for hour in range(6, 22)), seats=200)
    guessed, known = (
        terminal.forecast(schedule, daily_passengers=daily, runs=50).summary for daily in (None, 3000)
    )
    assert guessed["passengers"] == pytest.approx(3200 * 0.82 * 0.9, rel=0.02)
    assert guessed["passengers_p90"] / guessed["passengers_p10"] == pytest.approx(
        np.exp(2 * 1.2816 * 0.3), rel=0.06
    )
    assert known["passengers"] == pytest.approx(3000, rel=0.002)
    assert known["passengers_p90"] / known["passengers_p10"] < 1.15


def test_daily_passengers_are_those_who_come_on_the_day():
    result = terminal.forecast(flights("00:10", "12:00", seats=500), daily_passengers=400, runs=20)
    assert result.summary["passengers"] == pytest.approx(400, rel=0.01)


def test_the_interval_regroups_the_same_runs():
    fine, coarse = (
        terminal.forecast(flights("09:00", "09:20"), interval=minutes, runs=10) for minutes in (5, 60)
    )
    assert fine.security["passengers"].to_numpy().reshape(24, 12).sum(axis=1) == pytest.approx(
        coarse.security["passengers"].to_numpy()
    )


def test_lanes_needed_are_the_workload():
    result = terminal.forecast(flights("09:00", passengers=3000), interval=60, runs=5)
    assert result.security["lanes_needed"].sum() == pytest.approx(3000 / 150, rel=0.002)


def test_a_closed_checkpoint_is_found_as_a_failure_at_its_time():
    closed = small_terminal({"lanes": 20, "roster": [{"start": "08:00", "end": "07:00"}]}, passengers=STEADY)
    result = terminal.forecast(flights("09:30", passengers=600), terminal=closed, runs=10)
    (spell,) = result.failures.filter(kind="security wait").iter_rows(named=True)
    assert (spell["place"], spell["start"].time(), spell["chance"]) == ("Main", dt.time(7), 1)
    assert spell["worst"] == pytest.approx(60, abs=2)
    assert "More than 5% wait over 10 minutes for security at Main from 07:00" in str(result)


def test_a_day_without_flights_is_empty_and_pointed_out():
    result = terminal.forecast(
        pl.concat([flights("12:00"), flights("12:00", date=DATE + 2 * DAY)]), days=3, runs=5
    )
    assert result.days["passengers"].to_list() == pytest.approx([100, 0, 100], abs=1)
    assert "no flights on Wed 10 Mar" in str(result)
    assert "first day" in str(result)


@given(st.lists(st.integers(0, 7200), min_size=1, max_size=300))
def test_the_histograms_percentile_is_within_a_bin_of_the_exact_one(waits_s):
    exact = np.quantile(waits_s, 0.95, method="inverted_cdf")
    histogram = np.bincount(np.sqrt(waits_s).astype(int), minlength=128)
    assert abs(wait_percentile_s(histogram) - exact) <= 2 * np.sqrt(exact)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"date": "2027-04-01"}, "runs from 2027-03-09 to 2027-03-10, and so has no flights on 2027-04-01"),
        ({"days": 5}, "The schedule ends on 2027-03-10, 2 days from 2027-03-09. Give --days 2 or fewer."),
        ({"date": "03/09/2027"}, '--date: "03/09/2027" is not a date. Write it like 2026-06-30.'),
        ({"runs": 0}, '--runs: "0" cannot be used.'),
        ({"interval": 7}, "--interval: 7 minutes cannot be used. The choices are 5, 6, 10"),
        ({"daily_passengers": float("nan")}, "--daily-passengers:"),
        ({"timezone": "Oslo"}, 'like "Europe/Oslo"'),
        ({"terminal": "absent.toml"}, "absent.toml: No such file or directory."),
    ],
)
def test_bad_options_are_refused_with_the_remedy(options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        terminal.forecast(every_day(DATE, 2, "12:00"), **options)


def test_an_impossibly_busy_day_is_refused():
    with pytest.raises(InputError, match="over the limit of 2,000,000 a day"):
        terminal.forecast(flights(*["12:00"] * 300, passengers=9000))


def test_a_real_day_at_baltimore_has_its_flights_and_holds_the_real_total(real_data):
    folder = real_data / "airports" / "BWI"
    summary = terminal.forecast(folder / "flights.csv", date="2021-07-15", runs=20).summary
    screened = pl.read_csv(folder / "security.csv").filter(pl.col("hour_start").str.starts_with("2021-07-15"))
    assert summary["flights"] == 229
    assert summary["passengers_p10"] < screened["passengers"].sum() < summary["passengers_p90"]
