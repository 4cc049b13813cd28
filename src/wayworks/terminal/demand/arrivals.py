"""One run's arriving parties: when their aircraft comes, who connects, when they get off, and their bags."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from wayworks.common.compiled import Records, kernel, step
from wayworks.common.streams import branch, fraction, pick, random_bits
from wayworks.terminal.demand.itineraries import Itineraries, draw_itinerary
from wayworks.terminal.demand.levels import Draw
from wayworks.terminal.demand.parties import NO_FLIGHT, PARTY, Demand, count_passengers, draw_habits
from wayworks.terminal.demand.transfers import Connections

EARLIEST_MIN, LATEST_MIN = -60, 240  # the limits of a drawn delay
USUAL_PUNCTUALITY_MIN = 15

_QUANTILES = (np.arange(1024) + 0.5) / 1024
_FEWEST_DELAYS = 100


class Inbound(NamedTuple):
    """A day's arriving flights. In the engine they are numbered after its departures."""

    loads: Records  # `departs_s` is when it is on blocks, and all aboard are `originating`
    on_time_known: np.ndarray  # [arrival]: whether that has its delay already
    delays_s: np.ndarray  # a table of quantiles, for the others
    first_off_s: float
    off_s: float  # between one passenger and the next
    connections: Connections
    belt_walks_s: np.ndarray  # [arrival, process, place]: from its gate, or infinity for no belt of its own
    first_bag_s: np.ndarray  # [place]
    bag_s: np.ndarray  # between one bag and the next


def punctuality_s(past_delays_min: np.ndarray, spread_min: float | None) -> np.ndarray:
    """Quantiles of the delay: as in the past, or else mostly a little early with a long tail of late ones."""
    if spread_min is None and len(past_delays_min) >= _FEWEST_DELAYS:
        delays_min = np.quantile(past_delays_min, _QUANTILES)
    else:
        spread_min = USUAL_PUNCTUALITY_MIN if spread_min is None else spread_min
        delays_min = spread_min * (np.exp(0.75 * ndtri(_QUANTILES)) - 1.15)
    return 60 * delays_min.clip(EARLIEST_MIN, LATEST_MIN)


def with_arrivals(departing: np.ndarray, demand: Demand, inbound: Inbound, draw: Draw) -> np.ndarray:
    """The run's departing parties, with a flight for those who connect, and then the arriving ones."""
    own, seed = demand._replace(loads=inbound.loads), np.uint64(draw.seed)
    aboard = count_passengers(own, draw)[:, 0, 1].copy()
    lands_s, connecting = np.zeros((2, len(aboard)), np.int64)
    _land(inbound, seed, lands_s)
    _connect(inbound, demand.itineraries, departing, len(demand.loads), connecting)
    leaving = np.maximum(aboard - connecting, 0)
    parties = np.empty(len(departing) + leaving.sum(), PARTY)
    parties[: len(departing)] = departing
    parties = parties[: _form_arriving(own, seed, leaving, len(demand.loads), parties, len(departing))]
    bags = np.zeros(inbound.belt_walks_s.shape[:2], np.int64)
    on_board, done = np.column_stack([leaving, connecting]), np.zeros((len(aboard), 2), np.int64)
    _get_off(inbound, demand.itineraries, parties, len(demand.loads), lands_s, on_board, done, bags)
    belts, starts_s, free_s = np.zeros_like(bags), np.zeros(bags.shape), np.zeros(len(inbound.bag_s))
    _start_belts(inbound, np.argsort(lands_s, kind="stable"), lands_s, bags, free_s, belts, starts_s)
    _deliver_bags(inbound, demand.itineraries, parties, len(demand.loads), bags, belts, starts_s)
    return parties


@kernel
def _land(inbound: Inbound, seed: np.uint64, lands_s: np.ndarray) -> None:
    for flight, load in enumerate(inbound.loads):
        delay_s = pick(inbound.delays_s, fraction(branch(seed, load.key), 3))
        lands_s[flight] = load.departs_s + (0 if inbound.on_time_known[flight] else int(delay_s))


@kernel
def _connect(
    inbound: Inbound, itineraries: Itineraries, parties: Records, departures: int, connecting: np.ndarray
) -> None:
    links = inbound.connections
    for party in parties:
        if party.connecting:
            entry, last = links.starts[party.flight], links.starts[party.flight + 1]
            luck = fraction(random_bits(party), 0)
            while entry < last and links.cumulative[entry] < luck:
                entry += 1
            if entry < last:
                flight = links.inbound[entry]
                party.inbound = departures + flight
                connecting[flight] += party.size
                draw_itinerary(
                    itineraries, inbound.loads[flight], party, int(links.journeys[entry]), random_bits(party)
                )


@kernel
def _form_arriving(
    demand: Demand, seed: np.uint64, leaving: np.ndarray, departures: int, parties: Records, formed: int
) -> int:
    for flight, load in enumerate(demand.loads):
        unplaced, first = leaving[flight], formed
        while unplaced:
            party = parties[formed]
            party.stream = branch(branch(seed, load.key), formed - first)
            party.flight = party.inbound = departures + flight
            party.size = min(pick(demand.party_sizes, fraction(random_bits(party), 0)), unplaced)
            party.connecting = False
            draw_habits(demand, load, party, load.journey)
            unplaced -= party.size
            formed += 1
    return formed


@kernel
def _get_off(
    inbound: Inbound,
    itineraries: Itineraries,
    parties: Records,
    departures: int,
    lands_s: np.ndarray,
    on_board: np.ndarray,
    done: np.ndarray,
    bags: np.ndarray,
) -> None:
    """Those who leave and those who connect are each spread evenly over the time that all take."""
    for party in parties:
        if party.inbound != NO_FLIGHT:
            flight, kind = party.inbound - departures, int(party.connecting)
            turn = (done[flight, kind] + party.size / 2) / on_board[flight, kind]
            all_off_s = inbound.off_s * (on_board[flight, 0] + on_board[flight, 1])
            party.enters_s = lands_s[flight] + int(inbound.first_off_s + turn * all_off_s)
            done[flight, kind] += party.size
            if _claims_bags(itineraries, party):
                bags[flight, itineraries.belt_processes[party.journey]] += party.size


@kernel
def _start_belts(
    inbound: Inbound,
    order: np.ndarray,
    lands_s: np.ndarray,
    bags: np.ndarray,
    free_s: np.ndarray,
    belts: np.ndarray,
    starts_s: np.ndarray,
) -> None:
    """As it lands, a flight gets the belt that is free soonest for the walk. That takes one at a time."""
    for flight in order:
        for process, count in enumerate(bags[flight]):
            if count:
                walks_s = inbound.belt_walks_s[flight, process]
                belt = _best_belt(inbound, walks_s, int(lands_s[flight]), free_s)
                belts[flight, process] = belt
                starts_s[flight, process] = max(lands_s[flight] + inbound.first_bag_s[belt], free_s[belt])
                free_s[belt] = starts_s[flight, process] + count * inbound.bag_s[belt]


@kernel
def _deliver_bags(
    inbound: Inbound,
    itineraries: Itineraries,
    parties: Records,
    departures: int,
    bags: np.ndarray,
    belts: np.ndarray,
    starts_s: np.ndarray,
) -> None:
    """Each passenger has one bag, at a random turn, and a party waits for its last."""
    for party in parties:
        if party.inbound != NO_FLIGHT and _claims_bags(itineraries, party):
            cell = party.inbound - departures, itineraries.belt_processes[party.journey]
            party.belt, turn = belts[cell], fraction(random_bits(party), 0) ** (1 / party.size)
            party.bags_s = int(min(starts_s[cell] + turn * bags[cell] * inbound.bag_s[party.belt], 2e9))


@step
def _best_belt(inbound: Inbound, walks_s: np.ndarray, lands_s: int, free_s: np.ndarray) -> int:
    """Among equals, the one that has been free for longest."""
    best, least_s = 0, np.inf
    for belt, walk_s in enumerate(walks_s):
        cost_s = max(free_s[belt], lands_s + inbound.first_bag_s[belt]) + walk_s + 1e-4 * free_s[belt]
        if cost_s < least_s:
            best, least_s = belt, cost_s
    return best


@step
def _claims_bags(itineraries: Itineraries, party: Records) -> bool:
    return party.steps & itineraries.belt_steps[party.journey] != 0
