"""What an optimiser sees, and what it proposes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


@dataclass
class Swarm:
    """The members as they stand. The loop brings it up to date after every move."""

    positions: np.ndarray
    fitness: np.ndarray
    best: np.ndarray
    best_fitness: float
    lower: np.ndarray
    upper: np.ndarray
    rounds: float  # that the budget allows, T
    progress: float = 0.0  # the share of the budget that is spent, t / T
    last_fitness: float = np.inf  # of the latest move


class Move(NamedTuple):
    """A position that an optimiser proposes for one member."""

    member: int | None  # None only asks for the fitness there
    position: np.ndarray
    only_if_better: bool = True


Moves = Iterator[Move]
