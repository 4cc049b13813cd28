"""The terminal's verbs: `forecast`, `demo` and `init`."""

import datetime as dt
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from wayworks.common.files import PathLike
from wayworks.common.results import REPORT, save_result, write_starters
from wayworks.common.tables import Reading, Source
from wayworks.terminal import example
from wayworks.terminal.behaviour import Behaviour
from wayworks.terminal.layout import Terminal
from wayworks.terminal.report import find_headlines, forecast_page, title_of
from wayworks.terminal.schedule.schedule import as_list
from wayworks.terminal.workflow import ForecastOptions, Result, prepare_study, run_forecast

_TABLES = ("security", "checkpoints", "checkin", "zones", "flights", "days", "failures")
FORECAST_FILES = (REPORT, *(f"{name}.csv" for name in _TABLES))


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Forecast(Result):
    """A forecast's tables and summary. Printing it gives the findings in words."""

    inputs: tuple[Path, ...] = ()  # never replaced by `save`

    def report(self) -> str:
        """The report, as one page of HTML that opens offline."""
        return forecast_page(self)

    def save(self, folder: PathLike) -> Path:
        """Write the tables as CSV, with `summary.json` and `report.html`."""
        contents = [self.report(), *(getattr(self, name) for name in _TABLES)]
        return save_result(
            folder, dict(zip(FORECAST_FILES, contents, strict=True)), self.summary, inputs=self.inputs
        )

    def __repr__(self) -> str:
        return "\n".join([title_of(self), *(f"  {headline.text}" for headline in find_headlines(self))])


def forecast(
    schedule: Source | Sequence[Source],
    *,
    terminal: PathLike | Terminal | None = None,
    behaviour: PathLike | Behaviour | None = None,
    airport: str | None = None,
    date: dt.date | str | None = None,
    days: int = 1,
    daily_passengers: float | None = None,
    interval: int = 10,
    runs: int = 100,
    timezone: str | None = None,
    seed: int = 0,
    threads: int | None = None,
    columns: Mapping[str, str] | None = None,
    date_order: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Forecast:
    """Forecast flow, queues, waits and crowding from a flight schedule.

    Args:
        schedule: A CSV, Excel or SSIM file, a data frame, or a list of them.
        terminal: A terminal file. Without one, a plain layout is sized to the peak.
        behaviour: A model of what passengers choose to do. Without one, the built-in rule.
        airport: Whose departures to take, where the schedule has several origins.
        date: The first day. Without one, the schedule's first.
        days: How many days to forecast.
        daily_passengers: The mean number through security a day, if known. It narrows the bands.
        interval: Minutes in each row of the tables.
        runs: Simulated days behind each forecast day.
        timezone: Such as "Europe/Oslo", for schedules in UTC and for days when the clocks change.
        seed: The same seed gives the same result, on any number of threads.
        threads: Cores to use. All, unless given.
        columns: Headers that are not recognised, as in `{"departure": "Off blocks"}`.
        date_order: "dmy", "mdy" or "ymd", where the dates leave it open.
        encoding: The schedule's text encoding, where the detected one is wrong.
        sheet: The worksheet, where several hold a table.

    Raises:
        InputError: With the place, the problem and the remedy.
    """
    options = ForecastOptions.given(
        airport=airport,
        timezone=timezone,
        date_order=date_order,
        date=date,
        days=days,
        daily_passengers=daily_passengers,
        interval=interval,
        runs=runs,
        seed=seed,
        threads=threads,
    )
    sources = as_list(schedule)
    inputs = tuple(
        Path(each).resolve()
        for each in (*sources, terminal, behaviour)
        if isinstance(each, str | os.PathLike)
    )
    if not isinstance(terminal, Terminal):
        terminal = Terminal() if terminal is None else Terminal.load(terminal)
    if not isinstance(behaviour, Behaviour):
        behaviour = Behaviour.built_in() if behaviour is None else Behaviour.load(behaviour)
    reading = Reading(columns=columns or {}, date_order=date_order, encoding=encoding, sheet=sheet)
    result = run_forecast(prepare_study(sources, terminal, behaviour, options, reading))
    return Forecast(**vars(result), inputs=inputs)


def demo(*, runs: int = 100, seed: int = 0, threads: int | None = None) -> Forecast:
    """Forecast the built-in, synthetic example: 130 flights and 25,051 passengers in six hours."""
    return forecast(
        example.SCHEDULE, terminal=example.TERMINAL, date=example.DATE, runs=runs, seed=seed, threads=threads
    )


def init(folder: PathLike) -> list[Path]:
    """Write the example's schedule and terminal file, to edit. Nothing is ever overwritten."""
    return write_starters(
        folder, {path.name: path.read_bytes() for path in (example.SCHEDULE, example.TERMINAL)}
    )
