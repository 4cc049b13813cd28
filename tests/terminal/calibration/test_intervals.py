"""Counts finer than an hour, scans that name their flight, and bands from a few days."""

import datetime as dt

import numpy as np
import polars as pl
import pytest

from tests.terminal.synthetic import START, airport, day
from wayworks import terminal
from wayworks.terminal.calibration.profile import Profile

TIME = pl.col("time")


def same_flights_daily(days, *, flights=8, median_min=130, spread=0.15, seats=400, seed=0):
    """The schedule, and a row for each passenger. Few large flights show their curves within the hour."""
    random = np.random.default_rng(seed)
    leaves_min = (1440 * np.arange(days)[:, None] + np.linspace(425, 1265, flights).round()).ravel()
    numbers = np.tile(100 + np.arange(flights), days)
    people = random.poisson(0.8 * seats, len(numbers))
    passes_min = np.repeat(leaves_min, people) - median_min * random.lognormal(0, spread, people.sum())

    def times(minutes):
        return np.datetime64(START, "us") + (60 * minutes).astype("timedelta64[s]")

    schedule = pl.DataFrame(
        {"departure": times(leaves_min), "airline": "KL", "flight": numbers, "seats": seats}
    )
    return schedule, pl.DataFrame({"time": times(passes_min), "number": np.repeat(numbers, people)}).sort(
        "time"
    )


def every(minutes, passes):
    found = passes.group_by(TIME.dt.truncate(f"{minutes}m")).agg(passengers=pl.len())
    times = pl.datetime_range(START, passes["time"].max(), f"{minutes}m", eager=True).alias("time")
    return times.to_frame().join(found, on="time", how="left").fill_null(0).sort("time")


def forecast(schedule, counts, number, runs=1):
    return terminal.forecast(schedule, counts=counts, date=day(number), runs=runs, country="none")


def test_ten_minute_counts_forecast_ten_minutes_better_than_their_hours_do():
    schedule, passes = same_flights_daily(4)
    actual = every(10, passes).filter(day(3) <= TIME)

    def error(minutes):
        security = forecast(schedule, every(minutes, passes), 3, runs=20).security
        both = actual.join(security, on="time")
        return (both["passengers"] - both["passengers_right"]).abs().sum() / both["passengers"].sum()

    assert error(10) < 0.75 * error(60)


@pytest.mark.parametrize(
    "columns",
    [
        {"flight_ID": pl.format("KL{}", "number")},
        {"Flight No": pl.format("klm 0{}", "number")},
        {"Airline": pl.lit("KLM Royal Dutch Airlines"), "Flight": "number"},
        {"flight number": "number"},
    ],
)
def test_scans_that_name_their_flight_give_the_show_up_curve(columns):
    """With a flight every 15 minutes the flow is flat, so counts alone could not tell."""
    schedule, passes = same_flights_daily(2, flights=57, seats=150, spread=0.25)
    summary = forecast(schedule, passes.select("time", **columns), 1).summary
    assert summary["counts"]["median_at_security_min"][1:4] == pytest.approx([130] * 3, rel=0.04)
    assert "100% of the scans that name a flight fit one" in str(summary["assumptions"])


def test_scans_of_flights_still_to_leave_do_not_make_everyone_seem_early():
    schedule, passes = same_flights_daily(2, flights=57, seats=200, spread=0.4, median_min=90)
    scans = passes.select("time", flight=pl.format("KL{}", "number"))
    result = terminal.forecast(schedule, counts=scans, as_of=day(0, 13), runs=1)
    assert result.summary["counts"]["median_at_security_min"][2] == pytest.approx(90, rel=0.06)


def test_scans_of_unknown_flights_are_still_counted():
    schedule, passes = same_flights_daily(2)
    named, bare = (
        forecast(schedule, each, 1)
        for each in (passes.select("time", flight=pl.lit("ZZ1")), passes["time"].to_frame())
    )
    assert named.demand.equals(bare.demand)
    assert "only their times are used" in str(named.summary["assumptions"])


@pytest.mark.parametrize("steps", [2, 6, 12])
def test_bursts_have_their_stated_size_and_leave_the_hour_alone(steps):
    errors = np.random.default_rng(0).standard_normal((20_000, 12)) @ Profile(steps, np.ones(0), 0.2).bursts.T
    assert errors.reshape(-1, steps, 12 // steps).mean(axis=2).std() == pytest.approx(0.2, rel=0.02)
    assert np.abs(errors.sum(axis=1)).max() < 1e-9


@pytest.mark.parametrize("burstiness", [0, 0.2])
def test_the_band_holds_four_intervals_in_five_however_bursty_the_flow(burstiness):
    schedule, passes = same_flights_daily(7, flights=57, seats=300, spread=0.4, median_min=80)
    counts = every(10, passes)
    random = np.random.default_rng(1)
    noise = random.normal(0, np.hypot(burstiness, np.sqrt(1 / (counts["passengers"].to_numpy() + 1))))
    counts = counts.with_columns((pl.col("passengers") * (1 + noise).clip(0)).round())
    result = terminal.forecast(schedule, counts=counts, date=day(5), days=2, runs=40, country="none")
    both = counts.filter(TIME.dt.hour().is_between(7, 18)).join(result.security, on="time")
    assert 0.65 < both["passengers"].is_between(both["passengers_p10"], both["passengers_p90"]).mean() < 0.93


def test_one_days_band_is_narrow_only_where_counts_follow_the_seats():
    schedule, passes = same_flights_daily(2, flights=57, seats=300, spread=0.42, median_min=80)
    counts = every(60, passes)
    uneven = counts.with_columns((pl.col("passengers") * (1 + 0.4 * TIME.dt.hour().sin())).round())
    steady, loose = (
        forecast(schedule, each, 1).demand.select(pl.sum("passengers_p90") / pl.sum("passengers") - 1).item()
        for each in (counts, uneven)
    )
    assert steady < 0.5 * loose


def test_a_backtest_scores_finer_counts_at_their_own_interval_too():
    own = airport(9)
    result = terminal.backtest(own.flights, counts=own.counts(15), history=8)
    ours = result.intervals.filter(method="wayworks")
    assert ours["time"].diff().drop_nulls().unique().to_list() == [dt.timedelta(minutes=15)]
    hours = ours.group_by(TIME.dt.truncate("1h"), maintain_order=True).agg(pl.sum("forecast"))
    assert hours["forecast"].to_list() == pytest.approx(
        result.forecasts.filter(method="wayworks")["forecast"].to_list(), abs=0.3
    )
    assert result.interval_scores.sort("wape")["method"][0] == "wayworks"
    assert "Intervals of 15 minutes" in str(result)
    assert "By 15 minutes" in result.report()


@pytest.mark.slow
def test_ten_minutes_at_a_real_airport_from_one_day(real_data):
    folder = real_data / "airports" / "CAN"
    clock = {"timezone": "Asia/Shanghai", "columns": {"departure_utc": "scheduled_flt_time"}}
    result = terminal.backtest(
        folder / "flights.csv", counts=folder / "security.csv", history=1, days=1, **clock
    )
    scores = result.summary["interval_scores"]
    assert scores["wayworks"]["mape"] <= 9.7 < scores["last week"]["mape"]
    assert 72 <= scores["wayworks"]["coverage"] <= 90
