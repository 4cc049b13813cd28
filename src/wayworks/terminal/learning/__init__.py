"""Learning what passengers do, so that simulated crowding matches what was observed."""

from wayworks.terminal.learning.methods import METHODS, train
from wayworks.terminal.learning.observed_days import Learned, ObservedDay

__all__ = ["METHODS", "Learned", "ObservedDay", "train"]
