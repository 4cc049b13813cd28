"""The paper's brute force: every combination of offers."""

from math import inf, prod

import numpy as np

from wayworks.common.compiled import kernel
from wayworks.edge.solver.records import Problem
from wayworks.edge.solver.sharing import ROUGHLY, share_node

MOST_COMBINATIONS = 2_000_000  # eight devices with five nodes each


def best_of_all(problem: Problem) -> np.ndarray | None:
    """Each task's offer, or None if there are too many combinations to try."""
    first, end = problem.devices["first"], problem.devices["end"]
    if len(first) > 64 or prod((end - first).tolist()) > MOST_COMBINATIONS:
        return None
    best = first.copy()
    _try_all(problem, first.copy(), best)
    return best


@kernel
def _try_all(problem: Problem, choices: np.ndarray, best: np.ndarray) -> None:
    least, turned = inf, 0
    while turned < len(choices):
        cost = 0.0
        for offer in choices:
            cost += problem.offers[offer].penalty
        for node in range(len(problem.markets) - 2):
            count = 0
            for offer in choices:
                problem.members[count] = offer
                count += problem.offers[offer].node == node
            if cost < least:
                cost += share_node(problem, node, count, least - cost, ROUGHLY)
        if cost < least:
            least = cost
            for device, offer in enumerate(choices):
                best[device] = offer
        turned = 0
        while turned < len(choices) and choices[turned] + 1 == problem.devices[turned].end:
            choices[turned] = problem.devices[turned].first
            turned += 1
        if turned < len(choices):
            choices[turned] += 1
