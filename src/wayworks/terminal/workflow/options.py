"""The commands' options, and their limits."""

import datetime as dt
import re
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import Field, ValidationInfo, field_validator

from wayworks.common.days import midnight
from wayworks.common.errors import listed, quoted, suggestion
from wayworks.common.settings import RunOptions
from wayworks.common.tables.dates import ORDERS, parse_date
from wayworks.common.tables.moments import parse_clock
from wayworks.terminal.layout.terminal import TimeZone
from wayworks.terminal.learning import METHODS

MAX_DAILY_PASSENGERS = 2_000_000
INTERVALS_MIN = (5, 6, 10, 12, 15, 20, 30, 60)

BLOCKS_MIN = (10, 15, 20, 30, 40, 45, 60, 90, 120, 180, 240, 360, 480)
Rounds = Annotated[int, Field(ge=2, le=5000)]
Days = Annotated[int, Field(ge=1, le=800)]


class InputOptions(RunOptions):
    """See `wayworks.terminal.InputKeywords`."""

    airport: str | None = None
    timezone: TimeZone | None = None
    country: str | None = None
    columns: dict[str, str] | None = None
    date_order: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    counts_sheet: str | None = None
    time_labels: Literal["start", "end"] | None = None


class ForecastOptions(InputOptions):
    """See `wayworks.terminal.forecast`."""

    date: dt.date | None = None
    as_of: dt.datetime | dt.time | None = None
    days: Days = 1
    daily_passengers: Annotated[float, Field(gt=0, le=MAX_DAILY_PASSENGERS)] | None = None
    interval: int = 10
    runs: Annotated[int, Field(ge=1, le=2000)] = 100

    @field_validator("date", mode="before")
    @classmethod
    def _read_date(cls, given: Any, info: ValidationInfo) -> dt.date | None:
        text = f"{given:%Y-%m-%d}" if isinstance(given, dt.date) else str(given)
        try:
            return None if given is None else parse_date(text, _order(info))
        except ValueError as error:
            raise ValueError(f"{quoted(given)} {error}") from None

    @field_validator("as_of", mode="before")
    @classmethod
    def _read_moment(cls, given: Any, info: ValidationInfo) -> dt.datetime | dt.time | None:
        """A date, a time of day, or both, on the airport's clock."""
        if isinstance(given, dt.datetime) and given.tzinfo:
            if zone := info.data.get("timezone"):
                given = given.astimezone(ZoneInfo(zone))
            elif not given.utcoffset():
                raise ValueError("it is in UTC, and local time is needed. Give the timezone too.")
        if given is None or isinstance(given, dt.datetime | dt.time):
            return given and given.replace(tzinfo=None, second=0, microsecond=0)
        found = re.fullmatch(
            r"(?i)(.*?)[ T]?((?<!\d)\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]m)?)?", str(given).strip()
        )
        date, clock = found.groups() if found else (str(given), None)
        try:
            day = parse_date(date, _order(info)) if date or not clock else dt.date.min
            moment = midnight(day) + dt.timedelta(minutes=parse_clock(clock or "00:00"))
        except ValueError:
            raise ValueError(f'{quoted(given)} is not a moment. Write it like "2026-06-30 09:00".') from None
        return moment if date else moment.time()

    @field_validator("interval")
    @classmethod
    def _check_interval(cls, minutes: int) -> int:
        return _among(minutes, INTERVALS_MIN)


class BacktestOptions(InputOptions):
    """See `wayworks.terminal.backtest`."""

    history: Days | None
    days: Annotated[int, Field(ge=1, le=56)]
    every: Days


class LearnOptions(InputOptions):
    """See `wayworks.terminal.learn`."""

    method: str
    rounds: Rounds | None
    discount: Literal["decision", "duration"]
    unit: Literal["people", "density"] | None
    occupancy_sheet: str | None

    @field_validator("method")
    @classmethod
    def _check_method(cls, name: str) -> str:
        if name.lower() not in METHODS:
            raise ValueError(f"{quoted(name)} is not a method. {suggestion(name, METHODS)}")
        return name.lower()


class PlanOptions(RunOptions):
    """See `wayworks.terminal.plan`."""

    wait: Annotated[float, Field(ge=1, le=120)] | None = None
    share: Annotated[float, Field(ge=0.7, le=0.999)] = 0.95
    per: Literal["hour", "day"] = "hour"
    block: int = 60
    min_open: Annotated[int, Field(ge=0, le=1440)] = 60
    opening_cost: Annotated[float, Field(ge=0, le=600)] = 5

    @field_validator("block")
    @classmethod
    def _check_block(cls, minutes: int) -> int:
        return _among(minutes, BLOCKS_MIN)


class CompareOptions(InputOptions):
    """See `wayworks.terminal.compare`."""

    seeds: Annotated[int, Field(ge=1, le=100)]
    rounds: Rounds | None


def _among(minutes: int, choices: tuple[int, ...]) -> int:
    if minutes not in choices:
        raise ValueError(f"{minutes} minutes cannot be used. The choices are {listed(choices, 20)}.")
    return minutes


def _order(info: ValidationInfo) -> str | None:
    return info.data["date_order"] if info.data.get("date_order") in ORDERS else None
