"""Finding the vehicles near one another, by keeping them sorted along a line."""

from math import sqrt

from wayworks.common.compiled import step
from wayworks.fleet.flight.records import Fleet, Run
from wayworks.fleet.onboard.barrier import add_rule, start_rules

DIRECTION = (0.8, 0.48, 0.36)  # of unit length, and askew, since formations often lie along an axis


@step
def sort_vehicles(fleet: Fleet, run: Run) -> None:
    """By insertion, since the order hardly changes from step to step."""
    law, order, along = fleet.laws[0], run.order, run.along
    for agent in order:
        along[agent] = 0.0
        for axis in range(law.axes):
            along[agent] += DIRECTION[axis] * run.states[agent, law.positions[axis]]
    for rank in range(1, len(order)):
        agent, place = order[rank], rank
        while place > 0 and along[order[place - 1]] > along[agent]:
            order[place] = order[place - 1]
            place -= 1
        order[place] = agent


@step
def least_separation(fleet: Fleet, run: Run, least: float) -> float:
    law, order = fleet.laws[0], run.order
    for rank in range(len(order)):
        for later in range(rank + 1, len(order)):
            one, other, squared = order[rank], order[later], 0.0
            if run.along[other] - run.along[one] >= least:
                break
            for axis in range(law.axes):
                squared += (
                    run.states[one, law.positions[axis]] - run.states[other, law.positions[axis]]
                ) ** 2
            least = min(least, sqrt(squared))
    return least


@step
def list_rules(fleet: Fleet, run: Run, rank: int) -> int:
    """The separation rules of the vehicle at this place in the order. `spare[0]` holds its feed-forward."""
    law, agent = fleet.laws[0], run.order[rank]
    memory, ahead = run.memories[agent], run.spare[0]
    count = start_rules(law, memory, ahead, run.rules)
    for way in (-1, 1):
        place = rank + way
        while (
            0 <= place < len(run.order)
            and abs(run.along[run.order[place]] - run.along[agent]) <= law.sensing_m
        ):
            other = run.order[place]
            count = add_rule(law, memory, run.sensed[agent], run.sensed[other], ahead, run.rules, count)
            place += way
    return count
