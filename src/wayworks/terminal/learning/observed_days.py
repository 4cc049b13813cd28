"""What every method learns from, and what it gives."""

from dataclasses import dataclass, field, replace

import numpy as np

from wayworks.terminal.behaviour import Behaviour
from wayworks.terminal.demand import Draw
from wayworks.terminal.engine import Day, Traffic


@dataclass(frozen=True)
class ObservedDay:
    """A day, its passengers, and the people who were seen in each zone."""

    day: Day
    traffic: Traffic
    draw: Draw
    occupancy: np.ndarray  # [interval, zone]: people, or NaN

    def parties(self, seed: int) -> np.ndarray:
        return self.traffic.parties(replace(self.draw, seed=np.uint64(seed)))


@dataclass(frozen=True)
class Learned:
    """A behaviour, and how training went."""

    behaviour: Behaviour
    apfd_by_round: list[float]  # on that round's training day
    inertia_by_groups: list[float] = field(
        default_factory=list
    )  # K-means' squared error for 1, 2, ... groups
