"""The options of `backtest`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated

from wayworks.common.declared import Option
from wayworks.terminal.options.inputs import COUNTS, MOST_DAYS, InputOptions, SpecialDays

if TYPE_CHECKING:
    from wayworks.common.tables import Source


@dataclass(frozen=True, kw_only=True, eq=False)
class BacktestOptions(InputOptions):
    """Those of `backtest`."""

    counts: Annotated["Source | None", COUNTS] = field()
    history: Annotated[
        int | None,
        Option(
            "Days to learn from.",
            "N",
            unless_given="56, or two thirds of a shorter file",
            ge=1,
            le=MOST_DAYS,
        ),
    ] = None
    days: Annotated[int, Option("Days that each forecast looks ahead.", "N", ge=1, le=56)] = 7
    every: Annotated[
        int, Option("Days between forecasts. Eight takes each weekday in turn.", "N", ge=1, le=MOST_DAYS)
    ] = 8
    special_days: SpecialDays = None
