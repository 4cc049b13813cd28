"""One run's departing parties.

Each party's random stream depends only on the run, its flight and its number on that flight. Two scenarios
therefore differ by what was changed, and not by noise.
"""

import math
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import ndtri

from wayworks.common.compiled import Record, Records, kernel, step
from wayworks.common.streams import branch, fraction, pick, random_bits
from wayworks.terminal.demand.filters import time_column
from wayworks.terminal.demand.itineraries import Itineraries, draw_itinerary, list_itineraries
from wayworks.terminal.demand.levels import Draw
from wayworks.terminal.demand.timing import Timing, draw_passage
from wayworks.terminal.layout import Terminal

NO_FLIGHT = -1
PARTY = np.dtype(
    [
        ("stream", "u8"),
        ("flight", "u4"),  # the one that it leaves on or, if it only arrives, comes by
        ("inbound", "i4"),  # the one that it comes by, or NO_FLIGHT
        ("bags_s", "i4"),  # when its last bag reaches its `belt`
        ("enters_s", "i4"),
        ("pace_s_m", "f4"),
        ("checkpoint", "u2"),  # the one that it is bound for, counted from 1, or 0 for any
        ("belt", "u2"),
        ("steps", "u2"),  # a bit for each step of its journey that it takes
        ("journey", "u1"),
        ("kind", "u1"),  # its class of passengers
        ("size", "u1"),
        ("connecting", "?"),
        ("fast_track", "?"),
    ],
    align=True,
)
LOAD = np.dtype(
    [
        ("key", "u8"),
        ("hour", "i8"),
        ("departs_s", "i8"),
        ("originating", "f8"),
        ("connecting", "f8"),
        ("growth", "f8"),
        ("show_up_min", "f8"),
        ("journey", "u1"),
        ("class_group", "u1"),
        ("share_group", "u1"),
        ("counted", "i1"),
        ("known", "?"),
    ],
    align=True,
)
_QUANTILES = (np.arange(4096) + 0.5) / 4096
_NORMAL = ndtri(_QUANTILES)


class Demand(NamedTuple):
    """Some flights' expected passengers and their habits, as the kernels read them."""

    loads: Records
    timing: Timing
    itineraries: Itineraries
    normal: np.ndarray  # these three are tables of quantiles
    earliness: np.ndarray  # as a multiple of the median
    party_sizes: np.ndarray
    as_of_s: int  # a scenario changes only the parties that enter from then on
    earlier_s: int  # they come so much earlier
    flight_load_spread: float
    show_up_spread: float
    show_up_shift_spread: float
    latest_min: float
    earliest_min: float
    fast_track_share: float
    slowest_m_s: float
    fastest_m_s: float


def load_records(flights: pl.DataFrame, times_s: np.ndarray) -> np.ndarray:
    """`times_s` are the flights' scheduled times on the run's clock."""
    loads = np.zeros(flights.height, LOAD)
    for name in set(LOAD.names or ()) & set(flights.columns):
        loads[name] = flights[name].to_numpy()
    loads["departs_s"], loads["hour"] = (
        times_s,
        flights[time_column(flights)].dt.epoch("s").to_numpy() // 3600,
    )
    return loads


def prepare_demand(
    flights: pl.DataFrame,
    departs_s: np.ndarray,
    terminal: Terminal,
    timing: Timing | None = None,
    *,
    as_of_s: int = 0,
    earlier_min: float = 0,
) -> Demand:
    """The demand for flights from `expect_passengers`, which leave at `departs_s` on the run's clock."""
    habits, loads = terminal.passengers, load_records(flights, departs_s)
    sizes = 1 + np.searchsorted(
        np.cumsum(habits.party_size_shares) / sum(habits.party_size_shares), _QUANTILES
    )
    numbers = (
        habits.flight_load_spread,
        habits.show_up_spread,
        habits.show_up_shift_spread,
        habits.latest_show_up_min,
        habits.earliest_show_up_min,
        habits.fast_track_share,
        *habits.walking_speed_m_s,
    )
    earliness = np.exp(habits.show_up_spread * _NORMAL)
    tables = (_NORMAL, earliness, sizes.astype(np.uint8))
    return Demand(
        loads,
        timing or Timing(),
        list_itineraries(terminal),
        *tables,
        as_of_s,
        round(60 * earlier_min),
        *map(float, numbers),
    )


def draw_departing(demand: Demand, draw: Draw) -> np.ndarray:
    """The parties of one run, flight by flight."""
    passing = (demand.timing.expected * draw.factors(demand.timing.slots)).cumsum(axis=1)
    if len(passing):
        demand = demand._replace(loads=demand.loads.copy())
        demand.loads["originating"] = passing[:, -1]
    counts = count_passengers(demand, draw)
    parties = np.empty(counts.max(axis=2).sum(), PARTY)
    return parties[: _form_parties(demand, np.uint64(draw.seed), counts, passing, parties)]


def count_passengers(demand: Demand, draw: Draw) -> np.ndarray:
    """[flight, whether connecting, whether with its growth]: passengers, rounded up or down by chance."""
    counts = np.empty((len(demand.loads), 2, 2), np.int64)
    if demand.loads["counted"].any():
        demand = demand._replace(loads=demand.loads.copy())
        demand.loads["originating"] *= draw.flight_factors(demand.loads["counted"], demand.loads["hour"])
    _count_passengers(
        demand, np.uint64(draw.seed), float(draw.guessed_level), float(draw.known_level), counts
    )
    return counts


@kernel
def _count_passengers(
    demand: Demand, seed: np.uint64, guessed: float, known: float, counts: np.ndarray
) -> None:
    for flight, load in enumerate(demand.loads):
        bits = branch(seed, load.key)
        spread = demand.flight_load_spread
        own_luck = math.exp(spread * pick(demand.normal, fraction(bits, 0)) - spread**2 / 2)
        level = known if load.known else guessed * own_luck
        for grown, growth in enumerate((1.0, load.growth)):
            counts[flight, 0, grown] = int(load.originating * growth * level + fraction(bits, 1))
            counts[flight, 1, grown] = int(load.connecting * growth * level + fraction(bits, 2))


@kernel
def _form_parties(
    demand: Demand, seed: np.uint64, counts: np.ndarray, passing: np.ndarray, parties: Records
) -> int:
    """`passing` is this run's `Timing.expected`, added up along the steps.

    A flight's parties are one sequence, whatever its growth. Those that enter before `as_of_s` are kept as
    far as its passengers go without growth, and the others as far as they go with it.
    """
    formed = 0
    for flight, load in enumerate(demand.loads):
        median_min = _shifted_median(demand, seed, load)
        latest = _share_later(demand, median_min, demand.latest_min)
        earliest = _share_later(demand, median_min, demand.earliest_min)
        for connecting in range(2):
            stream = branch(branch(seed, load.key), connecting)
            wanted, drawn, number = counts[flight, connecting], 0, 0
            while drawn < max(wanted[0], wanted[1]):
                party = parties[formed]
                party.stream = branch(stream, number)
                party.flight, party.inbound = flight, NO_FLIGHT
                party.connecting = connecting
                bits = random_bits(party)
                size = int(pick(demand.party_sizes, fraction(bits, 0)))
                draw_habits(
                    demand, load, party, len(demand.itineraries.lengths) - 1 if connecting else load.journey
                )
                if len(passing) and not connecting:
                    early_s = draw_passage(demand.timing, passing[flight], party)
                else:
                    early_min = median_min * pick(
                        demand.earliness, latest + fraction(bits, 1) * (earliest - latest)
                    )
                    early_s = int(60 * max(early_min, demand.latest_min))
                party.enters_s = load.departs_s - min(early_s, int(60 * demand.earliest_min))
                unplaced = wanted[int(party.enters_s >= demand.as_of_s)] - drawn
                if unplaced > 0:
                    party.size = min(size, unplaced)
                    _come_earlier(demand, load, party)
                    formed += 1
                drawn, number = drawn + size, number + 1
    return formed


@step
def _come_earlier(demand: Demand, load: Record, party: Record) -> None:
    """The shift sets in gradually, since nobody can come before `as_of_s` who has not."""
    if demand.earlier_s and party.enters_s >= demand.as_of_s:
        most_s = (party.enters_s - demand.as_of_s) // 2
        enters_s = party.enters_s - max(-most_s, min(demand.earlier_s, most_s))
        latest_s = max(party.enters_s, load.departs_s - int(60 * demand.latest_min))
        party.enters_s = max(load.departs_s - int(60 * demand.earliest_min), min(enters_s, latest_s))


@step
def _shifted_median(demand: Demand, seed: np.uint64, load: Record) -> float:
    """Traffic and weather make everyone who flies in the same hour come earlier or later together."""
    shift = pick(demand.normal, fraction(branch(seed, load.hour), 0))
    return load.show_up_min * math.exp(demand.show_up_shift_spread * shift)


@step
def _share_later(demand: Demand, median_min: float, early_min: float) -> float:
    """The lognormal's share that comes with less than `early_min` in hand."""
    score = math.log(early_min / median_min) / demand.show_up_spread
    return min(0.5 * math.erfc(-score / math.sqrt(2)), 1 - 1e-9)


@step
def draw_habits(demand: Demand, load: Record, party: Record, journey: int) -> None:
    """All that a party is, but for its size, its flights and its times."""
    bits = random_bits(party)
    draw_itinerary(demand.itineraries, load, party, journey, bits)
    party.checkpoint = party.belt = party.bags_s = 0
    party.fast_track = fraction(bits, 1) < demand.fast_track_share
    party.pace_s_m = 1 / (demand.slowest_m_s + fraction(bits, 2) * (demand.fastest_m_s - demand.slowest_m_s))
