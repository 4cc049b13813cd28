"""Options that need more than a type and limits. Each imports what it needs, to keep `--help` instant."""

import datetime as dt
import re
from collections.abc import Callable, Mapping
from typing import Any
from zoneinfo import ZoneInfo

from wayworks.common.days import midnight
from wayworks.common.errors import listed, quoted, suggestion


def parse_day(given: Any, earlier: Mapping[str, Any]) -> dt.date:
    """A date in any spelling, with `date_order` where that is open."""
    from wayworks.common.tables.dates import ORDERS, parse_date

    text = f"{given:%Y-%m-%d}" if isinstance(given, dt.date) else str(given)
    order = earlier.get("date_order")
    try:
        return parse_date(text, order if order in ORDERS else None)
    except ValueError as error:
        raise ValueError(f"{quoted(given)} {error}") from None


def parse_moment(given: Any, earlier: Mapping[str, Any]) -> dt.datetime | dt.time:
    """A date, a time of day, or both, on the airport's clock."""
    from wayworks.common.tables.moments import parse_clock

    if isinstance(given, dt.datetime) and given.tzinfo:
        if zone := earlier.get("timezone"):
            given = given.astimezone(ZoneInfo(zone))
        elif not given.utcoffset():
            raise ValueError("it is in UTC, and local time is needed. Give the timezone too.")
    if isinstance(given, dt.datetime | dt.time):
        return given.replace(tzinfo=None, second=0, microsecond=0)
    found = re.fullmatch(r"(?i)(.*?)[ T]?((?<!\d)\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]m)?)?", str(given).strip())
    date, clock = found.groups() if found else (str(given), None)
    try:
        day = parse_day(date, earlier) if date or not clock else dt.date.min
        moment = midnight(day) + dt.timedelta(minutes=parse_clock(clock or "00:00"))
    except ValueError:
        raise ValueError(f'{quoted(given)} is not a moment. Write it like "2026-06-30 09:00".') from None
    return moment if date else moment.time()


def check_timezone(name: str) -> str:
    """As the terminal file's is checked."""
    from wayworks.terminal.layout.building import known_timezone

    return known_timezone(name)


def check_method(name: str) -> str:
    """A way to learn behaviour, in any letter case."""
    from wayworks.terminal.learning import METHODS

    if name.lower() not in METHODS:
        raise ValueError(f"{quoted(name)} is not a method. {suggestion(name, METHODS)}")
    return name.lower()


def minutes_among(choices: tuple[int, ...]) -> Callable[[int], int]:
    """A check that a length is one of these."""

    def check(minutes: int) -> int:
        if minutes not in choices:
            raise ValueError(f"{minutes} minutes cannot be used. The choices are {listed(choices, 20)}.")
        return minutes

    return check
