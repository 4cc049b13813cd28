"""Each run's level of demand. Without counts the level is a guess, and the runs span its error."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import ndtri

from wayworks.terminal.layout import Passengers


@dataclass(frozen=True)
class Draw:
    """What sets one run apart from the others."""

    seed: np.uint64
    guessed_level: float = 1.0  # multiplies the passengers estimated from seats
    known_level: float = 1.0  # multiplies those that the user gave
    hourly: np.ndarray = field(default_factory=lambda: np.ones(1, np.float32))  # multiplies a fitted flow


def draw_levels(habits: Passengers, *, runs: int, seed: int) -> list[Draw]:
    """Lognormal levels with a mean of 1, at evenly spaced quantiles so that few runs give the band."""
    scores = ndtri((np.arange(runs) + 0.5) / runs)
    guessed, known = (np.exp(spread * scores) for spread in (habits.level_spread, habits.known_level_spread))
    seeds = np.random.SeedSequence(seed).generate_state(runs, np.uint64)
    return [Draw(*run) for run in zip(seeds, guessed / guessed.mean(), known / known.mean(), strict=True)]
