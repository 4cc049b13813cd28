"""From the user's files and options to a terminal and flights that are ready to run."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from wayworks.common.errors import InputError, counted
from wayworks.common.tables import Reading, Source
from wayworks.terminal.behaviour import Behaviour
from wayworks.terminal.demand import expect_passengers, peak_entries_per_hour, scale_to_total
from wayworks.terminal.engine import Model, assign_gates, build_model
from wayworks.terminal.layout import Terminal, assume_layout
from wayworks.terminal.schedule import Schedule, read_schedule
from wayworks.terminal.workflow.options import MAX_DAILY_PASSENGERS, ForecastOptions

DAY = dt.timedelta(days=1)


@dataclass(frozen=True, kw_only=True)
class Study:
    """Everything that a forecast's runs share."""

    options: ForecastOptions
    schedule: Schedule
    dates: list[dt.date]
    flights: pl.DataFrame  # with those of the days around, whose passengers may be in the terminal
    left_out: dict[str, int]
    model: Model
    assumed_layout: bool
    behaviour: str

    @property
    def departing(self) -> pl.DataFrame:
        """The flights that leave on the forecast days."""
        return self.flights.filter(_leaves_on(self.dates))


def prepare_study(
    sources: Sequence[Source],
    terminal: Terminal,
    behaviour: Behaviour,
    options: ForecastOptions,
    reading: Reading,
) -> Study:
    """Read the schedule, and settle the days, the passengers and the layout."""
    terminal = terminal.model_copy(update={"timezone": options.timezone or terminal.timezone})
    schedule = read_schedule(
        sources,
        airport=options.airport or terminal.airport,
        date=options.date,
        timezone=terminal.timezone,
        reading=reading,
    )
    dates = _choose_dates(schedule, options)
    rows = schedule.departures(dates[0] - 2 * DAY, dates[-1] + DAY)  # a delay may keep people overnight
    flights = _expect(rows.filter(pl.col("left_out").is_null()), terminal, dates, options.daily_passengers)
    reasons = Counter(rows.filter(_leaves_on(dates))["left_out"].drop_nulls()) + Counter(
        schedule.undated_left_out()
    )

    assumed_layout = not terminal.zones
    if assumed_layout:
        felt = flights.filter(pl.col("departure").is_between(dates[0], _end_of_influence(dates, terminal)))
        terminal = assume_layout(terminal, peak_per_hour=peak_entries_per_hour(felt, terminal.passengers))
    model = build_model(terminal, behaviour)
    return Study(
        options=options,
        schedule=schedule,
        dates=dates,
        flights=assign_gates(model, flights),
        left_out=dict(sorted(reasons.items())),
        model=model,
        assumed_layout=assumed_layout,
        behaviour=behaviour.name,
    )


def _leaves_on(dates: list[dt.date]) -> pl.Expr:
    return pl.col("departure").dt.date().is_between(dates[0], dates[-1])


def _end_of_influence(dates: list[dt.date], terminal: Terminal) -> dt.datetime:
    """The last departure whose passengers may enter on the last day."""
    midnight = dt.datetime.combine(dates[-1] + DAY, dt.time())
    return midnight + dt.timedelta(minutes=terminal.passengers.earliest_show_up_min)


def _choose_dates(schedule: Schedule, options: ForecastOptions) -> list[dt.date]:
    """Days beyond the schedule are refused, since they would be forecast as empty."""
    first, last = schedule.first_day, schedule.last_day
    start = options.date or schedule.first_flight_day()
    if start is None:
        raise InputError("The schedule has no first day. Choose one with --date, like --date 2026-06-30.")
    dates = [start + day * DAY for day in range(options.days)]
    span = " ".join(filter(None, [first and f"from {first}", last and f"to {last}"]))
    if not (first or start) <= start <= (last or start):
        raise InputError(
            f"The schedule runs {span}, and so has no flights on {start}. Give a --date within it."
        )
    if last and dates[-1] > last:
        most = (last - start).days + 1
        raise InputError(
            f"The schedule ends on {last}, {counted(most, 'day')} from {start}. Give --days {most} or fewer."
        )
    return dates


def _expect(
    flights: pl.DataFrame, terminal: Terminal, dates: list[dt.date], daily: float | None
) -> pl.DataFrame:
    if flights.filter(_leaves_on(dates)).is_empty():
        days = f"on {dates[0]}" if len(dates) == 1 else f"from {dates[0]} to {dates[-1]}"
        raise InputError(f"The schedule has no passenger departures {days}. Choose another --date.")
    flights = expect_passengers(flights, terminal.passengers)
    if daily:
        flights = scale_to_total(
            flights, terminal.passengers, passengers=daily * len(dates), first=dates[0], last=dates[-1]
        )
    by_day = flights.group_by(pl.col("departure").dt.date()).agg(
        people=(pl.col("originating") + pl.col("connecting")).sum()
    )
    day, people = by_day.sort("people").row(-1)
    if people > MAX_DAILY_PASSENGERS:
        raise InputError(
            f"The schedule has {people:,.0f} passengers on {day}, over the limit of "
            f"{MAX_DAILY_PASSENGERS:,} a day. Check that it is one airport's, and that rows have dates."
        )
    return flights
