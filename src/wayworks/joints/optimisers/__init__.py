"""Population optimisers on one loop, for any objective over a box."""

from wayworks.joints.optimisers.loop import OPTIMISERS, Minimum, minimise

__all__ = ["OPTIMISERS", "Minimum", "minimise"]
