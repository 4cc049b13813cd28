"""What `forecast` returns. Times are local, and label their interval's start."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from wayworks.common.report import Headline, Reported
from wayworks.terminal.layout import Terminal
from wayworks.terminal.report import find_headlines, forecast_page, title_of


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Forecast(Reported):
    """A forecast's tables and summary. Printing it gives the findings in words."""

    TABLES = (
        "processes",
        "security",
        "checkpoints",
        "checkin",
        "zones",
        "flights",
        "arrivals",
        "journeys",
        "days",
        "failures",
    )

    processes: pl.DataFrame
    security: pl.DataFrame  # these three are views of it
    checkpoints: pl.DataFrame
    checkin: pl.DataFrame
    zones: pl.DataFrame
    flights: pl.DataFrame
    arrivals: pl.DataFrame
    journeys: pl.DataFrame
    days: pl.DataFrame
    failures: pl.DataFrame
    demand: pl.DataFrame  # these two are empty without counts
    counted: pl.DataFrame  # what was counted in each interval, also after the forecast was made
    baseline: "Forecast | None" = None  # the same forecast without its scenario
    terminal: Terminal  # as simulated, so with the assumed layout if none was given

    def title(self) -> str:
        return title_of(self)

    def headlines(self) -> list[Headline]:
        return find_headlines(self)

    def report(self) -> str:
        return forecast_page(self)

    def _files(self) -> dict[str, Any]:
        baseline = {"baseline.csv": self.baseline.security} if self.baseline else {}
        return super()._files() | outcome_files(self) | baseline


def outcome_files(result: Forecast) -> dict[str, Any]:
    """A forecast's tables, by the names of their files."""
    names = (*Forecast.TABLES, *["demand"] * bool(result.demand.height))
    return {f"{name}.csv": getattr(result, name) for name in names}
