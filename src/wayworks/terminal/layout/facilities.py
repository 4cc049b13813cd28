"""The facilities that stand in a terminal's zones, and their rosters."""

import datetime as dt
import re
from collections.abc import Sequence
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, Field, PlainSerializer, model_validator

from wayworks.common.errors import quoted
from wayworks.common.settings import Settings
from wayworks.common.tables.headers import squashed
from wayworks.common.tables.moments import DAY_MIN

UNLIMITED = 1_000_000


def plain_name(name: str) -> str:
    """What other files' names for a facility are compared by: `North` is `North Checkpoint`."""
    return re.sub("checkpoint|security", "", squashed(name))


def _clock_minutes(given: Any) -> int:
    text = f"{given:%H:%M}" if isinstance(given, dt.time) else str(given).strip()
    if found := re.fullmatch(r"([01]?\d|2[0-3]|24(?=:00)):([0-5]\d)", text):
        return int(found[1]) * 60 + int(found[2])
    raise ValueError(f'{quoted(given)} is not a time of day. Write it like "06:00", in quotes.')


def clock_text(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


Name = Annotated[str, Field(min_length=1, max_length=100)]
Metres = Annotated[float, Field(ge=-20_000, le=20_000)]
Share = Annotated[float, Field(ge=0, le=1)]
Limit = Annotated[float, Field(gt=0, le=600)]
Count = Annotated[int, Field(ge=0, le=UNLIMITED)]
Capacity = Annotated[int, Field(ge=1, le=UNLIMITED)]
Seconds = Annotated[float, Field(ge=1, le=3600)]
Variation = Annotated[float, Field(ge=0, le=2)]  # standard deviation over the mean
Clock = Annotated[int, BeforeValidator(_clock_minutes), PlainSerializer(clock_text)]
Point = tuple[Metres, Metres]


class Shift(Settings):
    """How many places are open from `start` to `end`, every day. It may run past midnight."""

    start: Clock
    end: Clock
    open: Count | None = None

    @property
    def minutes(self) -> np.ndarray:
        """The minutes of the day that it covers."""
        return np.arange(self.start, self.end + DAY_MIN * (self.end <= self.start)) % DAY_MIN


class ServerShift(Shift):
    fast_track_open: Count | None = None


def check_fast_track(roster: Sequence[ServerShift] | None, installed: int, key: str) -> None:
    """Raise a `ValueError` for a shift that opens more than there are."""
    for number, shift in enumerate(roster or (), 1):
        if (shift.fast_track_open or 0) > installed:
            raise ValueError(f"shift {number} opens more than {installed} {key}. Open fewer.")


class Facility(Settings):
    """Anything that passengers walk to. With no position, it is in the middle of its zone."""

    name: Name
    zone: Name
    position: Point | None = None
    roster: Sequence[Shift] | None = None

    @property
    def installed(self) -> int:
        """The most that a shift can open."""
        return 1

    def opening(self, key: str = "open", installed: int | None = None) -> np.ndarray:
        """How many are open in each minute of the day: all with no roster, and none outside its shifts."""
        installed = self.installed if installed is None else installed
        counts = np.full(DAY_MIN, installed if self.roster is None else 0, np.int32)
        for shift in self.roster or ():
            counts[shift.minutes] = installed if getattr(shift, key) is None else getattr(shift, key)
        return counts

    @model_validator(mode="after")
    def _check_roster(self) -> Self:
        covered = np.zeros(DAY_MIN, bool)
        for number, shift in enumerate(self.roster or (), 1):
            if covered[shift.minutes].any():
                raise ValueError(f"shift {number} of the roster overlaps an earlier one. Change its times.")
            if (shift.open or 0) > self.installed:
                raise ValueError(
                    f"shift {number} opens {shift.open}, but there are only {self.installed}. Open fewer."
                )
            covered[shift.minutes] = True
        return self


class Entrance(Facility):
    """With a capacity, people queue here for a check at the door. With no share, it is only a way out."""

    share: Annotated[float, Field(ge=0, le=UNLIMITED)] = 1
    airlines: tuple[Name, ...] = ()
    capacity: Capacity | None = None
    service_s: Seconds = 5
    variation: Variation = 0.5

    @property
    def installed(self) -> int:
        return self.capacity or UNLIMITED


class Amenity(Facility):
    """A shop, restaurant, rest area or toilet. With no `stay_min`, it takes the usual stay for its kind."""

    capacity: Capacity
    stay_min: Annotated[float, Field(ge=0.1, le=240)] | None = None
    variation: Variation = 0.6

    @property
    def installed(self) -> int:
        return self.capacity


class Gate(Facility):
    """Its limits only steer the flights for which the schedule names no gate."""

    max_seats: Capacity = UNLIMITED
    airlines: tuple[Name, ...] = ()
    boarding_s: Annotated[float, Field(gt=0, le=60)] = 6
