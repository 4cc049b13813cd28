"""The options of `forecast` and `demo`."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from wayworks.common.declared import InputFile, Option, RunOptions
from wayworks.terminal.options.inputs import MOST_DAYS, InputOptions, SpecialDays
from wayworks.terminal.options.parsers import (
    minutes_among,
    parse_day,
    parse_moment,
)

if TYPE_CHECKING:
    from wayworks.common.files import PathLike
    from wayworks.common.tables import Source
    from wayworks.terminal.behaviour import Behaviour
    from wayworks.terminal.layout import Scenario

MAX_DAILY_PASSENGERS = 2_000_000
INTERVALS_MIN = (5, 6, 10, 12, 15, 20, 30, 60)


@dataclass(frozen=True, kw_only=True, eq=False)
class DemoOptions(RunOptions):
    """Those of `demo`, which `forecast` has too."""

    runs: Annotated[int, Option("Simulated days behind each forecast day.", "N", ge=1, le=2000)] = 100


@dataclass(frozen=True, kw_only=True, eq=False)
class ForecastOptions(InputOptions, DemoOptions):
    """Those of `forecast`. Once they are checked, `date` and `as_of` are never text."""

    date: Annotated[
        dt.date | str | None,
        Option(
            "The first day.", "YYYY-MM-DD", unless_given="after the counts, or the first", parse=parse_day
        ),
    ] = None
    days: Annotated[int, Option("How many days to forecast.", "N", ge=1, le=MOST_DAYS)] = 1
    as_of: Annotated[
        dt.datetime | dt.time | str | None,
        Option(
            "Use the counts up to this local time, like 09:00.",
            "TIME",
            unless_given="midnight",
            parse=parse_moment,
        ),
    ] = None
    behaviour: Annotated[
        "PathLike | Behaviour | None", InputFile("A model of what passengers do.", unless_given="built-in")
    ] = None
    lanes: Annotated["Source | None", InputFile("A roster or a plan of open lanes.")] = None
    desks: Annotated["Source | None", InputFile("The same for check-in desks.")] = None
    servers: Annotated["Source | None", InputFile("The same for any process, by its places.")] = None
    scenario: Annotated[
        "PathLike | Scenario | Mapping[str, Any] | None", InputFile("A what-if; init writes one.")
    ] = None
    special_days: SpecialDays = None
    daily_passengers: Annotated[
        float | None,
        Option("Without counts, passengers through security a day.", "N", gt=0, le=MAX_DAILY_PASSENGERS),
    ] = None
    interval: Annotated[
        int, Option("Minutes in each row of the tables.", "MIN", check=minutes_among(INTERVALS_MIN))
    ] = 10
