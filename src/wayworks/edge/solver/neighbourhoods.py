"""Large neighbourhood search: small parts of a large network, to solve exactly.

The last gains, and room for a task that breaks a limit, can take a longer chain of moves than the local
search tries.
"""

from collections.abc import Iterator

import numpy as np

from wayworks.edge.model import LOCAL, Allocation, Slot, exceeds, outcome
from wayworks.edge.solver.records import Problem

_NODES = 6


def neighbourhoods(slot: Slot, problem: Problem, allocation: Allocation) -> Iterator[np.ndarray]:
    """The best nodes of each task that breaks a limit which some node could help it keep."""
    result, seen = outcome(slot, allocation), set()
    for device in problem.devices[result.late | result.over_energy]:
        offers = problem.offers[device["first"] + 1 : device["end"]]
        helpful = offers[offers["penalty"] < problem.offers["penalty"][device["choice"]]]
        ranked = np.concatenate([each["node"][np.argsort(each["regret"])] for each in (helpful, offers)])
        nodes = list(dict.fromkeys(ranked.tolist()))[:_NODES]
        if len(helpful) and frozenset(nodes[:2]) not in seen:
            seen.add(frozenset(nodes[:2]))
            yield np.array(nodes)


def slack_neighbourhoods(problem: Problem) -> Iterator[np.ndarray]:
    """Each node with those that its tasks like next, from the node that wastes most."""
    offers, nodes = problem.offers, len(problem.markets) - 2
    keen = offers[
        (offers["node"] < nodes) & (offers["regret"] < 0.05 * problem.devices["cheapest"][offers["device"]])
    ]
    for node in np.argsort(-problem.markets["slack"][:nodes], kind="stable"):
        shared = np.bincount(
            keen["node"][np.isin(keen["device"], keen["device"][keen["node"] == node])], minlength=nodes
        )
        shared[node] = len(keen) + 1
        yield np.argsort(-shared, kind="stable")[:_NODES]


def neighbourhood_tasks(slot: Slot, allocation: Allocation, nodes: np.ndarray, most: int) -> np.ndarray:
    """The tasks on these nodes, and the local ones that would gain most there, up to `most` in all."""
    served, local = np.flatnonzero(np.isin(allocation.node, nodes)), np.flatnonzero(allocation.node == LOCAL)
    near = slot.part(local, nodes)
    share = np.add(*near.times_alone()).min(axis=1) / near.local_s
    in_need = exceeds(near.local_s, near.deadline_s) | exceeds(near.local_j, near.energy_j)
    share = np.where(in_need, share / 4, share)
    keenest = np.argsort(share, kind="stable")[: max(0, min(most - len(served), (share < 1).sum()))]
    return np.concatenate([served, local[keenest]])
