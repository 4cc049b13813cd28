"""What the files cover, so that a view can open on a day that they have."""

import datetime as dt
from dataclasses import dataclass
from functools import lru_cache
from zoneinfo import ZoneInfo

import polars as pl

from wayworks.common.days import DAY, midnight
from wayworks.common.errors import InputError
from wayworks.terminal.layout import Terminal
from wayworks.terminal.options import InputOptions
from wayworks.terminal.studio.figures.calls import Call
from wayworks.terminal.studio.project import Project
from wayworks.terminal.workflow.shared.inputs import open_inputs


@dataclass(frozen=True, kw_only=True)
class Outline:
    """A day is None where the schedule is open at that end."""

    terminal: Terminal
    airport: str | None
    first_day: dt.date | None
    last_day: dt.date | None
    first_flight_day: dt.date | None
    airlines: list[str]
    checkpoints: list[str]  # of the counts
    counted_until: dt.datetime | None
    notes: dict[str, list[str]]  # how each role's files were read

    def covers(self, day: dt.date) -> bool:
        return (self.first_day or day) <= day <= (self.last_day or day)

    def usual_day(self) -> dt.date:
        """The day after the counts, or the nearest that the schedule has. With none, today or its first."""
        if self.counted_until:
            day = (self.counted_until - dt.timedelta(minutes=1)).date() + DAY
            return min(max(day, self.first_flight_day or day), self.last_day or day)
        today = self.today()
        return today if self.covers(today) else self.first_flight_day or self.last_day or today

    def latest(self) -> tuple[dt.date, dt.datetime | None]:
        """The day that is under way, and the time to which it is counted, if it has been at all."""
        until, today = self.counted_until, self.today()
        if self.covers(today) and (until is None or today - 7 * DAY <= until.date() <= today):
            day = today
        else:
            day = until.date() if until and self.covers(until.date()) else self.usual_day()
        return day, until if until and midnight(day) < until <= midnight(day + DAY) else None

    def today(self) -> dt.date:
        zone = self.terminal.timezone
        return dt.datetime.now(ZoneInfo(zone) if zone else None).date()


def outline_of(project: Project, date: dt.date | None = None) -> Outline:
    """`date` matters only to a schedule whose rows have none."""
    call = Call.of(project, "forecast")
    if "schedule" not in call.options:
        raise InputError("There is no flight schedule yet. Add one in Files.")
    call = call.changed(**dict.fromkeys(call.options.keys() - InputOptions.__dataclass_fields__.keys()))
    found = _read(call, None)
    if isinstance(found, InputError) and any(choice.option == "date" for choice in found.choices):
        found = _read(call, date or dt.date.today())
        if isinstance(found, Outline):
            return Outline(**{**vars(found), "first_day": None, "last_day": None, "first_flight_day": None})
    if isinstance(found, InputError):
        raise found.with_traceback(None)
    return found


@lru_cache(maxsize=8)
def _read(call: Call, date: dt.date | None) -> Outline | InputError:
    """A refusal is kept too, since it may take as long to find."""
    try:
        inputs = open_inputs(InputOptions.given(**call.options))
        schedule, counts = inputs.schedule(date), inputs.counts
    except InputError as error:
        return error
    counted = counts and counts.readings.filter(pl.col("value") > 0)["end"]
    return Outline(
        terminal=inputs.terminal,
        airport=schedule.airport,
        first_day=schedule.first_day,
        last_day=schedule.last_day,
        first_flight_day=schedule.first_flight_day(),
        airlines=schedule.legs["carrier"].drop_nulls().unique().sort().to_list(),
        checkpoints=list(counts.grid.names) if counts else [],
        counted_until=counted.sort()[-1] if counted is not None and len(counted) else None,
        notes={"schedule": [*schedule.notes, *schedule.cautions], "counts": [counts.note] if counts else []},
    )
