"""The options of a forecast, and their limits."""

import datetime as dt
from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator

from wayworks.common.errors import listed, quoted
from wayworks.common.settings import Options
from wayworks.common.tables.dates import ORDERS, parse_date
from wayworks.terminal.layout.terminal import TimeZone

MAX_DAILY_PASSENGERS = 2_000_000
INTERVALS_MIN = (5, 6, 10, 12, 15, 20, 30, 60)


class ForecastOptions(Options):
    """See `wayworks.terminal.forecast`, which also holds the defaults."""

    airport: str | None
    timezone: TimeZone | None
    date_order: str | None
    date: dt.date | None
    days: Annotated[int, Field(ge=1, le=800)]
    daily_passengers: Annotated[float, Field(gt=0, le=MAX_DAILY_PASSENGERS)] | None
    interval: int
    runs: Annotated[int, Field(ge=1, le=2000)]
    seed: Annotated[int, Field(ge=0)]
    threads: Annotated[int, Field(ge=1, le=256)] | None

    @field_validator("date", mode="before")
    @classmethod
    def _read_date(cls, given: Any, info: ValidationInfo) -> dt.date | None:
        if given is None:
            return None
        text = f"{given:%Y-%m-%d}" if isinstance(given, dt.date) else str(given)
        order = info.data["date_order"] if info.data.get("date_order") in ORDERS else None
        try:
            return parse_date(text, order)
        except ValueError as error:
            raise ValueError(f"{quoted(given)} {error}") from None

    @field_validator("interval")
    @classmethod
    def _check_interval(cls, minutes: int) -> int:
        if minutes not in INTERVALS_MIN:
            raise ValueError(f"{minutes} minutes cannot be used. The choices are {listed(INTERVALS_MIN)}.")
        return minutes
