"""What `calibrate` returns."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from wayworks.common.report import Headline, Reported
from wayworks.terminal.layout import Terminal
from wayworks.terminal.report.calibration import calibration_headlines, calibration_page, calibration_title


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Calibration(Reported):
    """The fitted terminal, its waits and their scores. Printing it gives the findings in words."""

    TABLES = ("waits", "fitted", "scores", "held_out", "staffing")
    FILES = ("terminal.toml",)

    waits: pl.DataFrame
    fitted: pl.DataFrame
    scores: pl.DataFrame
    held_out: pl.DataFrame
    staffing: pl.DataFrame
    terminal: Terminal  # to give to `forecast` and `plan`
    terminal_toml: str  # the same, as its file

    def title(self) -> str:
        return calibration_title(self)

    def headlines(self) -> list[Headline]:
        return calibration_headlines(self)

    def report(self) -> str:
        return calibration_page(self)

    def _files(self) -> dict[str, Any]:
        return {**super()._files(), "terminal.toml": self.terminal_toml}
