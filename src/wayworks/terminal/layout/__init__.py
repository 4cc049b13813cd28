"""The terminal: its file, its places, and the walks between them."""

from wayworks.terminal.layout.assumed import assume_layout
from wayworks.terminal.layout.assumptions import Arrivals, Passengers, ServiceLevels, Transfers
from wayworks.terminal.layout.checks import check_checkpoints
from wayworks.terminal.layout.fitted import Fitted
from wayworks.terminal.layout.journeys import FlightFilter, Journey
from wayworks.terminal.layout.places import Place, list_places
from wayworks.terminal.layout.processes import Process
from wayworks.terminal.layout.scenario import Scenario
from wayworks.terminal.layout.terminal import Terminal
from wayworks.terminal.layout.walks import Walks, find_walks

__all__ = [
    "Arrivals",
    "Fitted",
    "FlightFilter",
    "Journey",
    "Passengers",
    "Place",
    "Process",
    "Scenario",
    "ServiceLevels",
    "Terminal",
    "Transfers",
    "Walks",
    "assume_layout",
    "check_checkpoints",
    "find_walks",
    "list_places",
]
