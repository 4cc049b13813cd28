"""A fluid queue for every draw of demand: a stand-in for the engine that is thousands of times quicker."""

import numpy as np

from wayworks.common.compiled import kernel, step
from wayworks.terminal.planning.problem import HOUR_STEPS, STEP_MIN, Losses, Problem


def fluid_losses(problem: Problem, servers: np.ndarray) -> Losses:
    """What a plan costs passengers. After midnight, its last servers are taken to stay."""
    arrivals, capacities = problem.arrivals, problem.capacities(servers)
    by_step = np.zeros((2, -(-len(capacities) // HOUR_STEPS) * HOUR_STEPS))
    _serve(arrivals, capacities, STEP_MIN, problem.waits_min, problem.miss_chances, *by_step)
    return Losses(*by_step.reshape(2, -1, HOUR_STEPS).sum(axis=2) / len(arrivals))


def fluid_excess(problem: Problem, servers: np.ndarray) -> Losses:
    """Those losses, beyond what there would be with all servers open."""
    return Losses(*np.subtract(fluid_losses(problem, servers), fluid_losses(problem, problem.most)))


def servers_in_use(problem: Problem) -> np.ndarray:
    """[period]: the most that are ever at work with all open. More would not shorten any wait."""
    capacities = problem.capacities(problem.most)
    surplus = (problem.arrivals - capacities).cumsum(axis=1)
    queues = surplus - np.minimum.accumulate(np.minimum(surplus, 0), axis=1)
    served = (problem.arrivals - np.diff(queues, axis=1, prepend=0)).max(axis=0)
    busy_share = (served / np.maximum(capacities, 1e-9))[:, None] * (problem.coverage > 0)
    return np.ceil(busy_share.max(axis=0) * problem.most - 1e-6).astype(int)


@kernel
def _serve(
    arrivals: np.ndarray,
    capacities: np.ndarray,
    step_min: int,
    waits_min: np.ndarray,
    miss_chances: np.ndarray,
    late: np.ndarray,
    missed: np.ndarray,
) -> None:
    """Add up each step's losses over the draws. Within a step, the wait changes along a straight line."""
    most_steps = (len(miss_chances) - 1) // step_min
    for coming in arrivals:
        queue = 0.0
        for now in range(len(coming)):
            before, queue = queue, max(queue + coming[now] - capacities[now], 0.0)
            if coming[now] and (before or queue):
                first_min = step_min * _steps_to_serve(capacities, now, before + 1e-6, most_steps)
                last_min = step_min * _steps_to_serve(capacities, now + 1, queue, most_steps)
                late[now] += coming[now] * _share_above(waits_min[now], first_min, last_min)
                missed[now] += coming[now] * (miss_chances[int(first_min)] + miss_chances[int(last_min)]) / 2


@step
def _steps_to_serve(capacities: np.ndarray, start: int, people: float, most_steps: int) -> float:
    for steps in range(most_steps):
        capacity = capacities[min(start + steps, len(capacities) - 1)]
        if people <= capacity:
            return steps + people / max(capacity, 1e-9)
        people -= capacity
    return float(most_steps)


@step
def _share_above(limit: float, start: float, end: float) -> float:
    """Of a straight line."""
    return min(max((max(start, end) - limit) / (abs(end - start) + 1e-9), 0.0), 1.0)
