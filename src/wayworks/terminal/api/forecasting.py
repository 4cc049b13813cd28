"""`forecast`, and the example that `demo` runs and `init` writes."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from wayworks.common.files import PathLike
from wayworks.common.report import Headline, Reported
from wayworks.common.results import write_starters
from wayworks.common.settings import RunKeywords
from wayworks.common.tables import Source
from wayworks.terminal import example
from wayworks.terminal.api.shared import InputKeywords, open_study
from wayworks.terminal.behaviour import Behaviour
from wayworks.terminal.layout import Scenario, Terminal
from wayworks.terminal.report import find_headlines, forecast_page, title_of
from wayworks.terminal.workflow import (
    Result,
    beside_baseline,
    run_forecast,
    starter_files,
    with_scenario,
)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Forecast(Result, Reported):
    """A forecast's tables and summary. Printing it gives the findings in words."""

    TABLES = ("security", "checkpoints", "checkin", "zones", "flights", "days", "failures")

    def title(self) -> str:
        return title_of(self)

    def headlines(self) -> list[Headline]:
        return find_headlines(self)

    def report(self) -> str:
        return forecast_page(self)

    def _files(self) -> dict[str, Any]:
        baseline = {"baseline.csv": self.baseline.security} if self.baseline else {}
        return super()._files() | outcome_files(self) | baseline


def outcome_files(result: Result) -> dict[str, Any]:
    """A forecast's tables, by the names of their files."""
    names = (*Forecast.TABLES, *["demand"] * bool(result.demand.height))
    return {f"{name}.csv": getattr(result, name) for name in names}


def forecast(
    schedule: Source | Sequence[Source],
    *,
    terminal: PathLike | Terminal | None = None,
    counts: Source | None = None,
    special_days: Source | None = None,
    behaviour: PathLike | Behaviour | None = None,
    lanes: Source | None = None,
    desks: Source | None = None,
    scenario: PathLike | Scenario | Mapping[str, Any] | None = None,
    date: dt.date | str | None = None,
    days: int = 1,
    as_of: dt.datetime | dt.time | str | None = None,
    daily_passengers: float | None = None,
    interval: int = 10,
    runs: int = 100,
    **keywords: Unpack[InputKeywords],
) -> Forecast:
    """Forecast flow, queues, waits and crowding from a flight schedule.

    Args:
        schedule: A CSV, Excel or SSIM file, a data frame, or a list of them.
        terminal: A terminal file. Without one, a plain layout is sized to the peak.
        counts: Past passengers at security, to which demand is fitted. Without them it is guessed from seats.
        special_days: A table of dates, and perhaps names, of days that are out of the ordinary.
        behaviour: A model of what passengers choose to do. Without one, the built-in rule.
        lanes: A roster or a plan, in place of the terminal file's open lanes.
        desks: The same for check-in.
        scenario: A what-if, as a file or as its keys. The result then also has the `baseline`.
        date: The first day. Without one, the day after the counts end, or else the schedule's first.
        days: How many days to forecast.
        as_of: Only counts before this local time are used. By default, the start of the first day.
        daily_passengers: Without counts, the mean number through security a day. It narrows the bands.
        interval: Minutes in each row of the tables.
        runs: Simulated days behind each forecast day.
        keywords: See `InputKeywords`.

    Raises:
        InputError: With the place, the problem and the remedy.
    """
    files = {
        "terminal": terminal,
        "counts": counts,
        "special_days": special_days,
        "behaviour": behaviour,
        "lanes": lanes,
        "desks": desks,
    }
    options = {
        "date": date,
        "days": days,
        "as_of": as_of,
        "daily_passengers": daily_passengers,
        "interval": interval,
        "runs": runs,
    }
    study, what_if, inputs = open_study(schedule, {**files, **options, **keywords, "scenario": scenario})
    changed = what_if and with_scenario(study, what_if)
    result = run_forecast(study)
    if what_if and changed:
        result = beside_baseline(run_forecast(changed), result, what_if.name)
    return Forecast(**vars(result), inputs=inputs)


def demo(*, runs: int = 100, **keywords: Unpack[RunKeywords]) -> Forecast:
    """Forecast the built-in, synthetic example: 130 flights and 25,051 passengers in six hours."""
    return forecast(example.SCHEDULE, terminal=example.TERMINAL, date=example.DATE, runs=runs, **keywords)


def init(folder: PathLike) -> list[Path]:
    """Write the example's schedule, terminal, scenario, counts and occupancy. Nothing is ever overwritten."""
    return write_starters(folder, starter_files())
