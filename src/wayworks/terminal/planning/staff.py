"""The staff file: the shifts that people can work, what they cost, and the limits on them."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, TypeAdapter, model_validator

from wayworks.common.errors import quoted
from wayworks.common.settings import Settings, format_version
from wayworks.common.tables.moments import DAY_MIN
from wayworks.common.tables.weekdays import EVERY_DAY, parse_weekdays
from wayworks.terminal.layout.facilities import Clock, Name, Share

FORMAT = 1


def _weekday_bits(given: Any) -> int:
    text = " ".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
    try:
        return parse_weekdays(text)
    except ValueError:
        raise ValueError(f'{quoted(text)} is not a list of weekdays. Write it like "Mon-Fri".') from None


def _number_or_table(given: Any) -> Any:
    """Checked apart, so that a fault is named by its key and not by the type that was tried."""
    return TypeAdapter(dict[Name, PerServer] if isinstance(given, dict) else PerServer).validate_python(given)


Weekdays = Annotated[int, BeforeValidator(_weekday_bits)]
Heads = Annotated[int, Field(ge=0, le=100_000)]
Hours = Annotated[float, Field(ge=0, le=24)]
Money = Annotated[float, Field(ge=0.001, le=1e8)]
Rate = Annotated[float, Field(ge=1, le=10)]
PerServer = Annotated[float, Field(ge=0, le=100)]


class Limits(Settings):
    """On everyone, on a pool, or on a type of shift."""

    most_staff: Heads | None = None  # who start a shift on one day
    most_on_duty: Heads | None = None  # at one time, with those on a break
    most_hours_per_week: Annotated[float, Field(ge=0, le=1e7)] | None = None


class Spell(Settings):
    """From `start` to `end` on some days. It may run past midnight, and then belongs to its first day."""

    start: Clock = 0
    end: Clock = DAY_MIN
    days: Weekdays = EVERY_DAY

    @property
    def length_min(self) -> int:
        return (self.end - self.start) % DAY_MIN or DAY_MIN

    def holds(self, weekdays: np.ndarray, clock_min: np.ndarray) -> np.ndarray:
        """Whether it does at some times. Monday is 0."""
        first_day = (weekdays - (clock_min < self.start)) % 7
        return ((clock_min - self.start) % DAY_MIN < self.length_min) & (self.days >> first_day & 1 > 0)


class Premium(Spell):
    """Hours that cost `rate` times as much. Where several hold, the highest does."""

    name: Name | None = None
    rate: Rate


class Opening(Spell):
    """When some places, or all, may open. Their shifts keep to these hours too."""

    places: tuple[Name, ...] = ()
    least_servers: Annotated[int, Field(ge=0, le=10_000)] = 0


class ShiftType(Limits):
    """Its `hours` are paid, with the break."""

    name: Name
    hours: Annotated[float, Field(ge=0.5, le=24)]
    break_min: Annotated[int, Field(ge=0, le=720)] = 0
    break_after_h: tuple[Hours, Hours] | None = None
    most_share: Share = 1
    cost: Money | None = None
    starts: Annotated[tuple[Clock, ...], Field(min_length=1, max_length=288)] | None = None
    earliest_start: Clock = 0
    latest_start: Clock = DAY_MIN
    days: Weekdays = EVERY_DAY

    @property
    def length_min(self) -> int:
        return round(60 * self.hours)

    @property
    def is_available(self) -> bool:
        return 0 not in (self.most_staff, self.most_on_duty, self.most_hours_per_week)

    @property
    def break_window_min(self) -> tuple[int, int]:
        """When the break may begin: unless it is given, in the middle third of the work."""
        worked_h = self.hours - self.break_min / 60
        first_h, last_h = self.break_after_h or (worked_h / 3, 2 * worked_h / 3)
        return round(60 * first_h), round(60 * last_h)

    def starts_min(self, every_min: int) -> np.ndarray:
        """The times of day at which it may start."""
        if self.starts:
            return np.unique(np.array(self.starts) % DAY_MIN)
        grid, span = np.arange(0, DAY_MIN, every_min), self.latest_start - self.earliest_start
        return grid[(grid - self.earliest_start) % DAY_MIN <= span + DAY_MIN * (span < 0)]

    @model_validator(mode="after")
    def _check(self) -> Self:
        first_min, last_min = self.break_window_min
        if self.break_min >= self.length_min:
            raise ValueError(f"break_min leaves no work in its {self.hours:g} hours. Shorten the break.")
        if self.break_after_h and not self.break_min:
            raise ValueError("break_after_h is given, but there is no break_min. Add it.")
        if first_min > last_min:
            raise ValueError("break_after_h ends before it begins. Write the earlier hour first.")
        if last_min + self.break_min > self.length_min:
            raise ValueError(
                f"break_after_h lets a break of {self.break_min} minutes begin after {last_min / 60:g} "
                f"hours, and so end after the shift's {self.hours:g}. Make it earlier."
            )
        if self.starts and (both := {"earliest_start", "latest_start"} & self.model_fields_set):
            raise ValueError(f"starts and {min(both)} each say when it may start. Give only one.")
        return self


class Pool(Limits):
    """Places that share their staff. Someone may move between two of them once in a shift."""

    name: Name
    places: Annotated[tuple[Name, ...], Field(min_length=1, max_length=12)]
    walk_min: Annotated[int, Field(ge=0, le=120)] = 10


class Replanning(Settings):
    """How published shifts may change."""

    notice_min: Annotated[int, Field(ge=0, le=2880)] = 90  # for someone who is called in
    most_overtime_h: Annotated[float, Field(ge=0, le=8)] = 2
    overtime_rate: Rate = 1.5
    call_in_rate: Rate = 1.5


class Staff(Limits):
    """Who can be rostered. docs/terminal/shifts.md explains every key."""

    format: Annotated[int, format_version(FORMAT)] = FORMAT
    staff_per_server: Annotated[float | dict[str, float], BeforeValidator(_number_or_table)] = 1
    starts_every_min: Literal[10, 15, 20, 30, 60, 120, 180, 240, 360, 480, 720] = 30
    team_size: Annotated[int, Field(ge=1, le=100)] = 1
    cost_per_hour: Money = 1
    shifts: Annotated[tuple[ShiftType, ...], Field(min_length=1, max_length=20)]
    premiums: tuple[Premium, ...] = Field(default=(), max_length=100)
    pools: tuple[Pool, ...] = Field(default=(), max_length=100)
    opening: tuple[Opening, ...] = Field(default=(), max_length=1000)
    replanning: Replanning = Field(default_factory=Replanning)

    @property
    def step_min(self) -> int:
        """How often breaks, moves and overtime may begin, and by default how often servers change."""
        breaks = [each.break_min for each in self.shifts if each.break_min]
        finest = min(self.starts_every_min, int(np.gcd.reduce([30, *breaks])))
        return 30 if finest == 30 else 20 if set(breaks) | {self.starts_every_min} <= {20, 40, 60} else 15

    def hourly_cost(self, shift: ShiftType) -> float:
        """Before any premium."""
        return shift.cost / shift.hours if shift.cost else self.cost_per_hour

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        for key, names in (
            ("shifts", (each.name for each in self.shifts)),
            ("pools", (each.name for each in self.pools)),
        ):
            if twice := _repeated(names):
                raise ValueError(f"{key} has two called {quoted(twice)}. Rename one.")
        return self

    @model_validator(mode="after")
    def _check_shifts(self) -> Self:
        if (shares := sum(each.most_share for each in self.shifts if each.is_available)) < 1 - 1e-9:
            raise ValueError(f"most_share adds up to {shares:g} over the shifts that have staff. Raise one.")
        for shift in self.shifts:
            if not len(shift.starts_min(self.starts_every_min)):
                raise ValueError(
                    f"shifts {quoted(shift.name)}: starts_every_min allows no start from its earliest_start "
                    "to its latest_start. Widen them."
                )
        return self

    @model_validator(mode="after")
    def _check_limits(self) -> Self:
        owners = [("", self), *((f"pools {quoted(each.name)}: ", each) for each in self.pools)]
        for place, limits in [*owners, *((f"shifts {quoted(each.name)}: ", each) for each in self.shifts)]:
            for key in ("most_staff", "most_on_duty"):
                if 0 < (getattr(limits, key) or 0) < self.team_size:
                    raise ValueError(f"{place}{key} is less than one team_size. Raise it, or lower that.")
        longest_min = max(each.length_min - each.break_min for each in self.shifts)
        for pool in self.pools:
            if pool.walk_min >= longest_min and len(pool.places) > 1:
                raise ValueError(f"pools {quoted(pool.name)}: walk_min outlasts every shift. Shorten it.")
        return self


def _repeated(names: Iterable[str]) -> str | None:
    return next((name for name, count in Counter(map(str.lower, names)).items() if count > 1), None)
