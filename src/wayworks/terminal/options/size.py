"""The options of `size`."""

import datetime as dt
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from wayworks.common.declared import InputFile, Option
from wayworks.terminal.options.forecast import INTERVALS_MIN, MAX_DAILY_PASSENGERS, DemoOptions
from wayworks.terminal.options.inputs import InputOptions, SpecialDays
from wayworks.terminal.options.parsers import minutes_among, parse_day

if TYPE_CHECKING:
    from wayworks.common.files import PathLike
    from wayworks.terminal.behaviour import Behaviour

MOST_GROWTH = 5


@dataclass(frozen=True, kw_only=True, eq=False)
class SizeOptions(InputOptions, DemoOptions):
    """Those of `size`. Once they are checked, `date` is never text."""

    growth: Annotated[
        float, Option("Times the passengers, so 1.3 is 30% more.", "TIMES", ge=0.1, le=MOST_GROWTH)
    ] = 1
    rule: Annotated[
        Literal["30th-hour", "5-percent", "peak-month", "busy-day", "peak-day"] | None,
        Option("How the design day is chosen.", unless_given="30th-hour"),
    ] = None
    date: Annotated[
        dt.date | str | None,
        Option("The design day, in place of a rule.", "YYYY-MM-DD", parse=parse_day),
    ] = None
    load_limit: Annotated[
        float, Option("Growth fills this share of the seats, and then adds flights.", "SHARE", ge=0.3, le=1)
    ] = 0.9
    yearly_percent: Annotated[
        float | None, Option("Growth in a year, to tell when each part fails.", "N", ge=0.2, le=50)
    ] = None
    turn: Annotated[
        int | None,
        Option("Minutes that an aircraft stands at its gate.", "MIN", "by its seats", ge=10, le=600),
    ] = None
    daily_passengers: Annotated[
        float | None,
        Option(
            "Without counts, passengers through security on the design day, before growth.",
            "N",
            gt=0,
            le=MAX_DAILY_PASSENGERS,
        ),
    ] = None
    behaviour: Annotated[
        "PathLike | Behaviour | None", InputFile("A model of what passengers do.", unless_given="built-in")
    ] = None
    special_days: SpecialDays = None
    interval: Annotated[
        int,
        Option("Service levels hold in each of so many minutes.", "MIN", check=minutes_among(INTERVALS_MIN)),
    ] = 10
