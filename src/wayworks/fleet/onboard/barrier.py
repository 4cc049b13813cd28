"""The separation filter: the least change to a command that keeps every barrier function from falling too
fast.

For each vehicle in sight, the closing speed must stay below what the pair can still brake from. Each of the
two makes half of the correction. It applies to integrators, whose states are the positions and then the
velocities.
"""

from math import inf, sqrt

import numpy as np

from wayworks.common.compiled import Record, step
from wayworks.fleet.onboard.law import clip

MOST_RULES = 24
RULE_WIDTH = 5  # a direction away from the other vehicle, the least input along it, and a multiplier
FREE, ACTED, FAILED = range(3)

_NEAR_RATE, _RECOVERY_RATE = 2.0, 4.0  # per second: of the last approach, and back to a safe speed
_BRAKING_SHARE = 0.8  # of one vehicle's bound, for the pair
_SIDESTEP = 0.7
_ROUNDS, _TOLERANCE = 400, 1e-3


@step
def add_rule(
    law: Record, own: np.ndarray, other: np.ndarray, ahead: np.ndarray, rules: np.ndarray, count: int
) -> int:
    """Write the rule for one other vehicle. Returns the new count of rules.

    `ahead` is the input that both would use anyway, to follow the leader. Rules are kept strictest first, so
    that the order in which vehicles are seen does not matter, and with no room the slackest goes.
    """
    axes, distance_m = law.axes, 0.0
    for axis in range(axes):
        distance_m += (own[axis] - other[axis]) ** 2
    distance_m = sqrt(distance_m)
    if not 0 < distance_m <= law.sensing_m:
        return count
    rule, opening, along, reach = rules[count], 0.0, 0.0, 0.0
    for axis in range(axes):
        rule[axis] = (own[axis] - other[axis]) / distance_m
        along += rule[axis] * ahead[axis]
        reach += abs(rule[axis]) * min(law.bound[axis], 1e9)
        opening += rule[axis] * (own[axes + axis] - other[axes + axis]) if law.states > axes else 0.0
    rule[3], rule[4] = along + _least_push(law, distance_m - law.aimed_m, opening) / 2, 0.0
    if rule[3] <= -reach:
        return count
    for place in range(count - 1, -1, -1):
        if rules[place, 3] >= rules[place + 1, 3]:
            break
        for i in range(RULE_WIDTH):
            rules[place, i], rules[place + 1, i] = rules[place + 1, i], rules[place, i]
    return min(count + 1, MOST_RULES)


@step
def _least_push(law: Record, spare_m: float, opening: float) -> float:
    """The least that the pair's inputs must push them apart, which is negative where there is room."""
    near, recovery = min(_NEAR_RATE, 0.25 / law.step_s), min(_RECOVERY_RATE, 0.5 / law.step_s)
    if law.states == law.axes:
        return -near * spare_m
    braking = inf
    for axis in range(law.axes):
        braking = min(braking, _BRAKING_SHARE * law.bound[axis])
    allowed, slope = near * spare_m, near
    if spare_m > 0 and braking < inf:
        root = sqrt(2 * braking * spare_m + (braking / near) ** 2)
        allowed, slope = root - braking / near, braking / root
    return -slope * opening - recovery * (opening + allowed)


@step
def keep_apart(law: Record, rules: np.ndarray, command: np.ndarray, wish: np.ndarray) -> int:
    """Change a command, already within its bounds, to obey the rules.

    `wish` is room to work.
    """
    axes, worst, blocking = law.axes, 0.0, 0
    for place in range(len(rules)):
        if _shortfall(rules[place], command, axes) > worst:
            worst, blocking = _shortfall(rules[place], command, axes), place
    if worst == 0:
        return FREE
    for axis in range(axes):
        wish[axis] = command[axis]
    if axes > 1:  # everyone gives way to the right, or a symmetric meeting would end in a standstill
        wish[0] -= _SIDESTEP * worst * rules[blocking, 1]
        wish[1] += _SIDESTEP * worst * rules[blocking, 0]
    _project(law, rules, command, wish)
    for rule in rules:
        if _shortfall(rule, command, axes) > 10 * _TOLERANCE:
            return FAILED
    return ACTED


@step
def _project(law: Record, rules: np.ndarray, command: np.ndarray, wish: np.ndarray) -> None:
    """Hildreth's method: each rule in turn pushes the wish as far as it needs, or takes its push back."""
    axes = law.axes
    for _ in range(_ROUNDS):
        worst = 0.0
        for rule in rules:
            _bounded(law, wish, command)
            change = max(_shortfall(rule, command, axes), -rule[4])
            rule[4], worst = rule[4] + change, max(worst, abs(change))
            for axis in range(axes):
                wish[axis] += change * rule[axis]
        if worst < _TOLERANCE / 10:
            break
    _bounded(law, wish, command)


@step
def _shortfall(rule: np.ndarray, command: np.ndarray, axes: int) -> float:
    short = rule[3]
    for axis in range(axes):
        short -= rule[axis] * command[axis]
    return short


@step
def _bounded(law: Record, wish: np.ndarray, command: np.ndarray) -> None:
    for axis in range(law.axes):
        command[axis] = wish[axis]
    clip(law, command)
