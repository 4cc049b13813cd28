"""Each command from start to end: read the inputs, do the runs, and tabulate them."""

from wayworks.terminal.workflow.backtest import BacktestResult, run_backtest
from wayworks.terminal.workflow.inputs import open_inputs
from wayworks.terminal.workflow.options import BacktestOptions, ForecastOptions
from wayworks.terminal.workflow.result import Result, run_forecast
from wayworks.terminal.workflow.study import Study, prepare_study

__all__ = [
    "BacktestOptions",
    "BacktestResult",
    "ForecastOptions",
    "Result",
    "Study",
    "open_inputs",
    "prepare_study",
    "run_backtest",
    "run_forecast",
]
