"""Each command's options, declared once for the command line, the API and the page."""

from wayworks.terminal.options.commands import (
    INTERVALS_MIN,
    MAX_DAILY_PASSENGERS,
    BacktestOptions,
    CompareOptions,
    DemoOptions,
    ForecastOptions,
    InputOptions,
    LearnOptions,
    PlanOptions,
    PlanTarget,
)

__all__ = [
    "INTERVALS_MIN",
    "MAX_DAILY_PASSENGERS",
    "BacktestOptions",
    "CompareOptions",
    "DemoOptions",
    "ForecastOptions",
    "InputOptions",
    "LearnOptions",
    "PlanOptions",
    "PlanTarget",
]
