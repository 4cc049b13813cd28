"""Forecast passenger flow, queues and crowding in an airport terminal from its flight schedule.

>>> from wayworks import terminal
>>> result = terminal.forecast("schedule.csv", terminal="terminal.toml")
>>> result.save("results")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wayworks.terminal.api import (
        Backtest,
        Behaviour,
        Comparison,
        Forecast,
        ForecastKeywords,
        InputKeywords,
        Learning,
        Plan,
        Scenario,
        Terminal,
        backtest,
        compare,
        demo,
        forecast,
        init,
        learn,
        plan,
    )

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


def __getattr__(name: str) -> Any:
    """Load the API on first use, so that the command line starts without it."""
    if name in __all__:
        return getattr(import_module("wayworks.terminal.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
