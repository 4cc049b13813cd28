"""The safety filter's rules: control barrier functions on where each vehicle could stop.

Towards a wall, an obstacle or another vehicle, the barrier is the room left after braking to a standstill.
Two vehicles each answer for half of theirs. So braking obeys every rule, whatever the others believe of the
leader. With a lag τ, the position plus τ times the velocity moves as if there were none, and is what counts.
"""

from math import inf, sqrt

import numpy as np

from wayworks.common.compiled import Record, step

MOST_RULES = 24
# After a rule's direction: the least input along it that is wanted, and that is needed; the solver's
# multiplier; and whether there is a way around.
WANTED, NEEDED, MULTIPLIER, PASSABLE, RULE_WIDTH = range(3, 8)
# Rows of a vehicle's motion: its place, how far its lag carries it, its velocity once the lag has run out,
# that against the leader's, the leader's acceleration, and its own.
PLACE, CARRY, VELOCITY, DRIFT, AHEAD, RESPONSE = range(6)
BRAKING_SHARE = 0.5  # of the least bound. The rest is for corners, lag and noise.
SLACK_M = 1e-3  # a fence is crossed by more than this

_REACTION_S = 0.25  # the last approach closes the gap with this time constant
_CORNER_M = 0.02  # more margin at an obstacle, whose direction turns within a step
_MOST_SLOWING_S = 0.06  # of the barriers, by a lag. With more, a fast column would straggle.
_BRAKING_ALIKE = 0.5  # at 1, its own braking would give it no room, and it would brake to a standstill
_GENTLE_RATE = 8.0  # per second, at which a lost margin is won back


@step
def stopping_distance(law: Record, speed: float) -> float:
    """It has the sign of the speed."""
    return speed * (_reaction_s(law) + abs(speed) / (2 * law.braking)) if law.order == 2 else 0.0


@step
def _reaction_s(law: Record) -> float:
    return max(_REACTION_S, 4 * law.step_s)


@step
def barrier_rate(law: Record) -> float:
    """The share of a barrier that may be used up in a second. A lag that is not measured lowers it."""
    return 1 / (
        2 * max(law.step_s, 0.01) + (min(law.lag_s / 3, _MOST_SLOWING_S) if law.responses[0] < 0 else 0.0)
    )


@step
def brake(law: Record, motion: np.ndarray, command: np.ndarray) -> None:
    """The input that stops the vehicle within its stopping distance."""
    speed = sqrt(motion[VELOCITY, 0] ** 2 + motion[VELOCITY, 1] ** 2 + motion[VELOCITY, 2] ** 2)
    for axis in range(law.axes):
        command[axis] = -2 * motion[VELOCITY, axis] / (_reaction_s(law) + speed / law.braking)


@step
def lag_carry(law: Record, state: np.ndarray, axis: int, velocity: float) -> float:
    """How far the lag carries a vehicle. `velocity` serves where the state holds none."""
    return law.lag_s * (state[law.velocities[axis]] if law.velocities[0] >= 0 else velocity)


@step
def lagless_velocity(law: Record, state: np.ndarray, axis: int, response: float) -> float:
    """`response` is the acceleration to assume, where the state holds none."""
    if law.order != 2:
        return 0.0
    if law.responses[0] >= 0:
        response = float(state[law.responses[axis]])
    return state[law.velocities[axis]] + law.lag_s * response


@step
def _least_input(law: Record, room_m: float, share: float, approach: float, threat: float) -> float:
    """Away from a hazard. `threat` is the speed at which the hazard itself uses up the room."""
    if law.order == 1:
        return threat - share * room_m * min(barrier_rate(law), 1 / _reaction_s(law))
    rate = barrier_rate(law) if room_m > 0 else min(barrier_rate(law), _GENTLE_RATE)
    return (approach + threat - share * rate * room_m) / (_reaction_s(law) + abs(approach) / law.braking)


@step
def _approach(motion: np.ndarray, row: int, away: tuple[float, float, float]) -> float:
    return -(away[0] * motion[row, 0] + away[1] * motion[row, 1] + away[2] * motion[row, 2])


@step
def add_rule(
    law: Record,
    rules: np.ndarray,
    count: int,
    away: tuple[float, float, float],
    least: tuple[float, float],
    passable: bool,
) -> int:
    """Write a rule, unless every input obeys it, and return the new count.

    Rules are kept strictest first, so the order of sighting does not matter, and with no room the slackest
    goes.
    """
    reach = abs(away[0]) * law.bound[0] + abs(away[1]) * law.bound[1] + abs(away[2]) * law.bound[2]
    if law.look_ahead_m:  # its bounds turn with it
        reach = law.bound[0] + law.bound[1]
    if least[0] < -reach:  # never so with no bound, where the reach is endless or NaN
        return count
    rule = rules[count]
    rule[0], rule[1], rule[2] = away
    rule[WANTED], rule[NEEDED], rule[PASSABLE] = least[0], least[1], passable
    for place in range(count - 1, -1, -1):
        if rules[place, WANTED] >= rules[place + 1, WANTED]:
            break
        for i in range(RULE_WIDTH):
            rules[place, i], rules[place + 1, i] = rules[place + 1, i], rules[place, i]
    return min(count + 1, MOST_RULES)


@step
def _fixed_rule(
    law: Record, motion: np.ndarray, away: tuple[float, float, float], gap_m: float
) -> tuple[float, float]:
    approach = _approach(motion, VELOCITY, away)
    room_m = gap_m - law.margin_m - _approach(motion, CARRY, away) - stopping_distance(law, approach)
    least = _least_input(law, room_m, 1.0, approach, 0.0)
    return least, least


@step
def fixed_rules(law: Record, motion: np.ndarray, rules: np.ndarray) -> int:
    """Start the list with the floor, the fence, the obstacles and the range of sight. Returns the count."""
    count = 0
    for axis in range(law.axes):
        for side in range(2):
            sign = 1.0 - 2 * side
            gap_m = sign * (motion[PLACE, axis] - law.fence[side, axis])
            if gap_m < inf:
                away = (sign * (axis == 0), sign * (axis == 1), sign * (axis == 2))
                count = add_rule(law, rules, count, away, _fixed_rule(law, motion, away, gap_m), False)
    for number in range(law.obstacle_count):
        gap_m, away = obstacle_gap(law.obstacles[number], motion[PLACE])
        gap_m -= _CORNER_M
        count = add_rule(law, rules, count, away, _fixed_rule(law, motion, away, gap_m), True)
    return _sight_rule(law, motion, rules, count) if law.sensing_m and law.order == 2 else count


@step
def _sight_rule(law: Record, motion: np.ndarray, rules: np.ndarray, count: int) -> int:
    """Against the leader, move no faster than is safe when another vehicle first comes in sight."""
    speed = sqrt(motion[DRIFT, 0] ** 2 + motion[DRIFT, 1] ** 2 + motion[DRIFT, 2] ** 2)
    if speed == 0:
        return count
    away = (-motion[DRIFT, 0] / speed, -motion[DRIFT, 1] / speed, -motion[DRIFT, 2] / speed)
    excess_m = stopping_distance(law, speed) - (law.sensing_m - law.aimed_m) / 2
    least = min(barrier_rate(law), _GENTLE_RATE) * excess_m / (_reaction_s(law) + speed / law.braking)
    least -= _approach(motion, AHEAD, away)
    return add_rule(law, rules, count, away, (least, min(least, 0.0)), False)


@step
def _offset(law: Record, motion: np.ndarray, other: np.ndarray, axis: int) -> float:
    return motion[PLACE, axis] - other[law.positions[axis]] if axis < law.axes else 0.0


@step
def _threat(
    law: Record, motion: np.ndarray, other: np.ndarray, away: tuple[float, float, float]
) -> tuple[float, float]:
    """How fast another vehicle will come this way once its lag has run out, and how far that carries it.

    What its state does not show, it is taken to do as the leader does. But if this one brakes harder behind
    it, so may it.
    """
    speed = carry_m = 0.0
    for axis in range(law.axes):
        ahead = motion[AHEAD, axis]
        speed += away[axis] * (lagless_velocity(law, other, axis, ahead) if law.order == 2 else ahead)
        carry_m += away[axis] * lag_carry(law, other, axis, 0.0)
    if law.order == 2 and law.responses[0] < 0 and _approach(motion, CARRY, away) > 0:
        harder = _approach(motion, AHEAD, away) - _approach(motion, RESPONSE, away)
        speed += _BRAKING_ALIKE * law.lag_s * max(harder, 0.0)
    return speed, carry_m


@step
def vehicle_rule(law: Record, motion: np.ndarray, other: np.ndarray, rules: np.ndarray, count: int) -> int:
    """It wants room for one that does not yield, as a leader does not, and needs it for one that does."""
    x, y, z = _offset(law, motion, other, 0), _offset(law, motion, other, 1), _offset(law, motion, other, 2)
    distance_m = sqrt(x * x + y * y + z * z)
    if not 0 < distance_m <= law.sensing_m:
        return count
    away = (x / distance_m, y / distance_m, z / distance_m)
    approach, (threat, carry_m) = _approach(motion, VELOCITY, away), _threat(law, motion, other, away)
    room_m = distance_m - law.aimed_m - carry_m - _approach(motion, CARRY, away)
    room_m -= stopping_distance(law, approach) + stopping_distance(law, threat)
    wanted = _least_input(law, room_m, 0.5, approach, max(threat, 0.0))
    needed = _least_input(law, room_m, 0.5, approach, 0.0)
    if law.order == 1:  # its speed is not seen, and is taken for the leader's
        needed = -barrier_rate(law) * room_m / 2 if room_m > 0 else needed
        wanted = max(_least_input(law, room_m, 0.5, approach, threat), needed)
    return add_rule(law, rules, count, away, (wanted, needed), True)


@step
def obstacle_gap(obstacle: np.ndarray, place: np.ndarray) -> tuple[float, tuple[float, float, float]]:
    """The distance from its surface, negative inside, and the direction away."""
    x, y, z = place[0] - obstacle[0], place[1] - obstacle[1], place[2] - obstacle[2]
    beyond = (abs(x) - obstacle[3], abs(y) - obstacle[4], abs(z) - obstacle[5])
    most = max(beyond)
    if most > 0:
        out = (max(beyond[0], 0.0), max(beyond[1], 0.0), max(beyond[2], 0.0))
    else:
        out = (1.0 * (beyond[0] == most), 1.0 * (beyond[1] == most), 1.0 * (beyond[2] == most))
    size = sqrt(out[0] ** 2 + out[1] ** 2 + out[2] ** 2)
    away = (np.copysign(out[0], x) / size, np.copysign(out[1], y) / size, np.copysign(out[2], z) / size)
    return (size if most > 0 else most) - obstacle[6], away


@step
def clearance(law: Record, place: np.ndarray) -> float:
    """From the nearest of the floor, the fence and the obstacles. `place` has three numbers."""
    least = inf
    for axis in range(law.axes):
        least = min(least, place[axis] - law.fence[0, axis], law.fence[1, axis] - place[axis])
    for number in range(law.obstacle_count):
        least = min(least, obstacle_gap(law.obstacles[number], place)[0])
    return least
