"""One day's runs as the rows of the result tables."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from wayworks.terminal.engine import Day, Model, Outcome
from wayworks.terminal.layout.kinds import CHECKIN, SECURITY
from wayworks.terminal.metrics.statistics import SERVED_SHARE, band, wait_percentile_s, with_band

Columns = dict[str, np.ndarray]


def tabulate(model: Model, day: Day, runs: Outcome) -> dict[str, pl.DataFrame]:
    """The day's part of each table, by name."""
    lanes = model.numbers(SECURITY)
    checkpoints = {name: _lanes(day, runs, members) for name, members in _by_name(model, SECURITY).items()}
    desks = {name: _desks(day, runs, members) for name, members in _by_name(model, CHECKIN).items()}
    flights = _flights(model, day, runs)
    total = with_band("passengers", security_totals(model, runs)[:, None])
    return {
        "security": _frame({"time": day.times, **_lanes(day, runs, lanes)}),
        "checkpoints": _long(day, "checkpoint", checkpoints),
        "checkin": _long(day, "checkin", desks)
        if desks
        else _long(day, "checkin", {"": _desks(day, runs, [])}).clear(),
        "zones": _zones(model, day, runs),
        "flights": flights,
        "days": _frame(
            {
                "date": [day.date],
                "flights": flights.height,
                "seats": flights["seats"].sum(),
                **total,
                "missed": float(flights["missed"].sum()),
            }
        ),
    }


def security_totals(model: Model, runs: Outcome) -> np.ndarray:
    """Each run's passengers through security."""
    return runs.served[..., model.numbers(SECURITY)].sum(axis=(1, 2))


def missed_unlisted(day: Day, runs: Outcome) -> float:
    """The mean number who miss one of the day's stand-in flights, which no table lists."""
    stand_in = ~pl.col("listed") & (pl.col("growth") > 0) & (pl.col("departure").dt.date() == day.date)
    return float(runs.boardings["missed"].mean(axis=0) @ day.flights.select(stand_in).to_series().to_numpy())


def _by_name(model: Model, kind: int) -> dict[str, list[int]]:
    """A checkpoint's regular and fast-track lanes are two places with one name."""
    members = defaultdict(list)
    for number in model.numbers(kind):
        members[model.places[number].name].append(number)
    return members


def _queues(runs: Outcome, members: list[int]) -> Columns:
    """Flow and waits at some processes, taken together. With nobody arriving, the wait is 0."""
    arrived, served, waited_s, over_limit, queue = (
        measure[..., members].sum(axis=-1)
        for measure in (runs.arrived, runs.served, runs.waited_s, runs.over_limit, runs.queue)
    )
    mean_wait = waited_s.sum(axis=0) / np.maximum(arrived.sum(axis=0), 1) / 60
    short_wait, long_wait = band(waited_s / np.maximum(arrived, 1) / 60, around=mean_wait)
    return {
        **with_band("passengers", served),
        "queue": queue.mean(axis=0),
        "wait_mean_min": mean_wait,
        "wait_p95_min": wait_percentile_s(runs.waits[:, members].sum(axis=1)) / 60,
        "wait_mean_p10_min": short_wait,
        "wait_mean_p90_min": long_wait,
        **with_band("arrivals", arrived),
        "over_limit": over_limit.mean(axis=0),
        "chance_of_failing": (over_limit > (1 - SERVED_SHARE) * arrived).mean(axis=0),
    }


def _desks(day: Day, runs: Outcome, members: list[int]) -> Columns:
    return {**_queues(runs, members), "desks_open": day.opened[:, members].sum(axis=1)}


def _lanes(day: Day, runs: Outcome, members: list[int]) -> Columns:
    """Lanes needed are those that would screen people as fast as they arrive."""
    work_s = (runs.arrived[..., members] * day.service_s[:, members]).sum(axis=-1)
    needed = with_band("lanes_needed", work_s / day.interval_s)
    return {**_queues(runs, members), "lanes_open": day.opened[:, members].sum(axis=1), **needed}


def _zones(model: Model, day: Day, runs: Outcome) -> pl.DataFrame:
    terminal, people = model.terminal, with_band("people", runs.people)
    zones = {}
    for number, zone in enumerate(terminal.zones):
        capacity = zone.floor_m2 / terminal.service_levels.least_m2(zone.kind)
        columns = {name: values[:, number] for name, values in people.items()}
        zones[zone.name] = {
            **columns,
            "people_per_m2": columns["people"] / zone.floor_m2,
            "share_of_capacity": columns["people"] / capacity,
            "chance_of_failing": (runs.people[..., number] > capacity).mean(axis=0),
        }
    return _long(day, "zone", zones)


def _flights(model: Model, day: Day, runs: Outcome) -> pl.DataFrame:
    """A gate that the schedule names is shown as given, even where the terminal has no such gate."""
    passengers, missed = runs.boardings["passengers"], runs.boardings["missed"]
    gates = pl.Series([model.places[number].name for number in day.flights["gate_place"]], dtype=pl.String)
    named = day.flights.select(
        "departure", "carrier", "flight", "destination", pl.col("gate").fill_null(gates), "seats"
    )
    measures = {
        "passengers": passengers.mean(axis=0),
        "missed": missed.mean(axis=0),
        "chance_of_missing": (missed > 0).mean(axis=0),
    }
    flights = _frame({**named.to_dict(), **measures, "seats_from": day.flights["seats_from"]})
    return flights.filter(pl.col("departure").dt.date() == day.date, day.flights["listed"])


def _long(day: Day, label: str, by_place: Mapping[str, Columns]) -> pl.DataFrame:
    """A row for each interval and place, in order of time."""
    places = list(by_place.values())
    interval, place = np.divmod(np.arange(len(day.times) * len(places)), len(places))
    measures = {name: np.column_stack([each[name] for each in places]).ravel() for name in places[0]}
    return _frame({"time": day.times[interval], label: pl.Series(list(by_place))[place], **measures})


def _frame(columns: Mapping[str, Any]) -> pl.DataFrame:
    """Three decimals are beyond what any number of runs can tell."""
    return pl.DataFrame(
        {
            name: values.round(3) if isinstance(values, np.ndarray) else values
            for name, values in columns.items()
        }
    )
