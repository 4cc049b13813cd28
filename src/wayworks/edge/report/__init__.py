"""Each command's result, with its findings in words and its page."""

from wayworks.edge.report.learning import Comparison, Training
from wayworks.edge.report.network import Decisions, Simulation

__all__ = ["Comparison", "Decisions", "Simulation", "Training"]
