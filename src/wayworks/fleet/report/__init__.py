"""Each command's result, with its findings in words and its page."""

from wayworks.fleet.report.comparison import Comparison, Training
from wayworks.fleet.report.export import Export
from wayworks.fleet.report.simulation import Simulation

__all__ = ["Comparison", "Export", "Simulation", "Training"]
