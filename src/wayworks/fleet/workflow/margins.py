"""The most delay, and the most loss, at which every requirement still holds."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from typing import Any

from wayworks.fleet.control import Controller, controller_for
from wayworks.fleet.model import Mission
from wayworks.fleet.model.graphs import MOST_DELAY_STEPS
from wayworks.fleet.options import FlightOptions
from wayworks.fleet.verdict import faults_of
from wayworks.fleet.workflow import flying

_RESOLUTION = 0.03  # of the margin itself
_MOST_PERCENT_LOST = 95


def margins(mission: Mission, controller: Controller, options: FlightOptions) -> dict[str, Any]:
    """Of a flight that passes. Each is raised alone, and the pilots are told the delay.

    A margin `is_limit` if the search ended there with the requirements still met.
    """

    def holds(**links: Any) -> bool:
        trial = replace(mission, links=replace(mission.links, **links))
        runs = trial.requirements.runs_needed if trial.is_random else 1
        own = controller_for(trial, controller.policy if controller.name == "policy" else None)
        with closing(flying.flights(trial, own, runs, options, logs_first=False)) as flights:
            return not any(faults_of(trial, each.figures) for each in flights)

    links, step_s = mission.links, mission.dynamics.step_s
    most_steps = max(min(MOST_DELAY_STEPS, mission.steps // 4), links.delay_steps)
    steps = _last_holding(lambda each: holds(delay_steps=each), links.delay_steps, most_steps)
    percent = _last_holding(lambda each: holds(loss=each / 100), int(100 * links.loss), _MOST_PERCENT_LOST)
    return {
        "delay_s": round(steps * step_s, 9),
        "delay_is_limit": steps == most_steps,
        "loss": max(percent / 100, links.loss),
        "loss_is_limit": percent >= _MOST_PERCENT_LOST,
    }


def _last_holding(holds: Callable[[int], bool], good: int, most: int) -> int:
    """It climbs before it bisects, since a loop that a delay makes unstable can be stable at a longer one."""
    while good < most and holds(bad := min(max(good * 3 // 2, good + 8), most)):
        good = bad
    bad = min(max(good * 3 // 2, good + 8), most)
    while bad - good > max(1, _RESOLUTION * good):
        middle = (good + bad) // 2
        good, bad = (middle, bad) if holds(middle) else (good, middle)
    return good
