"""The best split of one node among given tasks, which is a convex problem."""

from math import inf, sqrt

import numpy as np

from wayworks.common.compiled import Record, Records, kernel, step
from wayworks.edge.solver.demand import (
    add_demand,
    adjust_prices,
    clear_demand,
    keeps_limits,
    open_market,
    own_cost,
    paid,
    respond_and_touch,
    touch,
)
from wayworks.edge.solver.records import Problem

ROUGHLY, FINELY = 1e-4, 1e-10  # in the shares. A cost's error is about the square.
_MOST_ROUNDS = 120
_DEAREST = 1e6  # times the prices with no limits: beyond it, the limits cannot all be kept


@kernel
def share_node(problem: Problem, node: int, count: int, cutoff: float, tolerance: float) -> float:
    """Split a node among the first `count` of `problem.members`, and return their cost without penalties.

    It is infinite if they cannot all keep their limits, and may be if it is over the cutoff.
    """
    if count == 0:
        return 0.0
    offers, members, market = problem.offers, problem.members[:count], problem.markets[-1]
    market.bandwidth, market.cpu = problem.markets[node].bandwidth, problem.markets[node].cpu
    cost = _share_freely(offers, members, market, tolerance)
    for member in members:
        offer = offers[member]
        if not keeps_limits(offer, offer.fixed + offer.per_mhz / offer.bandwidth, offer.cycles / offer.cpu):
            return (
                inf
                if cost > cutoff
                else _share_within_limits(offers, members, market, cutoff, min(tolerance, 1e-6))
            )
    return cost


@step
def _share_freely(offers: Records, members: np.ndarray, market: Record, tolerance: float) -> float:
    """Shares go by the square root of the work, which equalises the marginal saving."""
    cost = 0.0
    for _ in range(_MOST_ROUNDS):
        market.send_price = market.run_price = cost = moved = 0.0
        for member in members:
            market.send_price += sqrt(offers[member].send_weight * offers[member].per_mhz) / market.bandwidth
            market.run_price += sqrt(offers[member].run_weight * offers[member].cycles) / market.cpu
        for member in members:
            offer, before = offers[member], offers[member].per_mhz
            offer.bandwidth = sqrt(offer.send_weight * offer.per_mhz) / market.send_price
            offer.cpu = sqrt(offer.run_weight * offer.cycles) / market.run_price
            touch(offer, offer.bandwidth)
            moved = max(moved, abs(offer.per_mhz / before - 1))
            cost += own_cost(offer)
        if moved < tolerance:
            break
    return cost


@step
def _share_within_limits(
    offers: Records, members: np.ndarray, market: Record, cutoff: float, tolerance: float
) -> float:
    """Raise the prices until demand fits. The cost at any prices, less the node's worth, is a lower bound."""
    dearest = _DEAREST * max(market.send_price, market.run_price)
    open_market(market, 2.0)
    for _ in range(_MOST_ROUNDS):
        clear_demand(market)
        cost, moved = -paid(market, market), 0.0
        for member in members:
            offer = offers[member]
            moved = max(moved, respond_and_touch(offer, market, 2.0))
            add_demand(market, offer, 1.0, 0.0)
            cost += own_cost(offer) + paid(offer, market)
        unsold = max(
            abs(market.wanted_bandwidth / market.bandwidth - 1), abs(market.wanted_cpu / market.cpu - 1)
        )
        if max(moved, unsold) < tolerance:
            return cost
        is_too_dear = moved < 0.1 and cost > cutoff + moved * paid(market, market)
        if is_too_dear or max(market.send_price, market.run_price) > dearest:
            break
        adjust_prices(market, 1.0)
    return inf
