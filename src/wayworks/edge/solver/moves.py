"""Local search: a task moves, and may push another off its new node.

A decision costs the bound, plus its offers' regrets, plus its nodes' slack. So a move can gain only if the
regret that it adds is less than the slack of the nodes that it touches, which rules out most moves unseen.
"""

from math import inf, sqrt

import numpy as np

from wayworks.common.compiled import Record, Records, kernel, step
from wayworks.edge.solver.demand import paid
from wayworks.edge.solver.records import NONE, Problem
from wayworks.edge.solver.sharing import FINELY, ROUGHLY, share_node

_SHORTLIST = 10  # offers of a task, by regret
_MOST_PUSHED = 12  # members of a node


@kernel
def improve(problem: Problem, ranked: np.ndarray, devices: np.ndarray, width: int) -> int:
    """Let each of these devices try its first `width` offers in `ranked`. Returns the moves made."""
    offers, made = problem.offers, 0
    for number in devices:
        device = problem.devices[number]
        for offer in ranked[device.first : min(device.end, device.first + width)]:
            if offer != device.choice and (
                try_move(problem, offer, NONE, 0.0) or (width > 1 and _push(problem, ranked, offer))
            ):
                made += 1
        if device.end - device.first > width and (width > 1 or device.choice == device.first):
            made += try_move(problem, _roomiest(problem, device), NONE, 0.0)
        if width > 1 and offers[device.choice].node < len(problem.markets) - 2:
            made += try_move(problem, device.first, NONE, 0.0)
    return made


@step
def _roomiest(problem: Problem, device: Record) -> int:
    """The offer that looks cheapest as the nodes now stand. Tasks that are alike all share one shortlist."""
    best, least = device.choice, inf
    for number in range(device.first + 1, device.end):
        offer = problem.offers[number]
        market = problem.markets[offer.node]
        crowding = sqrt(offer.per_mhz) * market.own_send + sqrt(offer.cycles) * market.own_run
        alone = offer.fixed + offer.per_mhz / market.bandwidth + offer.cycles / market.cpu
        cost = offer.penalty + alone + 2 * crowding
        if cost < least and number != device.choice:
            best, least = number, cost
    return best


@step
def _push(problem: Problem, ranked: np.ndarray, offer: int) -> bool:
    number = problem.markets[problem.offers[offer].node].first_member
    for _ in range(_MOST_PUSHED):
        if number == NONE:
            break
        other = problem.devices[number]
        if number != problem.offers[offer].device:
            for rank in range(other.first, min(other.end, other.first + _SHORTLIST) + 1):
                second = ranked[rank] if rank < min(other.end, other.first + _SHORTLIST) else other.first
                if (
                    second != other.choice
                    and _may_gain(problem, offer, second)
                    and try_move(problem, offer, second, 0.0)
                ):
                    return True
        number = other.next_member
    return False


@step
def _former(problem: Problem, offer: int) -> int:
    return problem.devices[problem.offers[offer].device].choice


@step
def _may_gain(problem: Problem, offer: int, second: int) -> bool:
    offers, gain = problem.offers, 0.0
    left, entered, last = offers[_former(problem, offer)].node, offers[offer].node, offers[second].node
    for each in (offer, second):
        gain += offers[_former(problem, each)].regret - offers[each].regret
    gain += problem.markets[entered].slack + (left != entered) * problem.markets[left].slack
    return gain + (last != left and last != entered) * problem.markets[last].slack > 0


@kernel
def try_move(problem: Problem, offer: int, second: int, allowed: float) -> bool:
    """Take an offer, and perhaps a second by a member of its node, if that costs under `allowed`."""
    offers, markets = problem.offers, problem.markets
    second = offer if second == NONE else second
    former, second_former = _former(problem, offer), _former(problem, second)
    nodes = (offers[former].node, offers[offer].node, offers[second].node)
    is_new = (True, nodes[1] != nodes[0], nodes[2] != nodes[0] and nodes[2] != nodes[1])
    budget = allowed + offers[former].penalty - offers[offer].penalty
    hope = allowed + offers[former].regret - offers[offer].regret
    if second != offer:
        budget += offers[second_former].penalty - offers[second].penalty
        hope += offers[second_former].regret - offers[second].regret
    for k in range(3):
        budget += is_new[k] * markets[nodes[k]].cost
        hope += is_new[k] * markets[nodes[k]].slack
    if hope <= 0 or offer == former:
        return False
    _take(problem, offer)
    _take(problem, second)
    spent = 0.0
    for k in range(3):
        if is_new[k] and spent < inf:
            spent += _node_cost(problem, nodes[k], budget - spent, ROUGHLY)
    if spent < budget - 1e-7 * spent - 1e-14 * offers[former].penalty:
        for k in range(3):
            if is_new[k]:
                _restate(problem, nodes[k])
        return True
    _take(problem, second_former)
    _take(problem, former)
    return False


@step
def _take(problem: Problem, offer: int) -> None:
    """Move a task between the nodes' lists of members."""
    number, own = problem.offers[offer].device, len(problem.markets) - 2
    device, devices = problem.devices[number], problem.devices
    old, new = problem.offers[device.choice].node, problem.offers[offer].node
    device.choice = offer
    if old != new and old != own:
        _unlink(problem.markets[old], devices, number)
    if old != new and new != own:
        device.next_member, problem.markets[new].first_member = problem.markets[new].first_member, number


@step
def _unlink(market: Record, devices: Records, number: int) -> None:
    if market.first_member == number:
        market.first_member = devices[number].next_member
        return
    before = devices[market.first_member]
    while before.next_member != number:
        before = devices[before.next_member]
    before.next_member = devices[number].next_member


@step
def list_members(problem: Problem, node: int) -> int:
    """Put a node's offers in `problem.members`, and count them."""
    count, number = 0, problem.markets[node].first_member
    while number != NONE:
        problem.members[count] = problem.devices[number].choice
        count, number = count + 1, problem.devices[number].next_member
    return count


@step
def _node_cost(problem: Problem, node: int, cutoff: float, tolerance: float) -> float:
    return share_node(problem, node, list_members(problem, node), cutoff, tolerance)


@step
def _restate(problem: Problem, node: int) -> None:
    market, count = problem.markets[node], list_members(problem, node)
    market.cost = share_node(problem, node, count, inf, ROUGHLY)
    market.own_send = (count > 0) * problem.markets[-1].send_price
    market.own_run = (count > 0) * problem.markets[-1].run_price
    market.slack = market.cost + paid(market, market)
    for member in problem.members[:count]:
        market.slack -= problem.offers[member].priced - problem.offers[member].penalty


@kernel
def adopt(problem: Problem, choices: np.ndarray) -> float:
    """Take these offers, share every node finely, and return the whole cost."""
    cost = 0.0
    for offer in choices:
        _take(problem, offer)
        cost += problem.offers[offer].penalty
    for node in range(len(problem.markets) - 2):
        _restate(problem, node)
        _node_cost(problem, node, inf, FINELY)
        cost += problem.markets[node].cost
    return cost
