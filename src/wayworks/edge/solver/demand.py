"""How much bandwidth and CPU one task wants at given prices, and how the prices answer.

With x seconds of upload and y of running, a task pays p·x + X²/x + q·y + Y²/y, and its limits are lines in
(x, y).
"""

from math import exp, inf, log, sqrt

from wayworks.common.compiled import Record, step
from wayworks.edge import model

upload_s = step(model.upload_s)

_LEAST_PRICE = 1e-7

Pair = tuple[float, float]
Line = tuple[float, float, float]
Slopes = tuple[float, float, float, float]


@step
def touch(offer: Record, bandwidth: float) -> None:
    """Make the offer's simple upload time exact at this bandwidth."""
    seconds = upload_s(offer.data, bandwidth, offer.signal)
    nats = offer.data * log(2.0) / (bandwidth * seconds)
    elasticity = max(1 - offer.signal / (offer.signal + bandwidth) / nats, 1e-9)
    offer.per_mhz = seconds * elasticity * bandwidth
    offer.fixed = seconds * (1 - elasticity)


@step
def keeps_limits(offer: Record, sent_s: float, run_s: float) -> bool:
    return sent_s + run_s <= offer.deadline and offer.send_w * sent_s + offer.wait_w * run_s <= offer.energy


@step
def own_cost(offer: Record) -> float:
    """Of the offer's present demand, without paying for it."""
    sent_s = offer.fixed + offer.per_mhz / offer.bandwidth
    return offer.send_weight * sent_s + offer.run_weight * offer.cycles / offer.cpu


@step
def paid(buyer: Record, market: Record) -> float:
    """For an offer's demand, or for a node's whole capacity."""
    return market.send_price**2 * buyer.bandwidth + market.run_price**2 * buyer.cpu


@step
def respond(offer: Record, market: Record, most: float) -> bool:
    """Set the offer's cheapest demand, of at most `most` times the node.

    False if it cannot keep its limits.
    """
    want_x, want_y = sqrt(offer.per_mhz) * market.send_price, sqrt(offer.cycles) * market.run_price
    least_x, least_y = offer.per_mhz / (most * market.bandwidth), offer.cycles / (most * market.cpu)
    x, y = max(want_x / sqrt(offer.send_weight), least_x), max(want_y / sqrt(offer.run_weight), least_y)
    slopes = (1.0 * (x > least_x), 0.0, 0.0, 1.0 * (y > least_y))
    if not keeps_limits(offer, offer.fixed + x, y):
        if not keeps_limits(offer, offer.fixed + least_x, least_y):
            return False
        time = (1.0, 1.0, offer.deadline - offer.fixed)
        energy = (offer.send_w, offer.wait_w, offer.energy - offer.send_w * offer.fixed)
        want, least = (want_x, want_y), (least_x, least_y)
        best = (inf, x, y, slopes)
        for line, other in ((time, energy), (energy, time)):
            if line[0] * x + line[1] * y > line[2]:
                found = _along(offer, line, other, want, least)
                best = found if found[0] < best[0] else best
        _, x, y, slopes = best
    offer.bandwidth, offer.cpu = offer.per_mhz / x, offer.cycles / y
    offer.bandwidth_by_send = -offer.bandwidth * slopes[0]
    offer.bandwidth_by_run = -offer.bandwidth * slopes[1]
    offer.cpu_by_send, offer.cpu_by_run = -offer.cpu * slopes[2], -offer.cpu * slopes[3]
    return True


@step
def _along(
    offer: Record, line: Line, other: Line, want: Pair, least: Pair
) -> tuple[float, float, float, Slopes]:
    """The cheapest point on a·x + b·y = room: its cost, x, y, and their logarithms' slopes in the prices'."""
    a, b, room = line
    extra, x, y, fall_x, fall_y = 0.0, 0.0, 0.0, 0.0, 0.0
    for _ in range(40):  # Newton on the limit's multiplier, in a form that is linear if the weights are equal
        x, y = want[0] / sqrt(offer.send_weight + extra * a), want[1] / sqrt(offer.run_weight + extra * b)
        fall_x, fall_y = a / (offer.send_weight + extra * a), b / (offer.run_weight + extra * b)
        used = a * x + b * y
        if abs(used / room - 1) < 1e-12 or (extra == 0 and used < room):
            break
        extra = max(extra + ((used / room) ** 2 - 1) * used / (a * x * fall_x + b * y * fall_y), 0.0)
    low, high, tilt = least[0], (room - b * least[1]) / a, other[0] - other[1] * a / b
    if other[2] < inf and tilt != 0:
        crossing = (other[2] - other[1] * room / b) / tilt
        low, high = (low, min(high, crossing)) if tilt > 0 else (max(low, crossing), high)
    if low > high:
        return inf, x, y, (0.0, 0.0, 0.0, 0.0)
    free = low < x < high and extra > 0
    pull_x, pull_y = a * x / (a * x * fall_x + b * y * fall_y), b * y / (a * x * fall_x + b * y * fall_y)
    slopes = (
        free * (1 - fall_x * pull_x),
        -fall_x * pull_y * free,
        -fall_y * pull_x * free,
        free * (1 - fall_y * pull_y),
    )
    x = low if extra == 0 and x < least[0] else high if extra == 0 else min(max(x, low), high)
    y = (room - a * x) / b
    return offer.send_weight * x + want[0] ** 2 / x + offer.run_weight * y + want[1] ** 2 / y, x, y, slopes


@step
def respond_and_touch(offer: Record, market: Record, most: float) -> float:
    """One round towards the exact demand. Returns how far the bandwidth moved, as a share."""
    before = offer.bandwidth
    if not respond(offer, market, most):
        touch(offer, market.bandwidth)  # every offer keeps its limits when it has the node to itself
        respond(offer, market, most)
        before = inf
    touch(offer, offer.bandwidth)
    return abs(before / offer.bandwidth - 1)


@step
def open_market(market: Record, reach: float) -> None:
    """Reset the steps of a node's prices, which may then move by `reach`."""
    market.level_step = market.ratio_step = 0.0
    market.level_reach = market.ratio_reach = market.most_reach = reach


@step
def clear_demand(market: Record) -> None:
    market.wanted_bandwidth = market.wanted_cpu = 0.0
    market.bandwidth_by_send = market.bandwidth_by_run = market.cpu_by_send = market.cpu_by_run = 0.0


@step
def add_demand(market: Record, offer: Record, share: float, fickleness: float) -> None:
    """Add a share of an offer.

    That share falls by `fickleness` for each second that the offer gets dearer.
    """
    by_send = 2 * fickleness * market.send_price**2 * offer.bandwidth
    by_run = 2 * fickleness * market.run_price**2 * offer.cpu
    market.wanted_bandwidth += share * offer.bandwidth
    market.wanted_cpu += share * offer.cpu
    market.bandwidth_by_send += share * offer.bandwidth_by_send - by_send * offer.bandwidth
    market.bandwidth_by_run += share * offer.bandwidth_by_run - by_run * offer.bandwidth
    market.cpu_by_send += share * offer.cpu_by_send - by_send * offer.cpu
    market.cpu_by_run += share * offer.cpu_by_run - by_run * offer.cpu


@step
def adjust_prices(market: Record, boldness: float) -> None:
    """A Newton step on the prices' level and ratio, each within a reach that shrinks on reversal.

    When every task is at its limit, demand ignores the level, so the two must be held back separately.
    """
    bandwidth, cpu = market.wanted_bandwidth + 1e-9 * market.bandwidth, market.wanted_cpu + 1e-9 * market.cpu
    over_bandwidth, over_cpu = log(bandwidth / market.bandwidth), log(cpu / market.cpu)
    a, b = 1e-9 - market.bandwidth_by_send / bandwidth, -market.bandwidth_by_run / bandwidth
    c, d = -market.cpu_by_send / cpu, 1e-9 - market.cpu_by_run / cpu
    level = boldness * ((d - c) * over_bandwidth + (a - b) * over_cpu) / (2 * max(a * d - b * c, 1e-18))
    market.level_reach = _reach(market, market.level_reach, level * market.level_step)
    market.level_step = min(max(level, -market.level_reach), market.level_reach)
    ratio = (boldness * (over_bandwidth - over_cpu) - (a + b - c - d) * market.level_step) / max(
        a - b - c + d, 1e-9
    )
    market.ratio_reach = _reach(market, market.ratio_reach, ratio * market.ratio_step)
    market.ratio_step = min(max(ratio, -market.ratio_reach), market.ratio_reach)
    market.send_price = max(market.send_price * exp(market.level_step + market.ratio_step), _LEAST_PRICE)
    market.run_price = max(market.run_price * exp(market.level_step - market.ratio_step), _LEAST_PRICE)


@step
def _reach(market: Record, reach: float, agreement: float) -> float:
    return reach / 2 if agreement < 0 else min(1.3 * reach, market.most_reach)
