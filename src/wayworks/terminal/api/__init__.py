"""The terminal's verbs, and the results that they return."""

from wayworks.terminal.api.backtesting import Backtest, backtest
from wayworks.terminal.api.behaviours import Comparison, Learning, compare, learn
from wayworks.terminal.api.forecasting import Forecast, demo, forecast, init
from wayworks.terminal.api.planning import Plan, plan
from wayworks.terminal.api.shared import ForecastKeywords, InputKeywords
from wayworks.terminal.behaviour import Behaviour
from wayworks.terminal.layout import Scenario, Terminal

__all__ = [
    "Backtest",
    "Behaviour",
    "Comparison",
    "Forecast",
    "ForecastKeywords",
    "InputKeywords",
    "Learning",
    "Plan",
    "Scenario",
    "Terminal",
    "backtest",
    "compare",
    "demo",
    "forecast",
    "init",
    "learn",
    "plan",
]
