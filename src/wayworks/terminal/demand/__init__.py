"""From flights to passengers: how many are expected, and the parties that one run draws."""

from wayworks.terminal.demand.allocation import Allocation, allocate
from wayworks.terminal.demand.expected import (
    expect_loads,
    expect_passengers,
    peak_entries_per_hour,
    scale_to_total,
)
from wayworks.terminal.demand.levels import Draw, draw_levels
from wayworks.terminal.demand.parties import Demand, draw_parties, prepare_demand
from wayworks.terminal.demand.timing import Timing, time_flights

__all__ = [
    "Allocation",
    "Demand",
    "Draw",
    "Timing",
    "allocate",
    "draw_levels",
    "draw_parties",
    "expect_loads",
    "expect_passengers",
    "peak_entries_per_hour",
    "prepare_demand",
    "scale_to_total",
    "time_flights",
]
