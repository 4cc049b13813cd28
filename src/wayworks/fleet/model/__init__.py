"""A scenario, checked and turned into arrays."""

from wayworks.fleet.model.dynamics import Dynamics
from wayworks.fleet.model.graphs import Links
from wayworks.fleet.model.mission import Mission

__all__ = ["Dynamics", "Links", "Mission"]
