"""What is measured of the true states at each step."""

from math import cos, sin, sqrt

from wayworks.common.compiled import step
from wayworks.fleet.flight.records import Fleet, Run
from wayworks.fleet.flight.sweep import least_separation, sort_vehicles
from wayworks.fleet.onboard.rules import clearance


@step
def measure(fleet: Fleet, run: Run, now: int) -> bool:
    """Returns false if the errors have run away."""
    law, tally, stride = fleet.laws[0], run.tallies[0], 0.0
    for agent in range(1, len(run.states)):
        if not _add_errors(fleet, run, agent, now):
            return False
    for agent in run.order:
        stride = max(stride, _locate(fleet, run, agent, now))
        tally.least_clearance = min(tally.least_clearance, clearance(law, run.places[agent, 0]))
    sort_vehicles(run)
    tally.least_separation = least_separation(run, tally.least_separation, stride)
    return True


@step
def _add_errors(fleet: Fleet, run: Run, agent: int, now: int) -> bool:
    """In a platoon, the error is that of the gap to the vehicle before."""
    law, tally, error = fleet.laws[0], run.tallies[0], run.work[0]
    ahead = agent - 1 if law.headway_s else 0
    for i in range(law.states):
        error[i] = (
            run.states[agent, i] - fleet.offsets[agent, i] - run.states[ahead, i] + fleet.offsets[ahead, i]
        )
    if law.headway_s:
        error[law.positions[0]] += law.headway_s * run.states[agent, law.velocities[0]]
    largest = cost = squared = 0.0
    for i in range(law.states):
        if not abs(error[i]) < fleet.setups[0].runaway:
            return False
        run.sums[0, agent, i] += error[i]
        run.sums[1, agent, i] += error[i] ** 2
        largest, cost = max(largest, abs(error[i])), cost + fleet.by_state[3, i] * error[i] ** 2
    for axis in range(law.axes):
        squared += error[law.positions[axis]] ** 2
    tally.cost += law.step_s * cost
    run.worst[now, 0] = max(run.worst[now, 0], sqrt(squared))
    run.worst[now, 1] = max(run.worst[now, 1], largest)
    return True


@step
def _locate(fleet: Fleet, run: Run, agent: int, now: int) -> float:
    """Note where its body is, which for a unicycle is the axle. Returns how far that moved in the step."""
    law, tally, places, moved = fleet.laws[0], run.tallies[0], run.places[agent], 0.0
    for axis in range(law.axes):
        place = run.states[agent, law.positions[axis]]
        if law.look_ahead_m and agent:
            heading = run.owns[agent].heading
            place -= law.look_ahead_m * (sin(heading) if axis else cos(heading))
        places[1, axis] = place - places[0, axis] if now else 0.0
        places[0, axis] = place
        moved += places[1, axis] ** 2
    if agent:
        tally.top_speed = max(tally.top_speed, sqrt(moved) / law.step_s)
    return sqrt(moved)
