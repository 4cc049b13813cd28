"""Hold a fleet in formation over switching links, and run the controller on board.

>>> from wayworks import fleet
>>> print(fleet.simulate("drones.toml"))
>>> pilot = fleet.export("drones.toml").policy.pilot(follower=3)
>>> command = pilot.step(own_state, messages)
"""

from typing import TYPE_CHECKING

from wayworks.common.lazy import lazy_api

if TYPE_CHECKING:
    from wayworks.fleet.api import certify, compare, demo, export, init, simulate, train
    from wayworks.fleet.onboard import Pilot, Policy
    from wayworks.fleet.results import Comparison, Export, Simulation, Training
    from wayworks.fleet.settings import Scenario

__all__ = [
    "Comparison",
    "Export",
    "Pilot",
    "Policy",
    "Scenario",
    "Simulation",
    "Training",
    "certify",
    "compare",
    "demo",
    "export",
    "init",
    "simulate",
    "train",
]

__getattr__ = lazy_api(__name__, __all__, Pilot="onboard", Policy="onboard", Scenario="settings")


def __dir__() -> list[str]:
    return __all__
