"""The options, with their types, defaults, limits and help. `common/declared.py` has the mechanism."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, Literal

from wayworks.common.declared import Declared, InputFile, Option, RunOptions
from wayworks.terminal.options.parsers import (
    check_method,
    check_timezone,
    minutes_among,
    parse_day,
    parse_moment,
)

if TYPE_CHECKING:
    from wayworks.common.files import File, PathLike
    from wayworks.common.tables import Source
    from wayworks.terminal.behaviour import Behaviour
    from wayworks.terminal.layout import Scenario, Terminal

MAX_DAILY_PASSENGERS = 2_000_000
INTERVALS_MIN = (5, 6, 10, 12, 15, 20, 30, 60)
BLOCKS_MIN = (10, 15, 20, 30, 40, 45, 60, 90, 120, 180, 240, 360, 480)

_MOST_DAYS = 800
_READING = "Reading tables"
_COUNTS = InputFile("Past passengers at security, by hour or less, to which demand is fitted.")

SpecialDays = Annotated["Source | None", InputFile("Dates, and perhaps names, of unusual days.")]
Rounds = Annotated[
    int | None,
    Option(
        "Rounds of training.", "N", unless_given="30, or for matching 8 more than the days", ge=2, le=5000
    ),
]


@dataclass(frozen=True, kw_only=True, eq=False)
class InputOptions(RunOptions):
    """What every command that reads a schedule takes."""

    schedule: Annotated[
        "Source | Sequence[Source]", InputFile("CSV, Excel or SSIM files of flights.", "SCHEDULE...")
    ] = field(kw_only=False)
    terminal: Annotated[
        "File | Terminal | None", InputFile("Your terminal file; init writes one.", unless_given="assumed")
    ] = None
    counts: Annotated["Source | None", _COUNTS] = None
    airport: Annotated[str | None, Option("Yours, if the schedule has several origins.", "IATA")] = None
    terminal_code: Annotated[
        str | None, Option("Only the flights of this terminal in the schedule.", "CODE")
    ] = None
    timezone: Annotated[
        str | None, Option("Like Europe/Oslo, for UTC times and clock changes.", "ZONE", check=check_timezone)
    ] = None
    country: Annotated[
        str | None, Option("For holidays: US, DE-BY or none.", "CODE", unless_given="inferred")
    ] = None
    columns: Annotated[
        Mapping[str, str] | None,
        Option(
            "Name the header of a column that is not recognised. An empty one ignores it. Repeatable.",
            "NAME=HEADER",
            flag="--column",
            panel=_READING,
        ),
    ] = None
    date_order: Annotated[str | None, Option("How to read 01/02/2026.", "dmy|mdy|ymd", panel=_READING)] = None
    encoding: Annotated[
        str | None, Option("Text encoding, such as cp1251.", unless_given="detected", panel=_READING)
    ] = None
    sheet: Annotated[
        str | None, Option("The schedule's worksheet, if several hold a table.", panel=_READING)
    ] = None
    counts_sheet: Annotated[str | None, Option("The counts' worksheet.", panel=_READING)] = None
    time_labels: Annotated[
        Literal["start", "end"] | None,
        Option("Which edge of its interval a count's time is.", panel=_READING),
    ] = None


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
    days: Annotated[int, Option("How many days to forecast.", "N", ge=1, le=_MOST_DAYS)] = 1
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


@dataclass(frozen=True, kw_only=True, eq=False)
class PlanTarget(Declared):
    """The service that a plan must give, and the rules for its shifts."""

    wait: Annotated[
        float | None,
        Option(
            "The longest wait at security, in minutes.",
            "MIN",
            unless_given="the terminal's, or 10",
            ge=1,
            le=120,
        ),
    ] = None
    share: Annotated[float, Option("The share of passengers who must wait no longer.", ge=0.7, le=0.999)] = (
        0.95
    )
    per: Annotated[Literal["hour", "day"], Option("That share holds in each of these.")] = "hour"
    block: Annotated[
        int, Option("Minutes between changes of lanes.", "MIN", check=minutes_among(BLOCKS_MIN))
    ] = 60
    min_open: Annotated[int, Option("Minutes that a lane stays open.", "MIN", ge=0, le=1440)] = 60
    opening_cost: Annotated[
        float, Option("Opening a lane costs this many minutes of running it.", "MIN", ge=0, le=600)
    ] = 5


@dataclass(frozen=True, kw_only=True, eq=False)
class PlanOptions(PlanTarget, ForecastOptions):
    """Those of `plan`."""


@dataclass(frozen=True, kw_only=True, eq=False)
class BacktestOptions(InputOptions):
    """Those of `backtest`."""

    counts: Annotated["Source | None", _COUNTS] = field()
    history: Annotated[
        int | None,
        Option(
            "Days to learn from.",
            "N",
            unless_given="56, or two thirds of a shorter file",
            ge=1,
            le=_MOST_DAYS,
        ),
    ] = None
    days: Annotated[int, Option("Days that each forecast looks ahead.", "N", ge=1, le=56)] = 7
    every: Annotated[
        int, Option("Days between forecasts. Eight takes each weekday in turn.", "N", ge=1, le=_MOST_DAYS)
    ] = 8
    special_days: SpecialDays = None


@dataclass(frozen=True, kw_only=True, eq=False)
class LearnOptions(InputOptions):
    """Those of `learn`."""

    terminal: Annotated[
        "File | Terminal | None", InputFile("Your terminal file, whose zones were observed.")
    ] = field()
    occupancy: Annotated["Source", InputFile("People, or density, by time and zone. It may have gaps.")]
    method: Annotated[str, Option("matching, gq-mfi, gq-mf, gq, mfq or q.", "NAME", check=check_method)] = (
        "matching"
    )
    rounds: Rounds = None
    discount: Annotated[Literal["decision", "duration"], Option("How Q-learning discounts.")] = "decision"
    unit: Annotated[
        Literal["people", "density"] | None, Option("Of the occupancy.", unless_given="as headed")
    ] = None
    occupancy_sheet: Annotated[str | None, Option("The occupancy's worksheet.", panel=_READING)] = None


@dataclass(frozen=True, kw_only=True, eq=False)
class CompareOptions(RunOptions):
    """Those of `compare`."""

    seeds: Annotated[int, Option("How many times to run the experiment.", "N", ge=1, le=100)] = 6
    rounds: Rounds = None
