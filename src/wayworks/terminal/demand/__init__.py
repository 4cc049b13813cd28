"""From flights to passengers: how many are expected, and the parties that one run draws."""

from wayworks.terminal.demand.allocation import Allocation, allocate
from wayworks.terminal.demand.arrivals import Inbound, punctuality_s, with_arrivals
from wayworks.terminal.demand.expected import (
    expect_arrivals,
    expect_loads,
    expect_passengers,
    peak_entries_per_hour,
    scale_to_total,
    with_journeys,
)
from wayworks.terminal.demand.levels import Bursts, Draw, draw_levels
from wayworks.terminal.demand.parties import Demand, draw_departing, prepare_demand
from wayworks.terminal.demand.timing import Timing, time_flights
from wayworks.terminal.demand.transfers import connect, with_connecting

__all__ = [
    "Allocation",
    "Bursts",
    "Demand",
    "Draw",
    "Inbound",
    "Timing",
    "allocate",
    "connect",
    "draw_departing",
    "draw_levels",
    "expect_arrivals",
    "expect_loads",
    "expect_passengers",
    "peak_entries_per_hour",
    "prepare_demand",
    "punctuality_s",
    "scale_to_total",
    "time_flights",
    "with_arrivals",
    "with_connecting",
    "with_journeys",
]
