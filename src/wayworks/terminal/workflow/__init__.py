"""Each command from start to end: read the inputs, do the runs, and tabulate them."""

from wayworks.terminal.workflow.backtest import BacktestResult, run_backtest
from wayworks.terminal.workflow.comparison import ComparisonResult, run_comparison
from wayworks.terminal.workflow.inputs import open_inputs
from wayworks.terminal.workflow.learning import LearningResult, run_learning
from wayworks.terminal.workflow.options import (
    BacktestOptions,
    CompareOptions,
    ForecastOptions,
    LearnOptions,
    PlanOptions,
)
from wayworks.terminal.workflow.plans import PlanResult, run_plan
from wayworks.terminal.workflow.preparation import prepare_study
from wayworks.terminal.workflow.result import Result, beside_baseline, run_forecast
from wayworks.terminal.workflow.staffing import with_rosters
from wayworks.terminal.workflow.starters import starter_files
from wayworks.terminal.workflow.study import Study
from wayworks.terminal.workflow.what_if import with_scenario

__all__ = [
    "BacktestOptions",
    "BacktestResult",
    "CompareOptions",
    "ComparisonResult",
    "ForecastOptions",
    "LearnOptions",
    "LearningResult",
    "PlanOptions",
    "PlanResult",
    "Result",
    "Study",
    "beside_baseline",
    "open_inputs",
    "prepare_study",
    "run_backtest",
    "run_comparison",
    "run_forecast",
    "run_learning",
    "run_plan",
    "starter_files",
    "with_rosters",
    "with_scenario",
]
