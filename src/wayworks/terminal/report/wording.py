"""Times and quantities as a duty manager would say them."""

import datetime as dt
from collections.abc import Mapping
from math import floor, log10
from typing import Any


def day_name(day: dt.date) -> str:
    """`Thursday 15 July 2021`."""
    return f"{day:%A} {day.day} {day:%B %Y}"


def title(summary: Mapping[str, Any], first: dt.date, last: dt.date) -> str:
    """Any what-if, the place if it is known, and the days."""
    days = day_name(first) if first == last else f"{day_name(first)} to {day_name(last)}"
    plain = ", ".join(filter(None, [summary["terminal"] or summary["airport"], days]))
    if not (scenario := summary.get("scenario")):
        return plain
    name = scenario["name"]
    return f"{name}: {plain}" if name.lower().startswith("what if") else f"What if ({name}): {plain}"


def capitalised(name: str) -> str:
    """With the rest as it was written."""
    return name[:1].upper() + name[1:]


def short_day(day: dt.date) -> str:
    """`Thu 15 Jul`."""
    return f"{day:%a} {day.day} {day:%b}"


def moment(time: dt.datetime, *, dated: bool) -> str:
    """`06:10`, or `06:10 on Thu 15 Jul`."""
    return f"{time:%H:%M} on {short_day(time)}" if dated else f"{time:%H:%M}"


def spell(start: dt.datetime, end: dt.datetime, *, dated: bool) -> str:
    """`06:10 to 07:30`, with the day or days if `dated`."""
    last_day = (end - dt.timedelta(minutes=1)).date()
    if last_day != start.date():
        return f"{moment(start, dated=True)} to {moment(end, dated=True)}"
    until = f"{end:%H:%M}" if end.date() == last_day else "24:00"
    return f"{start:%H:%M} to {until}" + (f" on {short_day(start)}" if dated else "")


def about(number: float) -> str:
    """Three figures at most, since a forecast has no more."""
    return f"{round(number, min(0, 2 - floor(log10(max(number, 1))))):,.0f}"


def minutes(number: float) -> str:
    """`under a minute`, `4.5 minutes`, `23 minutes`."""
    if number < 1:
        return "under a minute"
    rounded = round(number, 1 if number < 15 else 0)
    return f"{rounded:g} minute{'' if rounded == 1 else 's'}"
