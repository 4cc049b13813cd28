"""Forecast passenger flow, queues and crowding in an airport terminal from its flight schedule.

>>> from wayworks import terminal
>>> result = terminal.forecast("schedule.csv", terminal="terminal.toml")
>>> result.save("results")
"""

from typing import TYPE_CHECKING

from wayworks.common.lazy import lazy_api

if TYPE_CHECKING:
    from wayworks.terminal.api import (
        Backtest,
        Behaviour,
        Calibration,
        Comparison,
        Forecast,
        Learning,
        Plan,
        Scenario,
        Sizing,
        Terminal,
        backtest,
        calibrate,
        compare,
        demo,
        forecast,
        init,
        learn,
        plan,
        size,
    )
    from wayworks.terminal.floors.draft import Draft, import_plan

__all__ = [
    "Backtest",
    "Behaviour",
    "Calibration",
    "Comparison",
    "Draft",
    "Forecast",
    "Learning",
    "Plan",
    "Scenario",
    "Sizing",
    "Terminal",
    "backtest",
    "calibrate",
    "compare",
    "demo",
    "forecast",
    "import_plan",
    "init",
    "learn",
    "plan",
    "size",
]


__getattr__ = lazy_api(__name__, __all__, Draft="floors.draft", import_plan="floors.draft")


def __dir__() -> list[str]:
    return __all__
