"""Each command's options, declared once for the command line, the API and the page."""

from wayworks.terminal.options.backtest import BacktestOptions
from wayworks.terminal.options.calibrate import CalibrateOptions
from wayworks.terminal.options.forecast import (
    INTERVALS_MIN,
    MAX_DAILY_PASSENGERS,
    DemoOptions,
    ForecastOptions,
)
from wayworks.terminal.options.inputs import InputOptions
from wayworks.terminal.options.learn import CompareOptions, LearnOptions
from wayworks.terminal.options.plan import PlanOptions, PlanTarget
from wayworks.terminal.options.size import SizeOptions

__all__ = [
    "INTERVALS_MIN",
    "MAX_DAILY_PASSENGERS",
    "BacktestOptions",
    "CalibrateOptions",
    "CompareOptions",
    "DemoOptions",
    "ForecastOptions",
    "InputOptions",
    "LearnOptions",
    "PlanOptions",
    "PlanTarget",
    "SizeOptions",
]
