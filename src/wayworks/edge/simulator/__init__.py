"""The event-driven simulator, behind `simulate`, the sweeps, the learners and the Gymnasium environment."""

from wayworks.edge.simulator.episode import LARGEST_FEATURE, Episode
from wayworks.edge.simulator.events import ENERGY_PRICE
from wayworks.edge.simulator.features import ALLOWED, FEATURES, OPTIONS, SAVING, weights_of
from wayworks.edge.simulator.slots import play_slots

__all__ = [
    "ALLOWED",
    "ENERGY_PRICE",
    "FEATURES",
    "LARGEST_FEATURE",
    "OPTIONS",
    "SAVING",
    "Episode",
    "play_slots",
    "weights_of",
]
