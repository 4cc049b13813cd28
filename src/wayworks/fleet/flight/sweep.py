"""Finding the vehicles near one another, by keeping them sorted along a line."""

from math import sqrt

import numpy as np

from wayworks.common.compiled import step
from wayworks.fleet.flight.records import Fleet, Run
from wayworks.fleet.onboard.rules import vehicle_rule

DIRECTION = (0.8, 0.48, 0.36)  # of unit length, and askew, since formations often lie along an axis


@step
def sort_vehicles(run: Run) -> None:
    """By insertion, since the order hardly changes from step to step."""
    order, along = run.order, run.along
    for agent in order:
        along[agent] = 0.0
        for axis in range(3):
            along[agent] += DIRECTION[axis] * run.places[agent, 0, axis]
    for rank in range(1, len(order)):
        agent, place = order[rank], rank
        while place > 0 and along[order[place - 1]] > along[agent]:
            order[place] = order[place - 1]
            place -= 1
        order[place] = agent


@step
def least_separation(run: Run, least: float, stride: float) -> float:
    """Also between steps, in which no vehicle moved by more than `stride`."""
    order = run.order
    for rank in range(len(order) if least else 0):
        for later in range(rank + 1, len(order)):
            if run.along[order[later]] - run.along[order[rank]] >= least + 2 * stride:
                break
            least = min(least, _closest_approach(run.places[order[rank]], run.places[order[later]]))
    return least


@step
def _closest_approach(one: np.ndarray, other: np.ndarray) -> float:
    gap = opening = moved = 0.0
    for axis in range(3):
        apart, change = one[0, axis] - other[0, axis], one[1, axis] - other[1, axis]
        gap, opening, moved = gap + apart**2, opening + apart * change, moved + change**2
    back = min(opening / moved, 1.0) if opening > 0 else 0.0  # the share of the step since then
    return sqrt(max(gap - back * (2 * opening - back * moved), 0.0))


@step
def add_vehicle_rules(fleet: Fleet, run: Run, rank: int, count: int) -> int:
    """For the vehicle at this place in the order. Returns the new count of rules."""
    law, agent = fleet.laws[0], run.order[rank]
    motion, reach_m = run.owns[agent].motion, law.sensing_m + 2 * law.look_ahead_m
    for way in (-1, 1):
        place = rank + way
        while 0 <= place < len(run.order) and abs(run.along[run.order[place]] - run.along[agent]) <= reach_m:
            count = vehicle_rule(law, motion, run.sensed[run.order[place]], run.rules, count)
            place += way
    return count
