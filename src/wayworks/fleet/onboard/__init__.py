"""What runs on one vehicle. The simulator flies the very same compiled steps. Nothing here imports JAX."""

from wayworks.fleet.onboard.pilot import Pilot
from wayworks.fleet.onboard.policy import Policy

__all__ = ["Pilot", "Policy"]
