"""Week-ahead lane plans, replayed on the real counts. Name airports to run only those."""

import datetime as dt
import sys

import numpy as np
import polars as pl
from scipy.optimize import brentq

from benchmarks.terminal.airports import hourly_totals, known_at, origins_of, schedule_of
from wayworks import terminal
from wayworks.terminal.planning import Allowance, Problem, search

LANE_PER_HOUR, WAIT_MIN, SHARE = 150, 10, 0.95


def hourly_shares(actual: np.ndarray, lanes: np.ndarray) -> np.ndarray:
    """[week, hour]: the share in time, if each count arrives evenly and is served in turn."""
    arrived = np.repeat(actual / 60, 60, axis=1).cumsum(axis=1)
    offered = np.repeat(lanes * LANE_PER_HOUR / 60, arrived.shape[1] // lanes.shape[1], axis=1).cumsum(axis=1)
    served = offered + np.minimum(np.minimum.accumulate(arrived - offered, axis=1), 0)
    by_limit = np.pad(served, ((0, 0), (0, WAIT_MIN)), mode="edge")[:, WAIT_MIN:]
    return (by_limit >= arrived - 1e-6).reshape(*actual.shape, 60).mean(axis=2)


def hours_met(actual: np.ndarray, lanes: np.ndarray, axis: int | None = None) -> np.ndarray:
    """The share of busy hours that meet the target."""
    hour = np.arange(actual.shape[1]) % 24
    busy = (actual >= 50) & (hour >= 5) & (hour < 20)
    return (busy & (hourly_shares(actual, lanes) >= SHARE)).sum(axis) / busy.sum(axis)


def erlang_lanes(per_hour: np.ndarray) -> np.ndarray:
    """The fewest lanes with which Erlang C has 95% wait at most 10 minutes."""
    load, lanes, blocking = per_hour / LANE_PER_HOUR, np.zeros(per_hour.shape), np.ones(per_hour.shape)
    for count in range(1, 200):
        blocking = load * blocking / (count + load * blocking)
        spare = np.maximum(count - load, 0)
        late = (
            count
            * blocking
            / np.maximum(spare + load * blocking, 1e-12)
            * np.exp(-spare * LANE_PER_HOUR * WAIT_MIN / 60)
        )
        lanes[(lanes == 0) & (per_hour >= 0.5) & (spare > 0) & (late <= 1 - SHARE)] = count
    return lanes


def foresight(actual: np.ndarray) -> np.ndarray:
    """The lanes of our search, given each day's real counts."""
    problems = (
        Problem(
            arrivals=np.repeat(day / 12, 12)[None],
            edges_min=60 * np.arange(25),
            fewest=np.zeros(24, int),
            most=np.full(24, 99),
            service_min=60 / LANE_PER_HOUR,
            wait_min=WAIT_MIN,
            miss_chances=np.zeros(181),
            allowance=Allowance((1 - SHARE) * day, np.inf),
        )
        for day in actual.reshape(-1, 24)
    )
    return np.array([search([problem], 0) for problem in problems]).reshape(actual.shape)


def weeks_from(airport: str, origins: pl.Series, back: int = 0) -> np.ndarray:
    """[origin, hour]: the counts of its week, or of one so many before."""
    by_hour = dict(hourly_totals(airport).rows())
    hours = [dt.timedelta(weeks=-back, hours=hour) for hour in range(168)]
    return np.array([[by_hour.get(origin + hour, 0) for hour in hours] for origin in origins], float)


def four_week_mean(airport: str, origins: pl.Series) -> np.ndarray:
    return np.mean([weeks_from(airport, origins, back) for back in range(1, 5)], axis=0)


def plan_week(airport: str, origin: dt.datetime, **options: object) -> terminal.Plan:
    """For all checkpoints pooled, from what was known."""
    flights = pl.read_csv(schedule_of(airport), try_parse_dates=True)
    pooled = hourly_totals(airport).select(hour_start="time", passengers="actual")
    return terminal.plan(**known_at(origin, flights, pooled), **options)


def replay(airport: str) -> None:
    origins = origins_of(airport)
    ours = np.array([plan_week(airport, origin).lanes["lanes"] for origin in origins])
    actual, usual = weeks_from(airport, origins), four_week_mean(airport, origins)
    achieved, workload = hours_met(actual, ours), actual.sum() / LANE_PER_HOUR
    safety = brentq(
        lambda factor: hours_met(actual, erlang_lanes(factor * usual)) - achieved, 0.8, 4, xtol=1e-4
    )
    print(f"{airport}. Erlang C's safety factor is {safety:.2f}.")
    plans = {"Wayworks": ours, "Erlang C": erlang_lanes(safety * usual), "Foresight": foresight(actual)}
    for name, lanes in plans.items():
        weeks = hours_met(actual, lanes, axis=1)
        print(
            f"  {name}: {hours_met(actual, lanes):.1%} of busy hours met, "
            f"{weeks.min():.1%} in the worst week ({origins[int(weeks.argmin())]:%Y-%m-%d}); "
            f"{np.average(hourly_shares(actual, lanes), weights=actual):.1%} of passengers in time; "
            f"{lanes.sum() / workload:.3f} times the workload"
        )
    print(f"  Saving over Erlang C: {1 - ours.sum() / plans['Erlang C'].sum():.1%}")


if __name__ == "__main__":
    for name in sys.argv[1:] or ("BWI", "DCA"):
        replay(name)
