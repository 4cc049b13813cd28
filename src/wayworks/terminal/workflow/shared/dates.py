"""Which days to forecast, and from which moment."""

import datetime as dt

from wayworks.common.days import DAY, midnight
from wayworks.common.errors import InputError, counted
from wayworks.terminal.observations import Counts
from wayworks.terminal.options import ForecastOptions
from wayworks.terminal.schedule import Schedule


def first_date(options: ForecastOptions, counts: Counts | None) -> tuple[dt.date | None, str | None]:
    """The first day, unless only the schedule can tell. If the user did not name it, also what it is."""
    if isinstance(options.date, dt.date):
        return options.date, None
    if isinstance(options.as_of, dt.datetime):
        return options.as_of.date(), None
    if counts is None:
        return None, "the schedule's first day"
    return (
        (counts.last_day, "the last day of the counts")
        if options.as_of is not None
        else (counts.last_counted_day + DAY, "the day after the counts end")
    )


def choose_dates(schedule: Schedule, start: dt.date | None, days: int, reason: str | None) -> list[dt.date]:
    """Days beyond the schedule are refused, since they would be forecast as empty."""
    first, last = schedule.first_day, schedule.last_day
    start = start or schedule.first_flight_day()
    if start is None:
        raise InputError("The schedule has no first day. Choose one with --date, like --date 2026-06-30.")
    if not (first or start) <= start <= (last or start):
        span = " ".join(filter(None, [first and f"from {first}", last and f"to {last}"]))
        which = f"{start}, {reason}" if reason else start
        raise InputError(
            f"The schedule runs {span}, and so has no flights on {which}. Give a --date within it."
        )
    if last and (most := (last - start).days + 1) < days:
        raise InputError(
            f"The schedule ends on {last}, {counted(most, 'day')} from {start}. Give --days {most} or fewer."
        )
    return [start + day * DAY for day in range(days)]


def choose_as_of(options: ForecastOptions, dates: list[dt.date]) -> dt.datetime:
    """By default, the start of the first day. A time alone is on that day."""
    clock = options.as_of if isinstance(options.as_of, dt.time) else dt.time()
    as_of = options.as_of if isinstance(options.as_of, dt.datetime) else dt.datetime.combine(dates[0], clock)
    if as_of > midnight(dates[-1] + DAY):
        raise InputError(
            f"--as-of {as_of:%Y-%m-%d %H:%M} is after the forecast ends. Give an earlier one, or more --days."
        )
    return as_of
