"""One calendar day on the engine's clock: its flights, rosters and intervals."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from wayworks.terminal.demand.arrivals import EARLIEST_MIN
from wayworks.terminal.demand.filters import time_column
from wayworks.terminal.engine.conditions import fixed_delays_s, service_times_s
from wayworks.terminal.engine.flights import NO_ARRIVALS, flight_records
from wayworks.terminal.engine.model import Model
from wayworks.terminal.engine.past import Past
from wayworks.terminal.engine.records import (
    CONDITION,
    DIVERSION_S,
    LOYALTY_S,
    NEVER,
    ROSTER_CHANGE,
    Plan,
)

_WARM_UP_S = 2 * 3600  # flights that left this long before midnight may still have shaped the queues
_STAY_S = 4 * 3600  # the same for flights that landed
_RUN_OUT_S = 30 * 60  # after the last gate closes, for those who are still walking or being served


@dataclass(frozen=True)
class Staffing:
    """From `start` to `end` on the wall clock, `count` are open at a place, whatever the terminal file says.

    Later ones replace earlier ones. Those that close so many act after all others, and take the spares first.
    """

    place: int
    start: dt.datetime
    end: dt.datetime
    count: int
    effect: Literal["opens", "closes"] = "opens"
    spare: int = 0  # closed ones that `count` already allows for


@dataclass(frozen=True)
class Day:
    """Days run apart, each with the flights around it whose passengers are in the terminal that day."""

    date: dt.date
    times: pl.Series  # the start of each interval
    interval_s: int
    flights: pl.DataFrame  # the departures, which the plan has first
    arrivals: pl.DataFrame
    lands_s: np.ndarray  # [arrival]: on blocks, with any delay that is known
    plan: Plan
    opened: np.ndarray  # [interval, process]: the mean number of servers
    service_s: np.ndarray  # [interval, process]: the mean time that they take for one passenger
    hours: np.ndarray  # [minute of the plan]: on the wall clock, counted from 1970


def prepare_day(
    model: Model,
    flights: pl.DataFrame,
    date: dt.date,
    *,
    interval_min: int,
    arrivals: pl.DataFrame = NO_ARRIVALS,
    staffing: Sequence[Staffing] = (),
    past: Past | None = None,
) -> Day:
    """Pick the day's flights from those of `assign_gates`, and set the clock to the first possible entry."""
    timezone, habits, interval_s = model.terminal.timezone, model.terminal.passengers, 60 * interval_min
    start_s, end_s = _midnights_s(date, timezone)
    earliest_s = 60 * habits.earliest_show_up_min
    flights, departs_s, leaves_s = _around(flights, date, timezone, start_s - _WARM_UP_S, end_s + earliest_s)
    feeding_s = departs_s.min(initial=start_s) - 60 * model.terminal.transfers.max_connect_min
    arrivals, _, lands_s = _around(
        arrivals, date, timezone, min(feeding_s, start_s - _STAY_S), departs_s.max(initial=end_s + 3600)
    )
    entries_s = [*departs_s - earliest_s, *lands_s + 60 * EARLIEST_MIN]
    zero_s = min(entries_s, default=start_s - earliest_s) // 60 * 60
    as_of_s = max(int(instants_s(pl.Series([past.end]), timezone)[0] - zero_s), 0) if past else 0
    records, serves, entrances = flight_records(
        model, date, flights, arrivals, departs_s - zero_s, leaves_s - zero_s, lands_s - zero_s, as_of_s
    )
    last_s = max(records["closes_s"].max(initial=0), records["planned_closes_s"].max(initial=0))
    minutes_s, times_s = zero_s + np.arange(0, last_s + _RUN_OUT_S, 60), np.arange(start_s, end_s, interval_s)
    in_day = (start_s <= minutes_s) & (minutes_s < end_s)
    slots = np.where(in_day, (minutes_s - start_s) // interval_s, len(times_s)).astype(np.uint16)
    minutes, whole_day = local_times(minutes_s, timezone), minutes_of(date, timezone)
    in_use = count_open(model, minutes, staffing)
    in_use = past.enough_open(model.places, in_use, _wall_clock(minutes)) if past else in_use
    plan = Plan(
        records,
        serves,
        entrances,
        _roster(in_use),
        slots,
        minutes.dt.hour().to_numpy().astype(np.uint8),
        _conditions(model, minutes, in_use, staffing, past),
        as_of_s,
    )
    opened = count_open(model, whole_day, staffing)
    service_s = service_times_s(model, _wall_clock(whole_day), opened, past)
    service_s *= [place.service_factor for place in model.places[: model.site.processes]]
    opened, service_s = (
        by_minute[:, : model.site.processes]
        .reshape(len(times_s), interval_min, model.site.processes)
        .mean(axis=1)
        for by_minute in (opened, service_s)
    )
    times = local_times(times_s, timezone)
    return Day(
        date, times, interval_s, flights, arrivals, lands_s - zero_s, plan, opened, service_s, _hours(minutes)
    )


def _around(
    flights: pl.DataFrame, date: dt.date, timezone: str | None, first_s: int, last_s: int
) -> tuple[pl.DataFrame, np.ndarray, np.ndarray]:
    """The flights that move between two instants, with their times as scheduled and with their delays."""
    times = pl.col(time_column(flights))
    flights = flights.filter((times.dt.date() - date).dt.total_days().is_between(-2, 1))
    scheduled_s = instants_s(flights[time_column(flights)], timezone)
    delayed_s = scheduled_s + 60 * (flights["delay_min"].fill_null(0) + flights["extra_delay_min"]).to_numpy()
    present = (delayed_s >= first_s) & (np.minimum(scheduled_s, delayed_s) < last_s)
    return flights.filter(present), scheduled_s[present], delayed_s[present]


def minute_of_day(times: pl.Series) -> np.ndarray:
    """What the clock on the wall shows, in minutes."""
    return (times.dt.hour().cast(pl.Int32) * 60 + times.dt.minute()).to_numpy()


def minutes_of(date: dt.date, timezone: str | None) -> pl.Series:
    """The start of each minute of a day, which has 23 or 25 hours if the clocks change."""
    start_s, end_s = _midnights_s(date, timezone)
    return local_times(np.arange(start_s, end_s, 60), timezone)


def _midnights_s(date: dt.date, timezone: str | None) -> np.ndarray:
    return instants_s(pl.Series([date, date + dt.timedelta(days=1)]).cast(pl.Datetime("us")), timezone)


def instants_s(local: pl.Series, timezone: str | None) -> np.ndarray:
    """A time that the clocks repeat is the first of the two, and one that they skip is an hour later."""
    if timezone:
        on_time, hour_later = (
            times.dt.replace_time_zone(timezone, ambiguous="earliest", non_existent="null")
            for times in (local, local.dt.offset_by("1h"))
        )
        local = on_time.fill_null(hour_later)
    return local.dt.epoch("s").to_numpy()


def local_times(seconds: np.ndarray, timezone: str | None) -> pl.Series:
    """From seconds since 1970."""
    times = pl.Series("time", seconds * 10**6).cast(pl.Datetime("us"))
    return times.dt.replace_time_zone("UTC").dt.convert_time_zone(timezone) if timezone else times


def _wall_clock(minutes: pl.Series) -> np.ndarray:
    return minutes.dt.replace_time_zone(None).to_numpy()


def _hours(minutes: pl.Series) -> np.ndarray:
    return _wall_clock(minutes).astype("datetime64[h]").astype(np.int64)


def _conditions(
    model: Model, minutes: pl.Series, opened: np.ndarray, staffing: Sequence[Staffing], past: Past | None
) -> np.ndarray:
    """Counts say how people divide among the checkpoints on usual days, but not during a closure."""
    clock, conditions = _wall_clock(minutes), np.zeros((len(minutes), model.site.processes), CONDITION)
    conditions["service_s"], conditions["loyalty_s"] = service_times_s(model, clock, opened, past), LOYALTY_S
    conditions["fixed_s"] = fixed_delays_s(model, _hours(minutes))
    for each in staffing:
        if each.effect == "closes" and each.place < model.site.processes:
            during = (np.datetime64(each.start) <= clock) & (clock < np.datetime64(each.end))
            conditions["loyalty_s"][during, each.place] = DIVERSION_S
    return conditions


def count_open(model: Model, minutes: pl.Series, staffing: Sequence[Staffing]) -> np.ndarray:
    """[minute, place]: how many are open."""
    opened = np.array([place.opening for place in model.places]).T[minute_of_day(minutes)]
    clock = minutes.dt.replace_time_zone(None)
    first, last, clock = clock[0], clock[-1], clock.to_numpy()
    spare, closed = np.zeros_like(opened), np.zeros_like(opened)
    for each in staffing:
        if each.start <= last and each.end > first:
            cells = (np.datetime64(each.start) <= clock) & (clock < np.datetime64(each.end)), each.place
            if each.effect == "opens":
                opened[cells], spare[cells] = each.count, each.spare
            else:
                closed[cells] += each.count
    return np.maximum(opened - np.maximum(closed - spare, 0), 0)


def _roster(opened: np.ndarray) -> np.ndarray:
    """Every change in the number open, starting from all closed."""
    minute, place = np.nonzero(np.diff(opened, axis=0, prepend=0))
    return np.array(
        [*zip(60 * minute, place, opened[minute, place], strict=True), (NEVER, 0, 0)], ROSTER_CHANGE
    )
