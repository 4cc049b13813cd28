"""A roster for certain days, as the times at which each place changes how many it has open."""

import datetime as dt
import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl

from wayworks.common.days import DAY, midnight
from wayworks.common.errors import InputError, quoted
from wayworks.common.files import Upload
from wayworks.common.results import write_csv
from wayworks.common.tables import Reading
from wayworks.common.tables.moments import DAY_MIN
from wayworks.terminal.engine.day import count_open
from wayworks.terminal.observations.roster import MOST_OPEN, SERVERS, read_roster
from wayworks.terminal.studio.editing.clock import clock_of, typed_clock
from wayworks.terminal.studio.editing.edits import Edit, StrayEditError
from wayworks.terminal.workflow.shared.study import Study

_COLUMNS = ("start", "end", "process", "place", "servers", "closed_by_scenario")
_MINUTE = dt.timedelta(minutes=1)


@dataclass(frozen=True)
class Step:
    """So many open from a time until the next step, both as they were typed."""

    start: str
    servers: str
    closed: int = 0  # by the what-if that it was planned for, which are then not closed again


@dataclass(frozen=True)
class PlaceDay:
    """One place's steps on one day. The first is at midnight."""

    date: dt.date
    process: str | None
    place: str | None
    steps: tuple[Step, ...]

    def shifts(self) -> Iterator[tuple[dt.datetime, dt.datetime, Step]]:
        """Each step with its start and end, once it is checked."""
        starts = [midnight(self.date) + self._minute(step) * _MINUTE for step in self.steps]
        for start, end, step in zip(
            starts, [*starts[1:], midnight(self.date + DAY)], self.steps, strict=True
        ):
            if end <= start:
                raise InputError(
                    f"{self.place}: {end:%H:%M} is not after {step.start}. Keep the times in order."
                )
            if not (step.servers.isdecimal() and int(step.servers) <= MOST_OPEN):
                raise InputError(
                    f"{self.place}, from {step.start}: write how many are open, as a whole number."
                )
            yield start, end, step

    def hours(self, timezone: str | None) -> float:
        """Those that pass, also on a day when the clocks change."""
        zone = ZoneInfo(timezone or "UTC")
        return (
            sum(
                int(step.servers)
                * (end.replace(tzinfo=zone).timestamp() - start.replace(tzinfo=zone).timestamp())
                for start, end, step in self.shifts()
            )
            / 3600
        )

    def bars(self) -> list[tuple[int, int, float]]:
        """Each step's first minute, minutes and share of the most open. None while one cannot be read."""
        try:
            shifts = [(start, end, int(step.servers)) for start, end, step in self.shifts()]
        except InputError:
            return []
        most, first = max(max(each[2] for each in shifts), 1), midnight(self.date)
        return [
            ((start - first) // _MINUTE, (end - start) // _MINUTE, own / most) for start, end, own in shifts
        ]

    def edited(self, edit: Edit) -> "PlaceDay":
        """A new step starts halfway through the one that it follows."""
        _, number, *key = edit.path
        steps, number = list(self.steps), int(number)
        if edit.action == "add":
            halves = [clock_of(start + length // 2) for start, length, _ in self.bars()]
            steps.insert(number + 1, replace(steps[number], start=halves[number] if halves else ""))
        elif edit.action == "remove" and number:
            del steps[number]
        elif key == ["servers"] or (key == ["start"] and number):
            steps[number] = replace(steps[number], **{str(key[0]): edit.text.strip()})
        else:
            raise StrayEditError
        return replace(self, steps=tuple(steps))

    def _minute(self, step: Step) -> int:
        if clock := typed_clock(step.start):
            return 60 * int(clock[:2]) + int(clock[3:])
        raise InputError(f"{self.place}: {quoted(step.start)} is not a time of day. Write it like 06:00.")


Roster = tuple[PlaceDay, ...]


def with_edits(roster: Roster, edits: Sequence[Edit]) -> Roster:
    """A path is the number of a place's day, of its step, and perhaps a key of that."""
    days = list(roster)
    for edit in edits:
        try:
            days[int(edit.path[0])] = days[int(edit.path[0])].edited(edit)
        except (IndexError, ValueError) as error:
            raise StrayEditError from error
    return tuple(days)


@lru_cache(maxsize=256)
def read(file: Upload, date_order: str | None = None) -> Roster:
    """As the commands read it, so it may have been edited anywhere."""
    roster = read_roster(file, SERVERS, [], reading=Reading(date_order=date_order))
    if roster.repeats:
        raise InputError(f"{file.name} has no dates. Add it in Files, as the usual roster.")
    return _from_shifts(
        roster.shifts.sort("row").select("start", "end", "process", "place", "open", "closed")
    )


def from_plan(servers: pl.DataFrame) -> Roster:
    """With the blocks that are alike joined."""
    closed = pl.col("closed_by_scenario") if "closed_by_scenario" in servers.columns else pl.lit(0)
    shifts = servers.select(
        pl.col("start", "end").dt.replace_time_zone(None), "process", "place", "servers", closed
    )
    return tuple(replace(day, steps=_joined(day.steps)) for day in _from_shifts(shifts))


def from_study(study: Study) -> Roster:
    """What its staffed places have open, to the minute."""
    model, days = study.model, []
    for date in study.dates:
        minutes = pl.datetime_range(midnight(date), midnight(date + DAY), "1m", closed="left", eager=True)
        opened = count_open(model, minutes, study.staffing)
        for process in sorted(model.terminal.processes, key=lambda each: each is not model.terminal.security):
            for number in model.places_of(process, fast_track=False):
                place, counts = model.places[number], opened[:, number]
                if process.kind == "queue" and place.facility.staffed:
                    changes = np.flatnonzero(np.diff(counts, prepend=-1)).tolist()
                    steps = tuple(Step(clock_of(minute), str(counts[minute])) for minute in changes)
                    days.append(PlaceDay(date, process.name, place.name, steps))
    return tuple(days)


def as_table(roster: Roster) -> pl.DataFrame:
    """In the columns of a plan's `servers`."""
    rows = [
        (start, end, day.process, day.place, int(step.servers), step.closed)
        for day in roster
        for start, end, step in day.shifts()
    ]
    table = pl.DataFrame(rows, _COLUMNS, orient="row", infer_schema_length=None)
    return table if table["closed_by_scenario"].sum() else table.drop("closed_by_scenario")


def written(roster: Roster) -> bytes:
    write_csv(as_table(roster), file := io.BytesIO())
    return file.getvalue()


def dates_of(roster: Roster) -> list[dt.date]:
    return sorted({day.date for day in roster})


def _from_shifts(shifts: pl.DataFrame) -> Roster:
    """Shifts may overlap, and pass midnight. Each of their ends is a step, so steps outlast saving."""
    pieces = defaultdict(list)
    for start, end, process, place, servers, closed in shifts.iter_rows():
        for date in pl.date_range(start.date(), (end - _MINUTE).date(), eager=True):
            first, last = ((each - midnight(date)) // _MINUTE for each in (start, end))
            pieces[date, process, place].append((max(first, 0), min(last, DAY_MIN), servers or 0, closed))
    days = []
    for (date, process, place), own in pieces.items():
        steps = []
        for edge in sorted({0, *(minute for piece in own for minute in piece[:2])} - {DAY_MIN}):
            then = [piece for piece in own if piece[0] <= edge < piece[1]]
            steps.append(
                Step(clock_of(edge), str(sum(each[2] for each in then)), sum(each[3] for each in then))
            )
        days.append(PlaceDay(date, process, place, tuple(steps)))
    return tuple(days)


def _joined(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    pairs = zip([None, *steps], steps, strict=False)
    return tuple(step for last, step in pairs if not last or replace(last, start=step.start) != step)
