"""Each command from start to end: read the inputs, do the runs, and tabulate them."""

from wayworks.terminal.workflow.backtest import BacktestResult, run_backtest
from wayworks.terminal.workflow.comparison import ComparisonResult, run_comparison
from wayworks.terminal.workflow.inputs import open_inputs
from wayworks.terminal.workflow.learning import LearningResult, run_learning
from wayworks.terminal.workflow.options import BacktestOptions, CompareOptions, ForecastOptions, LearnOptions
from wayworks.terminal.workflow.result import Result, run_forecast
from wayworks.terminal.workflow.starters import starter_files
from wayworks.terminal.workflow.study import Study, prepare_study

__all__ = [
    "BacktestOptions",
    "BacktestResult",
    "CompareOptions",
    "ComparisonResult",
    "ForecastOptions",
    "LearnOptions",
    "LearningResult",
    "Result",
    "Study",
    "open_inputs",
    "prepare_study",
    "run_backtest",
    "run_comparison",
    "run_forecast",
    "run_learning",
    "starter_files",
]
