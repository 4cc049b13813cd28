"""The Lagrangian bound: every task's cheapest offer at the nodes' prices, less what the nodes are worth.

Any prices give a bound. Good ones come from ascent on a smoothed dual, in which tasks split themselves among
their offers, ever less evenly.
"""

from math import exp, inf, sqrt

from wayworks.common.compiled import Record, Records, kernel, step
from wayworks.edge.solver.demand import (
    add_demand,
    adjust_prices,
    clear_demand,
    open_market,
    own_cost,
    paid,
    respond,
    respond_and_touch,
)
from wayworks.edge.solver.records import Problem

_FIRST_SMOOTHING, _LAST_SMOOTHING = (
    0.1,
    0.002,
)  # the share of a task's cost within which offers are alike to it
# How far a price may move in a round, in smoothings. Further, and tasks would stampede between nodes.
_REACH = 3.0
_FIRST_REACH = 1.2  # in the first rounds, since a large node starts far too cheap
_NEGLIGIBLE = 12.0  # smoothings
_REFRESH = 6  # rounds between looks at the offers that were out of the running


@kernel
def open_markets(problem: Problem) -> None:
    """Start each node at the prices that would suit its keenest task alone."""
    for offer in problem.offers:
        market = problem.markets[offer.node]
        if offer.node < len(problem.markets) - 2 and (market.send_price == 0 or offer.priced < market.cost):
            market.send_price = sqrt(offer.per_mhz) / market.bandwidth
            market.run_price = sqrt(offer.cycles) / market.cpu
            market.cost = offer.priced
    for market in problem.markets:
        market.cost = 0.0
        open_market(market, _FIRST_REACH)


@kernel
def ascend(problem: Problem, first_round: int, last_round: int, rounds: int) -> None:
    """Some of the rounds of dual ascent."""
    nodes = problem.markets[:-2]
    for now in range(first_round, last_round):
        smoothing = _FIRST_SMOOTHING * (_LAST_SMOOTHING / _FIRST_SMOOTHING) ** min(1.15 * now / rounds, 1.0)
        for market in nodes:
            clear_demand(market)
            market.most_reach = _FIRST_REACH if now < _REFRESH else _REACH * smoothing
        for device in problem.devices:
            _bid(
                device,
                problem.offers[device.first : device.end],
                nodes,
                smoothing,
                now % _REFRESH == 0 or now < _REFRESH,
            )
        for market in nodes:
            if market.send_price > 0:
                adjust_prices(market, 0.7)


@step
def _bid(device: Record, offers: Records, nodes: Records, smoothing: float, afresh: bool) -> None:
    hopeless, device.cheapest = (1 + 0.15 + _NEGLIGIBLE * smoothing) * device.cheapest, inf
    for offer in offers:
        if offer.node < len(nodes) and (afresh or offer.priced < hopeless):
            if afresh or not respond(offer, nodes[offer.node], 1.0):
                respond_and_touch(offer, nodes[offer.node], 1.0)
            offer.priced = offer.penalty + own_cost(offer) + paid(offer, nodes[offer.node])
        device.cheapest = min(device.cheapest, offer.priced)
    width, total = smoothing * device.cheapest, 0.0
    for offer in offers:
        distance = (offer.priced - device.cheapest) / width
        offer.regret = exp(-distance) if distance < _NEGLIGIBLE else 0.0  # for now, its weight
        total += offer.regret
    for offer in offers:
        if offer.regret > 0 and offer.node < len(nodes):
            share = offer.regret / total
            add_demand(nodes[offer.node], offer, share, share * (1 - share) / width)


@kernel
def dual_bound(problem: Problem) -> float:
    """Price every offer exactly, and return the bound."""
    nodes, bound = problem.markets[:-2], 0.0
    for device in problem.devices:
        device.cheapest = inf
        for offer in problem.offers[device.first : device.end]:
            if offer.node < len(nodes):
                for _ in range(50):
                    if respond_and_touch(offer, nodes[offer.node], 1.0) < 1e-5:
                        break
                offer.priced = offer.penalty + own_cost(offer) + paid(offer, nodes[offer.node])
            device.cheapest = min(device.cheapest, offer.priced)
        for offer in problem.offers[device.first : device.end]:
            offer.regret = offer.priced - device.cheapest
        bound += device.cheapest
    for market in nodes:
        market.slack = paid(market, market)
        bound -= market.slack
    return bound
