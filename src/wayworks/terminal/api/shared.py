"""What the verbs have in common."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, TypedDict

from wayworks.common.files import PathLike
from wayworks.common.results import files_among
from wayworks.common.tables import Source
from wayworks.terminal.behaviour import Behaviour
from wayworks.terminal.layout import Scenario, Terminal
from wayworks.terminal.workflow import ForecastOptions, Study, open_inputs, prepare_study, with_rosters


class InputKeywords(TypedDict, total=False):
    """Keywords that every verb with inputs takes.

    Attributes:
        airport: Whose departures to take, where the schedule has several origins.
        timezone: Such as "Europe/Oslo", for times in UTC and for days when the clocks change.
        country: Whose holidays matter, such as "US", "DE-BY" or "none". It is inferred where it can be.
        columns: Headers that are not recognised, as in `{"departure": "Off blocks"}`.
        date_order: "dmy", "mdy" or "ymd", where the dates leave it open.
        encoding: The tables' text encoding, where the detected one is wrong.
        sheet: The schedule's worksheet, where several hold a table.
        counts_sheet: The same for the counts.
        time_labels: Whether a count's time is the "start" of its interval, as is assumed, or the "end".
        seed: The same seed gives the same result, on any number of threads.
        threads: Cores to use. All, unless given.
        cluster: The address of a Dask scheduler, to run the work there.
    """

    airport: str | None
    timezone: str | None
    country: str | None
    columns: Mapping[str, str] | None
    date_order: str | None
    encoding: str | None
    sheet: str | None
    counts_sheet: str | None
    time_labels: Literal["start", "end"] | None
    seed: int
    threads: int | None
    cluster: str | None


class ForecastKeywords(InputKeywords, total=False):
    """Those of `forecast`, for the verbs that build on it."""

    terminal: PathLike | Terminal | None
    counts: Source | None
    special_days: Source | None
    behaviour: PathLike | Behaviour | None
    lanes: Source | None
    desks: Source | None
    scenario: PathLike | Scenario | Mapping[str, Any] | None
    date: dt.date | str | None
    days: int
    as_of: dt.datetime | dt.time | str | None
    daily_passengers: float | None
    interval: int
    runs: int


def open_study(
    schedule: Source | Sequence[Source],
    keywords: Mapping[str, Any],
    *,
    security_wait_min: float | None = None,
) -> tuple[Study, Scenario | None, tuple[Path, ...]]:
    """The study that `ForecastKeywords` describe, any scenario still to apply, and the files read."""
    files = {
        name: keywords.get(name)
        for name in ("terminal", "counts", "special_days", "behaviour", "lanes", "desks", "scenario")
    }
    options = ForecastOptions.given(**{name: value for name, value in keywords.items() if name not in files})
    scenario = None if files["scenario"] is None else Scenario.of(files["scenario"])
    inputs = open_inputs(schedule, files["terminal"], files["counts"], files["special_days"], options)
    if security_wait_min:
        levels = inputs.terminal.service_levels.model_copy(update={"security_wait_min": security_wait_min})
        inputs = replace(inputs, terminal=inputs.terminal.model_copy(update={"service_levels": levels}))
    study = prepare_study(inputs, Behaviour.of(files["behaviour"]), options)
    return (
        with_rosters(study, lanes=files["lanes"], desks=files["desks"]),
        scenario,
        files_among(schedule, *files.values()),
    )
