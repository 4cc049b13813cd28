"""Waits at five border halls against their measurements, and known service times from synthetic logs.

Name halls as arguments to run only those. Settings were chosen on SEA and ORD.
"""

import datetime as dt
import sys
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks.measuring import DATA, command
from benchmarks.terminal.queue_logs import Truth, simulate_log
from wayworks import terminal

HALLS = {"SEA": None, "ORD": None, "BOS": None, "CLT": None, "SFO": "Terminal G"}
LEARN_DAYS, TEST_DAYS, EVERY_DAYS = 56, 7, 48
WAITS = "^.*Wait$|^Average_.*$|^Excluded.*$"

_CLASSES = {"citizen": 35.0, "visitor": 80.0}
TRUTHS = {
    "steady arrivals": Truth(),
    "with a delay and slow days": Truth(delay_min=4, day_spread=0.1),
    "a week of 10-minute periods": Truth(period_min=10, days=7),
    "two classes": Truth(service_s=_CLASSES),
    "flights": Truth(flights=True, load=0.7, delay_min=5, days=56),
    "flights and two classes": Truth(flights=True, load=0.7, delay_min=5, days=56, service_s=_CLASSES),
}


def read_hall(name: str) -> pl.DataFrame:
    log = pl.read_csv(DATA / "border" / f"{name}.csv").sort("FlightDate", "HourRange")
    log = log.filter(TerminalName=HALLS[name]) if HALLS[name] else log
    date = pl.col("FlightDate").str.to_date()
    return log.with_columns(day=(date - date.min()).dt.total_days())


def predict_week(log: pl.DataFrame, first_day: int) -> pl.DataFrame:
    """As a user would: the week's waits are blank. Then again with fewer booths, from the fitted file."""
    log = log.filter(pl.col("day").is_between(first_day - LEARN_DAYS, first_day + TEST_DAYS - 1))
    is_ahead = log["day"] >= first_day
    blank = log.with_columns(pl.when(~is_ahead).then(pl.col(WAITS))).drop("day")
    result = terminal.calibrate(blank)
    week = result.waits.filter(is_ahead).with_columns(measured_min=log.filter(is_ahead)["AverageWait"])
    for share in (1, 0.7, 0.5):
        fewer = blank.filter(is_ahead).with_columns(pl.col("BoothsUsed") * share)
        waits = terminal.calibrate(fewer, terminal=result.terminal).waits
        week = week.with_columns(waits["wait_mean_min"].alias(f"with {share}"))
    hour, past = pl.col("time").dt.hour(), result.waits.filter(~is_ahead)
    by_hour = past.group_by(hour=hour).agg(hour_mean_min=_mean(pl.col("measured_min")))
    week = week.with_columns(hour=hour, week=first_day).join(by_hour, on="hour", how="left")
    return week.with_columns(pl.col("hour_mean_min").fill_null(past["measured_min"].mean()))


def score_hall(name: str) -> dict[str, float]:
    log = read_hall(name)
    firsts = range(LEARN_DAYS, log["day"].max() - TEST_DAYS + 2, EVERY_DAYS)
    weeks, measured = pl.concat(predict_week(log, first) for first in firsts), pl.col("measured_min")
    whole, fewer, half = (pl.col(f"with {share}") for share in (1, 0.7, 0.5))
    return weeks.select(
        hall=pl.lit(name),
        error=_mean((pl.col("wait_mean_min") - measured).abs()),
        bias=_mean(pl.col("wait_mean_min") - measured),
        hour_mean=_mean((pl.col("hour_mean_min") - measured).abs()),
        band=100 * measured.is_between("wait_mean_p10_min", "wait_mean_p90_min").mean(),
        above=100 * (measured > pl.col("wait_mean_p90_min")).mean(),
        fewer=_mean(fewer) / _mean(whole),
        halved=_mean(half) / _mean(whole),
        least_halved=(_mean(half) / _mean(whole)).over("week").min(),
        shortened=((fewer < whole) | (half < fewer)).sum(),
    ).row(0, named=True)


def engine_against_fit(
    result: terminal.Calibration, day: pl.DataFrame, *, days: int = 28
) -> tuple[float, float]:
    """The mean wait of `forecast` and of `calibrate`, on many copies of one day of a log of flights.

    `day` has an hour, passengers, flights and servers. Each copy's flights land at other times in their hour.
    """
    dates = pl.DataFrame(
        {"date": pl.datetime_range(dt.datetime(2027, 3, 1), dt.datetime(2027, 3, days), "1d", eager=True)}
    )
    log = dates.join(day, how="cross").select(
        pl.exclude("date", "hour"), time=pl.col("date") + pl.duration(hours="hour"), wait=None
    )
    predicted = terminal.calibrate(log, terminal=result.terminal).waits

    flights = log.with_columns(number=pl.int_ranges("flights")).explode("number")
    minutes = pl.Series(np.random.default_rng(0).integers(60, size=flights.height))
    schedule = flights.select(
        arrival=pl.col("time") + pl.duration(minutes=minutes),
        passengers=pl.col("passengers") // pl.col("flights"),
        flight=pl.format("XA{}", pl.int_range(pl.len()) % 9000 + 1),
    )
    lag = pl.duration(minutes=round(result.terminal.fitted[0].log_lag_min))
    start = pl.col("time") + lag
    roster = log.select(
        "servers",
        start=start,
        end=start.shift(-1).fill_null(start + pl.duration(hours=6)),
        place=pl.lit(predicted["place"][0]),
    )
    steady = result.terminal.passengers.steady()
    on_time = result.terminal.arrivals.model_copy(update={"punctuality_min": 0})
    own = result.terminal.model_copy(update={"passengers": steady, "arrivals": on_time})
    queues = terminal.forecast(
        schedule, terminal=own, servers=roster, date="2027-03-01", days=days, runs=5
    ).processes
    simulated = (queues["wait_mean_min"] * queues["arrivals"]).sum() / queues["arrivals"].sum()
    return simulated, predicted.select(_mean(pl.col("wait_mean_min"))).item()


def _mean(values: pl.Expr) -> pl.Expr:
    return (values * pl.col("passengers")).sum() / pl.sum("passengers")


def service_errors(truth: Truth, seed: int) -> list[float]:
    """In percent, for each class."""
    fitted = terminal.calibrate(simulate_log(truth, seed)).fitted.filter(key="service_s")["value"]
    return list(100 * (fitted.to_numpy()[-len(truth.service_s) :] / list(truth.service_s.values()) - 1))


def main() -> None:
    pl.Config(tbl_cols=-1, float_precision=2, tbl_width_chars=140)
    names = sys.argv[1:] or list(HALLS)
    scores = pl.DataFrame([score_hall(name) for name in names])
    print(scores, f"\nMean error: {scores['error'].mean():.2f} minutes")
    for name in names:
        log = read_hall(name)
        log = log.filter(pl.col("day") >= pl.max("day") - LEARN_DAYS)
        day = log.filter(pl.col("day") == pl.max("day") - 1).select(
            hour=pl.col("HourRange").str.head(2).cast(int),
            passengers="TotalPassengerCount",
            flights="FlightCount",
            servers="BoothsUsed",
        )
        engine, fit = engine_against_fit(terminal.calibrate(log.drop("day")), day)
        with TemporaryDirectory() as out:
            place = ("--place", HALLS[name]) if HALLS[name] else ()
            took, _ = command("terminal", "calibrate", DATA / "border" / f"{name}.csv", *place, "--out", out)
        print(f"{name}: forecast {engine:.1f} and calibrate {fit:.1f} minutes. A year takes {took:.1f} s.")
    for name, truth in TRUTHS.items() if not sys.argv[1:] else ():
        errors = np.abs([service_errors(truth, seed) for seed in range(10, 15)])
        print(f"Synthetic, {name}: off by {errors.mean(axis=0).round(1)}%, at worst {errors.max():.1f}%")


if __name__ == "__main__":
    main()
