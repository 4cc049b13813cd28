"""From flights to passengers: how many are expected, and the parties that one run draws."""

from wayworks.terminal.demand.expected import expect_passengers, peak_entries_per_hour, scale_to_total
from wayworks.terminal.demand.levels import Draw, draw_levels
from wayworks.terminal.demand.parties import Demand, draw_parties, prepare_demand

__all__ = [
    "Demand",
    "Draw",
    "draw_levels",
    "draw_parties",
    "expect_passengers",
    "peak_entries_per_hour",
    "prepare_demand",
    "scale_to_total",
]
