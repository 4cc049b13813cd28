"""The most delay, and the most loss, at which every requirement still holds."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from typing import Any

from wayworks.common.declared import RunOptions
from wayworks.fleet.control import Controller, controller_for
from wayworks.fleet.model import Mission
from wayworks.fleet.model.graphs import MOST_DELAY_STEPS
from wayworks.fleet.verdict import faults_of
from wayworks.fleet.workflow.shared.flights import flights

_RESOLUTION = 0.02  # of the margin itself


def margins(mission: Mission, controller: Controller, options: RunOptions) -> dict[str, Any]:
    """Of a flight that passes. Each is raised alone, and the pilots are told the delay.

    A margin `is_limit` if the search ended there with the requirements still met.
    """
    return delay_margin(mission, controller, options) | loss_margin(mission, controller, options)


def delay_margin(mission: Mission, controller: Controller, options: RunOptions) -> dict[str, Any]:
    """It climbs before it bisects, since a loop that one delay makes unstable can be stable at a longer."""

    def holds(steps: int) -> bool:
        return _holds(mission, controller, options, delay_steps=steps)

    good = bad = mission.links.delay_steps
    most = max(min(MOST_DELAY_STEPS, mission.steps // 4), good)
    while good < most and holds(bad := min(max(good * 3 // 2, good + 8), most)):
        good = bad
    good = _bisected(holds, good, bad)
    return {"delay_s": round(good * mission.dynamics.step_s, 9), "delay_is_limit": good == most}


def loss_margin(mission: Mission, controller: Controller, options: RunOptions) -> dict[str, Any]:
    """By bisection, to a whole percent."""

    def holds(percent: int) -> bool:
        return _holds(mission, controller, options, loss=percent / 100)

    percent = _bisected(holds, int(100 * mission.links.loss), 100)
    return {"loss": max(percent / 100, mission.links.loss), "loss_is_limit": percent == 99}


def _holds(mission: Mission, controller: Controller, options: RunOptions, **links: Any) -> bool:
    """Whether the fewest runs that could pass all meet the requirements, with these links."""
    trial = replace(mission, links=replace(mission.links, **links))
    runs = trial.requirements.runs_needed if trial.is_random else 1
    own = controller_for(trial, controller.policy if controller.name == "policy" else None)
    with closing(flights(trial, own, runs, options, logs_first=False)) as flown:
        return not any(faults_of(trial, each.figures) for each in flown)


def _bisected(holds: Callable[[int], bool], good: int, bad: int) -> int:
    while bad - good > max(1, _RESOLUTION * good):
        middle = (good + bad) // 2
        good, bad = (middle, bad) if holds(middle) else (good, middle)
    return good
