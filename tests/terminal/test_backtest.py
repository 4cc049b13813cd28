import numpy as np
import polars as pl
import pytest
from sklearn import metrics

from tests.terminal.synthetic import airport, day
from wayworks import InputError, terminal

AIRPORT = airport()
COUNTS = AIRPORT.counts()


@pytest.fixture(scope="module")
def result():
    return terminal.backtest(AIRPORT.flights, counts=COUNTS, history=28)


def test_the_scores_follow_their_definitions(result):
    rows = result.forecasts.filter(method="wayworks").drop_nulls("actual")
    busy = rows.filter(pl.col("time").dt.hour().is_between(5, 19), pl.col("actual") >= 50)
    assert result.summary["scores"]["wayworks"] == pytest.approx(
        {
            "wape": 100
            * metrics.mean_absolute_error(rows["actual"], rows["forecast"])
            / rows["actual"].mean(),
            "mape": 100 * metrics.mean_absolute_percentage_error(busy["actual"], busy["forecast"]),
            "rmse": metrics.root_mean_squared_error(rows["actual"], rows["forecast"]),
            "bias": 100 * (rows["forecast"].mean() / rows["actual"].mean() - 1),
            "coverage": 100
            * np.mean([low <= each <= high for low, each, high in busy["p10", "actual", "p90"].rows()]),
            "hours": rows.height,
        },
        abs=0.01,
    )


def test_the_simple_methods_are_what_they_say(result):
    noons = [COUNTS.filter(time=day(number, 12))["passengers"].item() for number in (2, 9, 16, 23)]
    forecasts = dict(result.forecasts.filter(time=day(30, 12))["method", "forecast"].rows())
    assert (forecasts["last week"], forecasts["four-week mean"]) == pytest.approx(
        (noons[-1], np.mean(noons)), abs=0.06
    )


def test_a_backtest_scores_the_same_demand_that_a_forecast_gives(result):
    forecast = terminal.forecast(AIRPORT.flights, counts=COUNTS, date=day(28), days=7, runs=1)
    scored = result.forecasts.filter(method="wayworks")["forecast"]
    assert forecast.demand["passengers"].to_list() == pytest.approx(scored.to_list(), abs=0.5)


def test_later_counts_cancellations_and_delays_change_no_forecast(result):
    later = pl.col("departure") >= day(28)
    flights = AIRPORT.flights.with_columns(
        cancelled=later & (pl.col("seats") == 150),
        estimated=pl.when(later).then(pl.col("departure").dt.offset_by("3h")),
    )
    counts = COUNTS.with_columns(pl.col("passengers") * (1 + (pl.col("time") >= day(28))))
    changed = terminal.backtest(flights, counts=counts, history=28)
    one, other = (
        each.forecasts.filter(~pl.col("method").str.contains("hours ahead")).drop("actual")
        for each in (result, changed)
    )
    assert one.equals(other)


def test_the_same_day_update_sees_only_counts_two_hours_old(result):
    counts = COUNTS.with_columns(pl.col("passengers") * (1 + (pl.col("time") >= day(30, 11))))
    changed = terminal.backtest(AIRPORT.flights, counts=counts, history=28)
    one, other = (each.forecasts.filter(method="wayworks, two hours ahead") for each in (result, changed))
    assert one.filter(one["forecast"] != other["forecast"])["time"][0] == day(30, 13)


def test_three_days_can_be_backtested_and_one_cannot():
    assert (
        terminal.backtest(AIRPORT.flights, counts=COUNTS.filter(pl.col("time") < day(3))).summary["days"] == 1
    )
    with pytest.raises(InputError, match="Give files that cover the same, longer period"):
        terminal.backtest(AIRPORT.flights, counts=COUNTS.filter(pl.col("time") < day(1)))


@pytest.mark.slow
def test_it_beats_every_other_method_at_a_real_airport(real_data):
    folder = real_data / "airports" / "LEX"
    scores = terminal.backtest(folder / "flights.csv", counts=folder / "security.csv").summary["scores"]
    assert (
        scores["wayworks"]["wape"] <= 22.6 < scores["gradient boosting"]["wape"] < scores["last week"]["wape"]
    )
    assert 76 <= scores["wayworks"]["coverage"] <= 86


@pytest.mark.slow
def test_origins_give_the_same_forecasts_in_other_processes():
    counts = COUNTS.filter(pl.col("time") < day(8))
    here, apart = (
        terminal.backtest(AIRPORT.flights, counts=counts, history=2, days=1, every=1, threads=threads)
        for threads in (1, 2)
    )
    assert here.summary["origins"] == 6
    assert here.forecasts.equals(apart.forecasts)
