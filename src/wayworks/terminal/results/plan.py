"""What `plan` returns."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from wayworks.common.report import Headline, Reported
from wayworks.common.workbooks import workbook_bytes
from wayworks.terminal.report import plan_headlines, plan_page, plan_title
from wayworks.terminal.report.plan_roster import day_sheets
from wayworks.terminal.results.forecast import Forecast, outcome_files

_SHIFT_TABLES = ("shifts", "changes", "short")


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Plan(Reported):
    """The `servers` to open, and the `outcome`. Saving it writes the outcome's tables too."""

    TABLES = ("servers", "lanes", "desks", "hours", "service", "curve")
    FILES = ("plan.xlsx", *(f"{name}.csv" for name in (*Forecast.TABLES, *_SHIFT_TABLES)))

    servers: pl.DataFrame
    lanes: pl.DataFrame  # these two are views of it
    desks: pl.DataFrame
    hours: pl.DataFrame
    service: pl.DataFrame
    curve: pl.DataFrame
    outcome: Forecast  # the forecast with the planned servers
    shifts: pl.DataFrame | None = None  # with a staff file
    changes: pl.DataFrame | None = None  # to published shifts, if there are any
    short: pl.DataFrame | None = None  # if staff are too few

    def title(self) -> str:
        return plan_title(self)

    def headlines(self) -> list[Headline]:
        return plan_headlines(self)

    def report(self) -> str:
        return plan_page(self)

    def workbook(self) -> bytes:
        """The plan, and the flow and waits that follow from it, as an Excel file."""
        return workbook_bytes(
            {
                **day_sheets(self),
                **{name.capitalize(): table for name, table in self._shift_tables.items()},
                "Servers": self.servers,
                "Lanes": self.lanes,
                "Desks": self.desks,
                "Service": self.service,
                "Hours": self.hours,
                "Security": self.outcome.security,
            }
        )

    def _files(self) -> dict[str, Any]:
        shifts = {f"{name}.csv": table for name, table in self._shift_tables.items()}
        return super()._files() | shifts | outcome_files(self.outcome) | {"plan.xlsx": self.workbook()}

    @property
    def _shift_tables(self) -> dict[str, pl.DataFrame]:
        return {name: table for name in _SHIFT_TABLES if (table := getattr(self, name)) is not None}
