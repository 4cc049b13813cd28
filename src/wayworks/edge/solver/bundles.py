"""Listing the bundles: every set of tasks that a node could serve in a better decision.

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
def add_singletons(problem: Problem, node: int, offers: np.ndarray, bundles: Records, written: int) -> int:
    """Write a node's empty set, then each of these offers alone. Returns how many bundles there are."""
    root, market = bundles[written], problem.markets[node]
    root.parent, root.offer, root.node, root.siblings_end = NONE, NONE, node, written + 1
    root.cost, root.offers_regret, root.regret = 0.0, 0.0, paid(market, market)
    for place, offer in enumerate(offers):
        problem.members[0] = offer
        _write(
            problem, bundles, written + 1 + place, written, offer, share_node(problem, node, 1, inf, ROUGHLY)
        )
        bundles[written + 1 + place].siblings_end = written + 1 + len(offers)
    return written + 1 + len(offers)


@kernel
def grow(
    problem: Problem, bundles: Records, grown: int, written: int, gap: float, effort: int
) -> tuple[int, int]:
    """Join each bundle with its later siblings, until all are grown or effort or room runs out."""
    while grown < written and effort > 0 and written + bundles[grown].siblings_end - grown <= len(bundles):
        first_child = written
        if _least_regret(bundles, grown) < gap:
            count = list_offers(bundles, grown, problem.members)
            for sibling in range(grown + 1, bundles[grown].siblings_end):
                cost = _joined_cost(problem, bundles, grown, sibling, count, gap)
                if cost < inf:
                    _write(problem, bundles, written, grown, bundles[sibling].offer, cost)
                    written += 1
                effort -= count
        for child in bundles[first_child:written]:
            child.siblings_end = written
        grown += 1
    return grown, written


@step
def _least_regret(bundles: Records, number: int) -> float:
    """Of anything that grows from a bundle."""
    bundle = bundles[number]
    least = bundle.regret
    for sibling in bundles[number + 1 : bundle.siblings_end]:
        least += min(0.0, sibling.regret - bundles[bundle.parent].regret)
    return least


@step
def _joined_cost(
    problem: Problem, bundles: Records, number: int, sibling: int, count: int, gap: float
) -> float:
    bundle, offers = bundles[number], problem.offers
    mine, theirs = offers[bundle.offer], offers[bundles[sibling].offer]
    if mine.device == theirs.device or bundle.offers_regret + theirs.regret >= gap:
        return inf
    cutoff = min(
        bundle.cost + _worth(problem, bundles[sibling].offer),
        bundles[sibling].cost + _worth(problem, bundle.offer),
    )
    problem.members[count] = bundles[sibling].offer
    cost = share_node(problem, bundle.node, count + 1, cutoff, ROUGHLY)
    return cost if cost < cutoff else inf


@step
def _worth(problem: Problem, offer: int) -> float:
    """The most that a task may cost its node before it is better off on its device."""
    return (
        problem.offers[problem.devices[problem.offers[offer].device].first].penalty
        - problem.offers[offer].penalty
    )


@step
def _write(problem: Problem, bundles: Records, place: int, parent: int, offer: int, cost: float) -> None:
    bundle, above, added = bundles[place], bundles[parent], problem.offers[offer]
    bundle.parent, bundle.offer, bundle.node, bundle.cost = parent, offer, above.node, cost
    bundle.offers_regret = above.offers_regret + added.regret
    bundle.regret = above.regret + cost - above.cost + added.penalty - problem.devices[added.device].cheapest


@step
def list_offers(bundles: Records, number: int, offers: np.ndarray) -> int:
    """Write a bundle's offers into `offers`, and count them."""
    count = 0
    while bundles[number].offer != NONE:
        offers[count] = bundles[number].offer
        count, number = count + 1, bundles[number].parent
    return count
