"""The separation filter: the least change to a command that keeps each barrier from falling too fast.

Two vehicles may close no faster than they can still brake from, and each answers for half of that speed,
counted against the leader's motion. So falling in with the leader obeys every rule at once, even in a crowd.
It applies to integrators, whose states are the positions and then the velocities.
"""

from math import inf, sqrt

import numpy as np

from wayworks.common.compiled import Record, step
from wayworks.fleet.onboard.law import clip

MOST_RULES = 24
RULE_WIDTH = 5  # a direction, the least input along it, and a multiplier
FREE, ACTED, FAILED = range(3)

_NEAR_RATE, _RECOVERY_RATE = 2.0, 4.0  # per second: of the last approach, and back to a safe speed
_BRAKING_SHARE = 0.8  # of one vehicle's bound, for the pair
_FOLLOWED_SHARE = 0.5  # of the speed at which the other draws away, so that a tight ring can turn
_ROUNDS, _TOLERANCE = 200, 1e-3


@step
def start_rules(law: Record, memory: np.ndarray, ahead: np.ndarray, rules: np.ndarray) -> int:
    """Hold the speed to what is safe when another vehicle first comes in sight. Returns the count of rules.

    `ahead` is the input that follows the leader.
    """
    speed = 0.0
    for axis in range(law.axes):
        speed += _drift(law, memory, axis) ** 2
    if speed == 0:
        return 0
    speed, rule = sqrt(speed), rules[0]
    rule[3] = _recovery_rate(law) * (speed - _safe_speed(law, law.sensing_m - law.aimed_m)[0] / 2)
    for axis in range(law.axes):
        rule[axis] = -_drift(law, memory, axis) / speed
        rule[3] += rule[axis] * ahead[axis]
    return 1


@step
def add_rule(
    law: Record,
    memory: np.ndarray,
    own: np.ndarray,
    other: np.ndarray,
    ahead: np.ndarray,
    rules: np.ndarray,
    count: int,
) -> int:
    """Write the rule for one other vehicle, and return the new count.

    Rules are kept strictest first, so the order of sighting does not matter, and with no room the slackest
    goes.
    """
    axes, distance_m = law.axes, 0.0
    for axis in range(axes):
        distance_m += (own[axis] - other[axis]) ** 2
    distance_m = sqrt(distance_m)
    if not 0 < distance_m <= law.sensing_m:
        return count
    rule, opening, leaving, along = rules[count], 0.0, 0.0, 0.0
    for axis in range(axes):
        rule[axis] = (own[axis] - other[axis]) / distance_m
        along += rule[axis] * ahead[axis]
        leaving += rule[axis] * _drift(law, memory, axis)
        opening += rule[axis] * (own[axes + axis] - other[axes + axis]) if law.states > axes else 0.0
    allowed, slope = _safe_speed(law, distance_m - law.aimed_m)
    rule[3] = along - allowed / 2
    if law.states > axes:
        following = _FOLLOWED_SHARE * max(opening - leaving, 0.0)
        rule[3] = along - slope * opening / 2 - _recovery_rate(law) * (leaving + allowed / 2 + following)
    for place in range(count - 1, -1, -1):
        if rules[place, 3] >= rules[place + 1, 3]:
            break
        for i in range(RULE_WIDTH):
            rules[place, i], rules[place + 1, i] = rules[place + 1, i], rules[place, i]
    return min(count + 1, MOST_RULES)


@step
def _drift(law: Record, memory: np.ndarray, axis: int) -> float:
    """The vehicle's velocity against the leader's."""
    if law.states == law.axes:
        return 0.0
    return float(memory[law.axes + axis] - memory[law.states + law.axes + axis])


@step
def _recovery_rate(law: Record) -> float:
    return min(_RECOVERY_RATE, 0.5 / law.step_s)


@step
def _safe_speed(law: Record, spare_m: float) -> tuple[float, float]:
    """The fastest that a pair may close with so much room, and its slope in the room."""
    near, braking = min(_NEAR_RATE, 0.25 / law.step_s), inf
    for axis in range(law.axes if law.states > law.axes else 0):
        braking = min(braking, _BRAKING_SHARE * law.bound[axis])
    if spare_m <= 0 or braking == inf:
        return near * spare_m, near
    root = sqrt(2 * braking * spare_m + (braking / near) ** 2)
    return root - braking / near, braking / root


@step
def keep_apart(
    law: Record,
    memory: np.ndarray,
    ahead: np.ndarray,
    rules: np.ndarray,
    command: np.ndarray,
    wish: np.ndarray,
) -> int:
    """Change a command, already within its bounds, to obey the rules.

    If none can, brake. `wish` is room to work.
    """
    axes = law.axes
    if _worst_shortfall(rules, command, axes) <= 0:
        return FREE
    first = (command[0], command[min(1, axes - 1)], command[axes - 1])
    for axis in range(axes):
        wish[axis] = command[axis]
    _project(law, rules, command, wish)
    if axes > 1:  # what was taken away turns right, or a symmetric meeting would end in a standstill
        for axis in range(axes):
            wish[axis] = command[axis]
        wish[0] += first[1] - command[1] + (command[axes - 1] - first[2]) * (axes == 3)
        wish[1] += command[0] - first[0]
        _project(law, rules, command, wish)
    if _worst_shortfall(rules, command, axes) <= 10 * _TOLERANCE:
        return ACTED
    for axis in range(axes):
        command[axis] = ahead[axis] - _recovery_rate(law) * _drift(law, memory, axis)
    clip(law, command)
    return FAILED


@step
def _project(law: Record, rules: np.ndarray, command: np.ndarray, wish: np.ndarray) -> None:
    """Hildreth's method: each rule in turn pushes the wish as far as it needs, or takes its push back."""
    for rule in rules:
        rule[4] = 0.0
    _bounded(law, wish, command)
    for _ in range(_ROUNDS):
        worst = 0.0
        for rule in rules:
            change = max(_shortfall(rule, command, law.axes), -rule[4])
            if change != 0:
                rule[4], worst = rule[4] + change, max(worst, abs(change))
                for axis in range(law.axes):
                    wish[axis] += change * rule[axis]
                _bounded(law, wish, command)
        if worst < _TOLERANCE / 10:
            break


@step
def _worst_shortfall(rules: np.ndarray, command: np.ndarray, axes: int) -> float:
    worst = 0.0
    for rule in rules:
        worst = max(worst, _shortfall(rule, command, axes))
    return worst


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
