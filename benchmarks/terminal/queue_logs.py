"""Synthetic queue logs with known service times, from a simulation that shares nothing with the product."""

import datetime as dt
import heapq
from dataclasses import dataclass, field

import numpy as np
import polars as pl

START = dt.datetime(2026, 3, 2)
HOURS = range(6, 22)


@dataclass(frozen=True, kw_only=True)
class Truth:
    """People travel alone. With `flights`, each hour has a few; without, people come at random."""

    service_s: dict[str, float] = field(default_factory=lambda: {"all": 40.0})
    delay_min: float = 0
    day_spread: float = 0
    flights: bool = False
    off_per_min: float = 20
    per_hour: float = 500
    load: float = 0.85  # the mean share of the servers' time that is needed
    days: int = 28
    period_min: int = 60


def simulate_log(truth: Truth, seed: int = 0) -> pl.DataFrame:
    """Like a user's own table: time, passengers, servers, wait, and any flights and classes."""
    random, means_s = np.random.default_rng(seed), np.array(list(truth.service_s.values()))
    rows = []
    for day in range(truth.days):
        usual = truth.per_hour * (1 + 0.4 * np.sin(np.array(HOURS) / 2))
        needed = usual * means_s.mean() / 3600 / truth.load
        servers = np.maximum(np.round(needed * random.uniform(0.8, 1.2, len(usual))), 1).astype(int)
        people = pl.concat(_hour(truth, hour, each, random) for hour, each in zip(HOURS, usual, strict=True))
        people = people.sort("joins")
        pace = np.exp(truth.day_spread * random.normal() - truth.day_spread**2 / 2)
        service_min = pace * means_s[people["class"]] / 60 * random.gamma(4, 1 / 4, people.height)
        waits = _serve(people["joins"].to_list(), service_min.tolist(), servers.tolist())
        periods = (
            people.with_columns(wait=np.array(waits) + pace * truth.delay_min)
            .group_by("period")
            .agg(
                passengers=pl.len(),
                wait=pl.mean("wait").round(2),
                **({"flights": pl.col("flight").n_unique()} if truth.flights else {}),
                **{
                    f"{name} pax": (pl.col("class") == n).sum()
                    for n, name in enumerate(truth.service_s)
                    if len(means_s) > 1
                },
            )
        )
        time = START + dt.timedelta(day) + pl.duration(minutes="period")
        opened = servers[periods["period"].to_numpy() // 60 - HOURS[0]]
        rows.append(periods.select(time.alias("time"), pl.exclude("period"), servers=opened))
    return pl.concat(rows).sort("time")


def _hour(truth: Truth, hour: int, expected: float, random: np.random.Generator) -> pl.DataFrame:
    if truth.flights:
        sizes = random.integers(120, 300, max(random.poisson(expected / 210), 1))
        flight = np.repeat(np.arange(len(sizes)), sizes)
        counted = 60 * (hour + random.random(len(sizes)))[flight]
        joins = counted + 3 + np.concatenate([np.arange(size) for size in sizes]) / truth.off_per_min
    else:
        flight = np.zeros(random.poisson(expected * random.uniform(0.8, 1.2)), int)
        counted = joins = 60 * (hour + random.random(len(flight)))
    mixes = random.dirichlet([2] * len(truth.service_s), flight.max(initial=0) + 1).cumsum(axis=1)
    classes = (random.random((len(flight), 1)) > mixes[flight, :-1]).sum(axis=1)
    period = (counted // truth.period_min * truth.period_min).astype(int)
    return pl.DataFrame({"period": period, "joins": joins, "class": classes, "flight": flight})


def _serve(joins: list[float], service_min: list[float], servers: list[int]) -> list[float]:
    """First come, first served. The last hour's servers stay until all are through."""
    busy, now, waits = [], 0.0, []
    for comes, takes in zip(joins, service_min, strict=True):
        now = max(now, comes)
        while True:
            while busy and busy[0] <= now:
                heapq.heappop(busy)
            if len(busy) < servers[min(int(now // 60) - HOURS[0], len(servers) - 1)]:
                break
            now = min(busy[0], 60 * (now // 60 + 1))
        heapq.heappush(busy, now + takes)
        waits.append(now - comes)
    return waits
