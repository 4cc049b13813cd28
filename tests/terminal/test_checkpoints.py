"""What is no checkpoint's count, and counts that contradict the schedule."""

import datetime as dt

import numpy as np
import polars as pl
import pytest

from tests.terminal.synthetic import day
from tests.terminal.two_checkpoints import DAILY, FLIGHTS, TIME, counts, forecast
from wayworks import InputError, terminal
from wayworks.common.days import DAY, midnight
from wayworks.terminal.calibration.agreement import check_clocks, check_seats
from wayworks.terminal.observations import read_counts
from wayworks.terminal.schedule import read_schedule

LONG = counts()
WIDE = LONG.pivot("checkpoint", index="time")
RANDOM = np.random.default_rng(1)
LIKE_TOTAL, SMALL = (pl.Series(RANDOM.poisson(mean, WIDE.height)) for mean in (300, 20))
OTHER_MEASURES = {
    "Forecast": pl.lit(300),
    "Queue length": SMALL,
    "North queue": SMALL,
    "Budget": LIKE_TOTAL,
    "Pax last year": LIKE_TOTAL,
    "2026": LIKE_TOTAL,
    "South capacity": pl.lit(450),
    "North %": SMALL,
    "Temp (°C)": SMALL - 20,
    "Ceiling": pl.lit(450),
    "Outside": 15 + TIME.dt.hour() // 4,
    "Index of load": SMALL / 7,
    "Model": 100 + 150 * (TIME.dt.hour() % 3),
}


def with_series(name, values, layout):
    wide = WIDE.with_columns(values.alias(name))
    return wide if layout == "wide" else wide.unpivot(index="time", variable_name="checkpoint")


@pytest.mark.parametrize("layout", ["wide", "long"])
@pytest.mark.parametrize("name", OTHER_MEASURES)
def test_another_measure_is_left_out_and_named(name, layout):
    found = read_counts(with_series(name, OTHER_MEASURES[name], layout))
    assert found.rows.equals(read_counts(LONG).rows)
    assert f'"{name}"' in found.left_out[0]


@pytest.mark.parametrize(
    "name", ["Budget terminal", "Priority queue", "Poste n°2", "Temp checkpoint", "Crew"]
)
def test_a_checkpoint_with_an_odd_name_is_kept(name):
    assert read_counts(with_series(name, SMALL, "wide")).rows["place"].n_unique() == 3


def test_a_forecast_column_adds_no_passengers():
    summary = forecast(with_series("Forecast", pl.lit(300), "wide")).summary
    assert summary["counts"]["checkpoints"] == ["North", "South"]
    assert summary["passengers"] == pytest.approx(DAILY, rel=0.03)
    assert '"Forecast"' in summary["counts"]["notes"][0]


def test_a_total_is_read_beside_its_forecast_and_budget():
    table = WIDE.select("time", Total=pl.col("North") + pl.col("South"), Forecast=300, Budget=LIKE_TOTAL)
    assert read_counts(table).rows["value"].sum() == LONG["passengers"].sum()


def test_a_series_as_large_as_all_the_others_is_a_question():
    with pytest.raises(InputError, match='"Reference" keeps close to the sum .* "Reference checkpoint"'):
        read_counts(with_series("Reference", LIKE_TOTAL, "wide"))
    assert read_counts(with_series("Reference checkpoint", LIKE_TOTAL, "wide")).rows["place"].n_unique() == 3


@pytest.mark.parametrize("days", [1, 28])
@pytest.mark.parametrize("reset", [TIME.dt.date(), TIME.dt.offset_by("-12h").dt.date(), TIME.dt.year()])
def test_running_totals_are_refused(reset, days):
    table = counts(days).with_columns(pl.col("passengers").cum_sum().over("checkpoint", reset))
    with pytest.raises(InputError, match="running totals. Give the passengers in each interval"):
        read_counts(table)


@pytest.mark.parametrize("flights", [FLIGHTS, FLIGHTS.filter(pl.col("departure") > day(28))])
def test_far_more_passengers_than_seats_are_refused(flights):
    with pytest.raises(InputError, match="the schedule has 5,760 seats"):
        forecast(LONG.with_columns(pl.col("passengers") * 4), flights)


@pytest.mark.parametrize("command", [terminal.forecast, terminal.backtest])
@pytest.mark.parametrize("hours", [8, 3, -5])
def test_flights_and_counts_on_different_clocks_are_refused(command, hours):
    shifted = FLIGHTS.with_columns(pl.col("departure") - dt.timedelta(hours=hours))
    with pytest.raises(InputError, match=f"about {abs(hours)} hours apart.*--timezone"):
        command(shifted, counts=LONG)


def test_guangzhous_flights_are_eight_hours_from_its_counts(real_data):
    folder = real_data / "airports" / "CAN"
    with pytest.raises(InputError, match="about 8 hours apart"):
        forecast(folder / "security.csv", folder / "flights.csv")


@pytest.mark.parametrize("airport", ["BWI", "DCA", "LEX"])
def test_real_counts_agree_with_their_flights_on_any_single_day(real_data, airport):
    whole = read_counts(real_data / "airports" / airport / "security.csv")
    flights = read_schedule(real_data / "airports" / airport / "flights.csv").departures(
        whole.first_day, whole.last_day
    )
    assert whole.left_out == ()
    for date in pl.date_range(whole.first_day, whole.last_day, "3d", eager=True):
        one = whole.between(midnight(date), midnight(date + DAY))
        for check in (check_seats, check_clocks):
            check(one, flights.filter(pl.col("departure").dt.date() == date))
