"""The class that each command returns. `docs/terminal/results.md` explains each column."""

from wayworks.terminal.results.backtest import Backtest
from wayworks.terminal.results.calibration import Calibration
from wayworks.terminal.results.forecast import Forecast
from wayworks.terminal.results.learning import Comparison, Learning
from wayworks.terminal.results.plan import Plan
from wayworks.terminal.results.sizing import Sizing

__all__ = ["Backtest", "Calibration", "Comparison", "Forecast", "Learning", "Plan", "Sizing"]
