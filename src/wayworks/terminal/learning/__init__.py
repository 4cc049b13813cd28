"""Learning what passengers do, so that simulated crowding matches what was observed."""

from wayworks.terminal.learning.lessons import Learned, Lesson
from wayworks.terminal.learning.methods import METHODS, train

__all__ = ["METHODS", "Learned", "Lesson", "train"]
