"""`backtest`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

from wayworks.common.errors import InputError
from wayworks.common.files import PathLike
from wayworks.common.report import Headline, Reported
from wayworks.common.results import files_among
from wayworks.common.tables import Source
from wayworks.terminal.api.shared import InputKeywords
from wayworks.terminal.layout import Terminal
from wayworks.terminal.report import backtest_headlines, backtest_page, backtest_title
from wayworks.terminal.workflow import BacktestOptions, BacktestResult, open_inputs, run_backtest


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Backtest(BacktestResult, Reported):
    """Each method's scores and forecasts. Printing it gives the verdict in words."""

    TABLES = ("scores", "forecasts")

    def title(self) -> str:
        return backtest_title(self)

    def headlines(self) -> list[Headline]:
        return backtest_headlines(self)

    def report(self) -> str:
        return backtest_page(self)


def backtest(
    schedule: Source | Sequence[Source],
    *,
    counts: Source,
    terminal: PathLike | Terminal | None = None,
    special_days: Source | None = None,
    history: int | None = None,
    days: int = 7,
    every: int = 8,
    **keywords: Unpack[InputKeywords],
) -> Backtest:
    """Forecast past weeks as they looked beforehand, and score that beside four other methods.

    Args:
        schedule: As for `forecast`, covering the period of the counts.
        counts: Passengers at security.
        terminal: A terminal file, for its airport, time zone, country and load factor.
        special_days: As for `forecast`.
        history: Days that each forecast learns from. 56, or two thirds of a shorter file.
        days: Days that each forecast looks ahead.
        every: Days between forecasts. Eight makes them start on every weekday in turn.
        keywords: See `InputKeywords`.

    Raises:
        InputError: With the place, the problem and the remedy.
    """
    options = BacktestOptions.given(history=history, days=days, every=every, **keywords)
    inputs = open_inputs(schedule, terminal, counts, special_days, options)
    if inputs.counts is None:
        raise InputError("A backtest needs counts to score against. Add them with --counts.")
    result = run_backtest(inputs, inputs.counts, options)
    return Backtest(**vars(result), inputs=files_among(schedule, terminal, counts, special_days))
