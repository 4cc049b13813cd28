"""Each run's level of demand. Without counts the level is a guess, and the runs span its error."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import ndtri

from wayworks.terminal.layout import Passengers
from wayworks.terminal.observations.counts import DAY_SLOTS, HOUR_SLOTS


@dataclass(frozen=True)
class Bursts:
    """How a fitted flow varies within each hour."""

    root: np.ndarray  # as `Profile.bursts`
    since: int  # the slot before which all is counted

    def factors(self, seed: np.uint64, slots: np.ndarray) -> np.ndarray:
        """Each day has its own stream, so that days which run apart agree on the hours that they share."""
        days = range(slots.min() // DAY_SLOTS, slots.max() // DAY_SLOTS + 1)
        scores = [np.random.default_rng([int(seed), day]).standard_normal((24, HOUR_SLOTS)) for day in days]
        errors = (np.vstack(scores) @ self.root.T).ravel().clip(-1, 1)
        return 1 + errors[slots - days[0] * DAY_SLOTS] * (slots >= self.since)


@dataclass(frozen=True)
class Draw:
    """What sets one run apart from the others."""

    seed: np.uint64
    guessed_level: float = 1.0  # multiplies the passengers estimated from seats
    known_level: float = 1.0  # multiplies those that the user gave
    hourly: np.ndarray = field(default_factory=lambda: np.ones(1, np.float32))  # multiplies a fitted flow
    bursts: Bursts | None = None
    by_process: np.ndarray | None = None  # [process, hour]: multiplies the flights that its counts have set
    first_hour: int = 0  # of those, since 1970

    def flight_factors(self, counted: np.ndarray, hours: np.ndarray) -> np.ndarray:
        """What multiplies each flight's passengers. Counted ones have their fit's errors, not the level's."""
        if self.by_process is None:
            return np.ones(len(counted))
        own = self.by_process[counted - 1, (hours - self.first_hour).clip(0, self.by_process.shape[1] - 1)]
        return np.where(counted > 0, own / self.known_level, 1)

    def factors(self, slots: np.ndarray) -> np.ndarray:
        """What multiplies a fitted flow in some of its slots."""
        hourly = self.hourly[slots // HOUR_SLOTS]
        return hourly * self.bursts.factors(self.seed, slots) if self.bursts and slots.size else hourly


def draw_levels(habits: Passengers, *, runs: int, seed: int) -> list[Draw]:
    """Lognormal levels with a mean of 1, at evenly spaced quantiles so that few runs give the band."""
    scores = ndtri((np.arange(runs) + 0.5) / runs)
    guessed, known = (np.exp(spread * scores) for spread in (habits.level_spread, habits.known_level_spread))
    seeds = np.random.SeedSequence(seed).generate_state(runs, np.uint64)
    return [Draw(*run) for run in zip(seeds, guessed / guessed.mean(), known / known.mean(), strict=True)]
