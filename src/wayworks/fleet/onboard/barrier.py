"""The safety filter: the least change to a command that obeys the rules."""

from math import inf, sqrt

import numpy as np

from wayworks.common.compiled import Record, step
from wayworks.fleet.onboard.law import clip
from wayworks.fleet.onboard.rules import (
    MULTIPLIER,
    NEEDED,
    PASSABLE,
    VELOCITY,
    WANTED,
    barrier_rate,
    brake,
)

FREE, ACTED, FAILED = range(3)
WISH, PUSHED, SAFEST = range(3)  # rows of the solver's room to work
_ROUNDS, _TOLERANCE = 50, 1e-3


@step
def keep_safe(
    law: Record, motion: np.ndarray, rules: np.ndarray, count: int, command: np.ndarray, work: np.ndarray
) -> int:
    """Change a command, already within its bounds, to obey the first `count` rules and the speed limit."""
    is_fast = _limit_speed(law, motion, command)
    if _worst_shortfall(law, rules[:count], command, WANTED) <= 0:
        return ACTED if is_fast else FREE
    wish = work[WISH]
    for axis in range(law.axes):
        wish[axis] = command[axis]
    _project(law, rules[:count], WANTED, command, work)
    if law.axes > 1:
        _turn_right(law, rules[:count], command, wish)
    for _ in range(3):
        _limit_speed(law, motion, wish)
        if not (
            _project(law, rules[:count], WANTED, command, work)
            or _project(law, rules[:count], NEEDED, command, work)
        ):
            _compromise(law, motion, rules[:count], command, work)
            return FAILED
        for axis in range(law.axes):
            wish[axis] = command[axis]
        if not _limit_speed(law, motion, wish):
            break
    return ACTED


@step
def _limit_speed(law: Record, motion: np.ndarray, command: np.ndarray) -> bool:
    """Draw the velocity that the command leads to back within the limit. Returns whether it was over."""
    if law.speed_limit == inf:
        return False
    soon_s, speed = 1 / barrier_rate(law) if law.order == 2 else 1.0, 0.0
    for axis in range(law.axes):
        speed += (motion[VELOCITY, axis] + soon_s * command[axis]) ** 2
    if sqrt(speed) <= law.speed_limit:
        return False
    for axis in range(law.axes):
        velocity = (motion[VELOCITY, axis] + soon_s * command[axis]) * law.speed_limit / sqrt(speed)
        command[axis] = (velocity - motion[VELOCITY, axis]) / soon_s
    clip(law, command)
    return True


@step
def _turn_right(law: Record, rules: np.ndarray, command: np.ndarray, wish: np.ndarray) -> None:
    """Turn what vehicles and obstacles took from the wish, or a symmetric meeting would end in deadlock."""
    x = y = z = size = 0.0
    for rule in rules:
        push = rule[MULTIPLIER] * rule[PASSABLE]
        x, y, z = x + push * rule[0], y + push * rule[1], z + push * rule[2]
    for axis in range(law.axes):
        size += wish[axis] ** 2
        wish[axis] = command[axis]
    scale = min(1.0, sqrt(size / (x * x + y * y + z * z + 1e-300)))
    wish[0] += scale * (z - y)
    wish[1] += scale * x


@step
def _compromise(
    law: Record, motion: np.ndarray, rules: np.ndarray, command: np.ndarray, work: np.ndarray
) -> None:
    """When no input obeys every rule: brake, and go as far towards obeying them as can be done for all.

    The floor and the fence are the last to be eased.
    """
    safest = work[SAFEST]
    brake(law, motion, safest)
    clip(law, safest)
    for axis in range(law.axes):
        work[WISH, axis] = safest[axis]
    for attempt in range(8):
        for rule in rules:
            if rule[PASSABLE] or attempt > 4:
                rule[NEEDED] -= max(_shortfall(law, rule, safest, NEEDED), 0.0) / 2
        if _project(law, rules, NEEDED, command, work):
            return
    for axis in range(law.axes):
        command[axis] = safest[axis]


@step
def _project(law: Record, rules: np.ndarray, level: int, command: np.ndarray, work: np.ndarray) -> bool:
    """Hildreth's method: each rule in turn pushes the wish as far as it needs, or takes its push back.

    Returns whether the rules are obeyed.
    """
    pushed = work[PUSHED]
    for rule in rules:
        rule[MULTIPLIER] = 0.0
    for axis in range(law.axes):
        pushed[axis] = work[WISH, axis]
    _bounded(law, pushed, command)
    for _ in range(_ROUNDS):
        worst = 0.0
        for rule in rules:
            change = max(_shortfall(law, rule, command, level), -rule[MULTIPLIER])
            if change != 0:
                rule[MULTIPLIER], worst = rule[MULTIPLIER] + change, max(worst, abs(change))
                for axis in range(law.axes):
                    pushed[axis] += change * rule[axis]
                _bounded(law, pushed, command)
        if worst < _TOLERANCE / 10:
            break
    return _worst_shortfall(law, rules, command, level) <= 10 * _TOLERANCE


@step
def _worst_shortfall(law: Record, rules: np.ndarray, command: np.ndarray, level: int) -> float:
    worst = 0.0
    for rule in rules:
        worst = max(worst, _shortfall(law, rule, command, level))
    return worst


@step
def _shortfall(law: Record, rule: np.ndarray, command: np.ndarray, level: int) -> float:
    short = rule[level]
    for axis in range(law.axes):
        short -= rule[axis] * command[axis]
    return short


@step
def _bounded(law: Record, wish: np.ndarray, command: np.ndarray) -> None:
    for axis in range(law.axes):
        command[axis] = min(max(wish[axis], -law.bound[axis]), law.bound[axis])
