"""What `backtest` returns."""

from dataclasses import dataclass

import polars as pl

from wayworks.common.report import Headline, Reported
from wayworks.terminal.calibration import Curve
from wayworks.terminal.report import backtest_headlines, backtest_page, backtest_title


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Backtest(Reported):
    """Each method's scores and forecasts. Printing it gives the verdict in words."""

    TABLES = ("scores", "forecasts", "interval_scores", "intervals")

    scores: pl.DataFrame
    forecasts: pl.DataFrame
    interval_scores: pl.DataFrame  # these two are at the counts' own interval, and empty for hourly counts
    intervals: pl.DataFrame
    curve: Curve  # as fitted at the last origin

    def title(self) -> str:
        return backtest_title(self)

    def headlines(self) -> list[Headline]:
        return backtest_headlines(self)

    def report(self) -> str:
        return backtest_page(self)
