"""Forecast passenger flow, queues and crowding in an airport terminal from its flight schedule.

>>> from wayworks import terminal
>>> result = terminal.forecast("schedule.csv", terminal="terminal.toml")
>>> result.save("results")
"""

from typing import TYPE_CHECKING

from wayworks.common.lazy import lazy_api

if TYPE_CHECKING:
    from wayworks.terminal.api import (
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
    from wayworks.terminal.behaviour import Behaviour
    from wayworks.terminal.floors.draft import Draft, import_plan
    from wayworks.terminal.layout import Scenario, Terminal
    from wayworks.terminal.planning.staff import Staff
    from wayworks.terminal.results import Backtest, Calibration, Comparison, Forecast, Learning, Plan, Sizing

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
    "Staff",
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


__getattr__ = lazy_api(
    __name__,
    __all__,
    Behaviour="behaviour",
    Draft="floors.draft",
    Scenario="layout",
    Terminal="layout",
    Staff="planning.staff",
    import_plan="floors.draft",
)


def __dir__() -> list[str]:
    return __all__
