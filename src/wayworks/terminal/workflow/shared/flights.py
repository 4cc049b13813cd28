"""The schedule's flights for which the terminal has a journey, with their passengers."""

import datetime as dt
from collections import Counter
from dataclasses import dataclass

import polars as pl

from wayworks.common.days import DAY
from wayworks.common.errors import InputError
from wayworks.terminal.demand import (
    expect_arrivals,
    expect_passengers,
    scale_to_total,
    with_connecting,
    with_journeys,
)
from wayworks.terminal.demand.filters import time_column
from wayworks.terminal.engine.flights import NO_ARRIVALS
from wayworks.terminal.layout import Terminal
from wayworks.terminal.schedule import Schedule
from wayworks.terminal.schedule.legs import ARRIVAL
from wayworks.terminal.workflow.shared.loads import check_daily_passengers, check_loads
from wayworks.terminal.workflow.shared.study import NO_JOURNEY, moves_on


@dataclass(frozen=True)
class Flights:
    """With those of the days around, whose passengers may be in the terminal."""

    departures: pl.DataFrame
    arrivals: pl.DataFrame
    left_out: dict[str, int]  # rows of the forecast days, by reason


def expect_flights(
    schedule: Schedule, terminal: Terminal, dates: list[dt.date], daily: float | None
) -> Flights:
    """`daily` is the passengers who enter on a day. Those who arrive are scaled by as much."""
    days, habits = (dates[0] - 2 * DAY, dates[-1] + DAY), terminal.passengers  # a delay may last overnight
    reasons = Counter(schedule.undated_left_out())

    def flown(rows: pl.DataFrame) -> pl.DataFrame:
        rows = with_journeys(rows, terminal)
        unwanted = NO_JOURNEY if terminal.goes(time_column(rows)) else time_column(rows)
        rows = rows.with_columns(
            pl.col("left_out").fill_null(pl.when(pl.col("journey").is_null()).then(pl.lit(unwanted)))
        )
        reasons.update(moves_on(rows, dates)["left_out"].drop_nulls())
        check_loads(rows := rows.filter(pl.col("left_out").is_null()))
        return rows

    departures, arrivals = expect_passengers(flown(schedule.departures(*days)), habits), NO_ARRIVALS
    if terminal.goes("arrival"):
        del reasons[ARRIVAL]
        arrivals = expect_arrivals(flown(schedule.arrivals(*days)), habits)
    if moves_on(departures, dates).is_empty() and moves_on(arrivals, dates).is_empty():
        raise InputError(_nothing_flies(terminal, dates, reasons))
    if terminal.goes("transfer") or arrivals.height:
        departures = with_connecting(departures, arrivals, terminal.transfers)
    if daily:
        guessed = departures["originating"].sum()
        departures = scale_to_total(
            departures, habits, passengers=daily * len(dates), first=dates[0], last=dates[-1]
        )
        check_daily_passengers(moves_on(departures, dates), daily, len(dates))
        scaled = pl.col("aboard") * float(departures["originating"].sum()) / float(guessed)
        arrivals = arrivals.with_columns(aboard=pl.when("known").then("aboard").otherwise(scaled), known=True)
    return Flights(departures, arrivals, dict(sorted(reasons.items())))


def _nothing_flies(terminal: Terminal, dates: list[dt.date], reasons: Counter[str]) -> str:
    days = f"on {dates[0]}" if len(dates) == 1 else f"from {dates[0]} to {dates[-1]}"
    if reasons[NO_JOURNEY]:
        return f"No journey of the terminal file fits any flight {days}. Check which flights they are for."
    kinds = " or ".join(f"{direction}s" for direction in ("departure", "arrival") if terminal.goes(direction))
    others = reasons[ARRIVAL] + reasons["departure"]
    remedy = "Its other flights need a journey in the terminal file." if others else "Choose another --date."
    return f"The schedule has no passenger {kinds or 'flights'} {days}. {remedy}"
