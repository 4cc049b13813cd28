"""What `size` returns."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from wayworks.common.report import Headline, Reported
from wayworks.terminal.layout import Terminal
from wayworks.terminal.report.sizing import sizing_page
from wayworks.terminal.report.sizing_findings import sizing_headlines, sizing_title
from wayworks.terminal.results.forecast import Forecast

TERMINAL_FILE, SCENARIO_FILE = "sized.toml", "growth.toml"


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Sizing(Reported):
    """What each part of the building has and needs, in `sizes`, and the building as it is needed."""

    TABLES = ("sizes", "days")
    FILES = (TERMINAL_FILE, SCENARIO_FILE)

    sizes: pl.DataFrame
    days: pl.DataFrame  # those that the design day was chosen from
    outcome: Forecast  # the design day, with its growth, in the building as it is needed
    terminal_text: str  # that building's terminal file
    scenario_text: str  # the growth, as a scenario file

    @property
    def terminal(self) -> Terminal:
        """The building as it is needed."""
        return self.outcome.terminal

    def title(self) -> str:
        return sizing_title(self)

    def headlines(self) -> list[Headline]:
        return sizing_headlines(self)

    def report(self) -> str:
        return sizing_page(self)

    def _files(self) -> dict[str, Any]:
        return super()._files() | {TERMINAL_FILE: self.terminal_text, SCENARIO_FILE: self.scenario_text}
