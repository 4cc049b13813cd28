"""Week-ahead lane plans, replayed on the real counts. Name airports to run only those."""

import datetime as dt
import sys

import numpy as np
import polars as pl
from scipy.optimize import brentq

from benchmarks.terminal.airports import hourly_totals, known_at, origins_of, schedule_of
from wayworks import terminal
from wayworks.terminal.planning import Problem, search
from wayworks.terminal.planning.fluid import make_inflow

LANE_PER_HOUR, WAIT_MIN, SHARE = 150, 10, 0.95


def share_in_time(actual: np.ndarray, lanes: np.ndarray) -> float:
    """[week, hour]: each hour's count arrives evenly, and is served first come, first served."""
    arrived = np.repeat(actual / 60, 60, axis=1).cumsum(axis=1)
    offered = np.repeat(lanes * LANE_PER_HOUR / 60, 60, axis=1).cumsum(axis=1)
    served = offered + np.minimum(np.minimum.accumulate(arrived - offered, axis=1), 0)
    by_limit = np.pad(served, ((0, 0), (0, WAIT_MIN)), mode="edge")[:, WAIT_MIN:]
    coming = np.diff(arrived, axis=1, prepend=0)
    return float(coming[by_limit >= arrived - 1e-6].sum() / coming.sum())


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


def foresight(actual: np.ndarray, share: float) -> float:
    """The lane-hours of our search, given each day's real counts."""
    hours = 0
    for day in actual.reshape(-1, 24):
        bounds = {"fewest": (day > 0).astype(int), "most": np.full(24, 99)}
        frontier = search(
            Problem(inflow=make_inflow(day[None], 60, WAIT_MIN, 0), per_lane_hour=LANE_PER_HOUR, **bounds)
        )
        hours += frontier.lanes[frontier.cheapest(1 - share)].sum()
    return hours


def replay(airport: str) -> None:
    flights, totals = pl.read_csv(schedule_of(airport), try_parse_dates=True), hourly_totals(airport)
    pooled = totals.select(hour_start="time", passengers="actual")
    by_hour = dict(totals.rows())

    def week(start: dt.datetime) -> np.ndarray:
        return np.array([by_hour.get(start + dt.timedelta(hours=hour), 0) for hour in range(168)], float)

    origins = origins_of(airport)
    ours = np.array([terminal.plan(**known_at(origin, flights, pooled)).lanes["lanes"] for origin in origins])
    actual = np.array([week(origin) for origin in origins])
    usual = np.array(
        [
            np.mean([week(origin - dt.timedelta(weeks=back)) for back in range(1, 5)], axis=0)
            for origin in origins
        ]
    )
    achieved, workload = share_in_time(actual, ours), actual.sum() / LANE_PER_HOUR
    safety = brentq(
        lambda factor: share_in_time(actual, erlang_lanes(factor * usual)) - achieved, 0.8, 3, xtol=1e-4
    )
    erlang = erlang_lanes(safety * usual).sum()
    print(
        f"{airport}: {achieved:.1%} within the limit. Lane-hours over the workload: "
        f"ours {ours.sum() / workload:.3f}, "
        f"Erlang C {erlang / workload:.3f} (safety factor {safety:.2f}), "
        f"foresight {foresight(actual, achieved) / workload:.3f}. "
        f"Saving: {1 - ours.sum() / erlang:.1%}"
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or ("BWI", "DCA"):
        replay(name)
