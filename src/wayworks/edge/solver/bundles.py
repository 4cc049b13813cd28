"""Every set of tasks that a node could serve in a better decision, and the best packing of them.

A task costs a node more the fuller the node is. So if a member would be better off on its own device, that
holds in every larger set too, and none of those need be looked at.
"""

from math import inf

import numpy as np

from wayworks.common.compiled import Records, kernel, step
from wayworks.edge.solver.demand import paid
from wayworks.edge.solver.records import NONE, Problem
from wayworks.edge.solver.sharing import ROUGHLY, share_node


@kernel
def plant(problem: Problem, node: int, offers: np.ndarray, crowds: Records, written: int) -> int:
    """Write a node's empty set, then each of these offers alone. Returns how many crowds there are."""
    root, market = crowds[written], problem.markets[node]
    root.parent, root.offer, root.node, root.siblings_end = NONE, NONE, node, written + 1
    root.cost, root.offers_regret, root.regret = 0.0, 0.0, paid(market, market)
    for place, offer in enumerate(offers):
        problem.members[0] = offer
        _write(
            problem, crowds, written + 1 + place, written, offer, share_node(problem, node, 1, inf, ROUGHLY)
        )
        crowds[written + 1 + place].siblings_end = written + 1 + len(offers)
    return written + 1 + len(offers)


@kernel
def grow(
    problem: Problem, crowds: Records, grown: int, written: int, gap: float, effort: int
) -> tuple[int, int]:
    """Join each crowd with its later siblings, until all are grown or effort or room runs out."""
    while grown < written and effort > 0 and written + crowds[grown].siblings_end - grown <= len(crowds):
        first_child = written
        if _least_regret(crowds, grown) < gap:
            count = list_offers(crowds, grown, problem.members)
            for sibling in range(grown + 1, crowds[grown].siblings_end):
                cost = _joined_cost(problem, crowds, grown, sibling, count, gap)
                if cost < inf:
                    _write(problem, crowds, written, grown, crowds[sibling].offer, cost)
                    written += 1
                effort -= count
        for child in crowds[first_child:written]:
            child.siblings_end = written
        grown += 1
    return grown, written


@step
def _least_regret(crowds: Records, number: int) -> float:
    """Of anything that grows from a crowd."""
    crowd = crowds[number]
    least = crowd.regret
    for sibling in crowds[number + 1 : crowd.siblings_end]:
        least += min(0.0, sibling.regret - crowds[crowd.parent].regret)
    return least


@step
def _joined_cost(
    problem: Problem, crowds: Records, number: int, sibling: int, count: int, gap: float
) -> float:
    crowd, offers = crowds[number], problem.offers
    mine, theirs = offers[crowd.offer], offers[crowds[sibling].offer]
    if mine.device == theirs.device or crowd.offers_regret + theirs.regret >= gap:
        return inf
    cutoff = min(
        crowd.cost + _worth(problem, crowds[sibling].offer),
        crowds[sibling].cost + _worth(problem, crowd.offer),
    )
    problem.members[count] = crowds[sibling].offer
    cost = share_node(problem, crowd.node, count + 1, cutoff, ROUGHLY)
    return cost if cost < cutoff else inf


@step
def _worth(problem: Problem, offer: int) -> float:
    """The most that a task may cost its node before it is better off on its device."""
    return (
        problem.offers[problem.devices[problem.offers[offer].device].first].penalty
        - problem.offers[offer].penalty
    )


@step
def _write(problem: Problem, crowds: Records, place: int, parent: int, offer: int, cost: float) -> None:
    crowd, above, added = crowds[place], crowds[parent], problem.offers[offer]
    crowd.parent, crowd.offer, crowd.node, crowd.cost = parent, offer, above.node, cost
    crowd.offers_regret = above.offers_regret + added.regret
    crowd.regret = above.regret + cost - above.cost + added.penalty - problem.devices[added.device].cheapest


@step
def list_offers(crowds: Records, number: int, offers: np.ndarray) -> int:
    count = 0
    while crowds[number].offer != NONE:
        offers[count] = crowds[number].offer
        count, number = count + 1, crowds[number].parent
    return count
