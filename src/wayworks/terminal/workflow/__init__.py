"""A forecast from start to end: read the inputs, run each day many times, and tabulate the runs."""

from wayworks.terminal.workflow.options import ForecastOptions
from wayworks.terminal.workflow.result import Result, run_forecast
from wayworks.terminal.workflow.study import Study, prepare_study

__all__ = ["ForecastOptions", "Result", "Study", "prepare_study", "run_forecast"]
