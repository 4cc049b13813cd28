"""What a behaviour gives on a day that was observed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wayworks.common.parallel import Workers, parallel_map
from wayworks.terminal.engine import Model, simulate
from wayworks.terminal.learning.observed_days import ObservedDay

_RUNS = 8  # over all the days, but at least one on each


@dataclass(frozen=True)
class Prediction:
    """The mean of some runs."""

    people: np.ndarray  # [interval, zone]
    screened: np.ndarray  # [interval]
    wait_min: float  # at security


def predict(model: Model, observed_day: ObservedDay, *, runs: int, seed: int) -> Prediction:
    """An observed day, with fresh passengers in each run."""
    seeds, lanes = (
        np.random.SeedSequence(seed).generate_state(runs, np.uint64),
        model.places_of(model.terminal.security),
    )
    outcomes = [simulate(model, observed_day.day, observed_day.parties(each)) for each in seeds]
    people, served, waited_s, arrived = (
        np.mean([getattr(each, name) for each in outcomes], axis=0)
        for name in ("people", "served", "waited_s", "arrived")
    )
    return Prediction(
        people, served[:, lanes].sum(axis=1), waited_s[:, lanes].sum() / max(arrived[:, lanes].sum(), 1) / 60
    )


def mean_people(
    model: Model, observed_days: Sequence[ObservedDay], seed: int, workers: Workers
) -> list[np.ndarray]:
    """[day][interval, zone], from enough runs to fit sensors to."""
    runs = -(-_RUNS // len(observed_days))
    return list(parallel_map(people_on, [(model, each, runs, seed) for each in observed_days], workers))


def people_on(job: tuple[Model, ObservedDay, int, int]) -> np.ndarray:
    model, observed_day, runs, seed = job
    return predict(model, observed_day, runs=runs, seed=seed).people
