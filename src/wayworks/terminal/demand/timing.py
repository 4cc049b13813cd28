"""When, and at which checkpoint, parties pass security if demand was fitted to counts."""

from typing import NamedTuple

import numpy as np
import polars as pl

from wayworks.common.compiled import Record, step
from wayworks.common.streams import first_above, fraction, random_bits
from wayworks.terminal.demand.allocation import Allocation
from wayworks.terminal.observations.counts import SLOT_MIN

ITINERARIES = 16  # they are told apart by which of their first four steps they take

_SLOT_S = 60 * SLOT_MIN


class Timing(NamedTuple):
    """Steps go back from the last slot in which a flight's passengers pass. It is empty without counts."""

    expected: np.ndarray = np.zeros((0, 0), np.float32)  # [flight, step]: passengers
    slots: np.ndarray = np.zeros((0, 0), np.int32)  # [flight, step]: from the first midnight of the flow
    last_early_s: np.ndarray = np.zeros(0, np.int64)  # [flight]
    areas: np.ndarray = np.zeros(0, np.int64)  # [flight]: these two find its entry in `checkpoints`
    last_slots: np.ndarray = np.zeros(0, np.int64)
    checkpoints: np.ndarray = np.zeros((0, 0, 0))  # [area, slot, checkpoint]: cumulative shares
    landside_s: np.ndarray = np.zeros((0, 0))  # [journey, itinerary]: from the door to the end of screening


def time_flights(allocation: Allocation, flights: pl.DataFrame, landside_s: np.ndarray) -> Timing:
    """The timing of some of an allocation's flights."""
    rows = flights["row"].to_numpy()
    expected, last_slots = allocation.expected[rows], allocation.last_slots[rows]
    slots = last_slots[:, None] - np.arange(expected.shape[1])
    first = max(slots.min(), 0) if len(rows) else 0
    shares = allocation.shares[:, first : slots.max(initial=0) + 1]
    return Timing(
        expected,
        slots.clip(0, allocation.shares.shape[1] - 1).astype(np.int32),
        allocation.last_early_s[rows],
        allocation.areas[rows],
        last_slots - first,
        shares.cumsum(axis=2),
        landside_s,
    )


@step
def draw_passage(timing: Timing, cumulative: np.ndarray, party: Record) -> int:
    """Give a party its checkpoint, and return how many seconds before departure it must enter."""
    bits = random_bits(party)
    back = first_above(cumulative, fraction(bits, 0) * cumulative[-1])
    if timing.checkpoints.shape[2] > 1:
        shares = timing.checkpoints[timing.areas[party.flight], timing.last_slots[party.flight] - back]
        party.checkpoint = 1 + first_above(shares, fraction(bits, 1))
    passes_s = timing.last_early_s[party.flight] + _SLOT_S * (back + fraction(bits, 2))
    return int(passes_s + timing.landside_s[party.journey, party.steps % ITINERARIES])
