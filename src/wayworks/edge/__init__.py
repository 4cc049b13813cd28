"""Decide who offloads where in an edge network, with a proven gap to the best decision.

>>> from wayworks import edge
>>> result = edge.decide("nodes.csv", "tasks.csv")
>>> result.decisions, result.summary["gap"]
"""

from typing import TYPE_CHECKING

from wayworks.common.lazy import lazy_api

if TYPE_CHECKING:
    from wayworks.edge.api import compare, decide, demo, init, serve, simulate, train
    from wayworks.edge.environment import Offloading
    from wayworks.edge.learning.trained import Policy
    from wayworks.edge.results import Comparison, Decisions, Simulation, Training
    from wayworks.edge.settings import Scenario

__all__ = [
    "Comparison",
    "Decisions",
    "Offloading",
    "Policy",
    "Scenario",
    "Simulation",
    "Training",
    "compare",
    "decide",
    "demo",
    "init",
    "serve",
    "simulate",
    "train",
]

__getattr__ = lazy_api(
    __name__, __all__, Offloading="environment", Policy="learning.trained", Scenario="settings"
)


def __dir__() -> list[str]:
    return __all__
