"""The class that each command returns. `docs/fleet/first-flight.md` explains each column."""

from wayworks.fleet.results.comparison import Comparison
from wayworks.fleet.results.export import Export
from wayworks.fleet.results.simulation import Simulation
from wayworks.fleet.results.training import Training

__all__ = ["Comparison", "Export", "Simulation", "Training"]
