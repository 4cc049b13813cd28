"""The class that each command returns. `docs/edge/first-decision.md` explains each column."""

from wayworks.edge.results.comparison import Comparison
from wayworks.edge.results.decisions import Decisions
from wayworks.edge.results.simulation import Simulation
from wayworks.edge.results.training import Training

__all__ = ["Comparison", "Decisions", "Simulation", "Training"]
