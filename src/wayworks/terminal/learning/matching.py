"""Count matching: the most probable traits of passengers, given the occupancy that was observed.

It is Gauss-Newton on a simulator. Each round runs a day with the traits perturbed at random, and regresses
occupancy on them. Unlike credit to single choices, that sees how one party's seat costs another's.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from wayworks.common.parallel import Workers, parallel_map
from wayworks.terminal.engine import Model, simulate
from wayworks.terminal.learning.observed_days import Learned, ObservedDay
from wayworks.terminal.learning.scores import apfd
from wayworks.terminal.learning.sensors import Sensors, smoothed
from wayworks.terminal.learning.traits import Traits

_PAIRS = 24  # of antithetic perturbations in a round
_PERTURBATION = 0.2
_FORGETTING_FACTOR = 0.6  # the weight of a day's runs, each time that it is run again
_DAMPING = 2
_LONGEST_STEP = 1.2
_FEW_PEOPLE = 20  # differences count in proportion only well above this
_SMOOTHING_S = 900
_DEVICE_DOUBT = 2  # what fitted sensors leave is mostly others' devices, which stay for an hour or so
_CORRELATED_CELLS = 4  # after smoothing, this many say as much as one


@dataclass
class _Likelihood:
    """One day's runs so far, and what they say of the traits: a precision, and that times the mean."""

    observed_day: ObservedDay
    doubt: float  # how many times each zone's misfit counts as noise
    traits: list[np.ndarray] = field(default_factory=list)  # [round][run, trait]
    people: list[np.ndarray] = field(default_factory=list)  # [round][run, interval, zone], as `_scaled`
    precision: np.ndarray | float = 0.0
    information: np.ndarray | float = 0.0

    def add(self, traits: np.ndarray, people: np.ndarray) -> None:
        self.traits, self.people = [*self.traits[-5:], traits], [*self.people[-5:], self._scaled(people)]
        inputs = np.column_stack([np.ones(len(traits) * len(self.traits)), np.vstack(self.traits)])
        outputs = np.vstack(self.people).reshape(len(inputs), -1)
        weighted = inputs.T * np.repeat(_FORGETTING_FACTOR ** np.arange(len(self.traits))[::-1], len(traits))
        ridge = np.diag([0] + [0.1] * traits.shape[1])
        line = np.linalg.solve(weighted @ inputs + ridge, weighted @ outputs)

        chance = (outputs - inputs @ line)[-len(traits) :].reshape(people.shape).var(axis=0)
        variance = smoothed(chance, 3) + self._sensor_variance() + 0.02**2
        seen, observed = ~np.isnan(self.observed_day.occupancy), self._scaled(self.observed_day.occupancy)
        misfit = ((self.people[-1].mean(axis=0) - observed) ** 2 * seen).sum(axis=0) / seen.sum(axis=0).clip(
            1
        )
        variance += self.doubt * misfit
        slopes = line[1:] * (seen / variance / _CORRELATED_CELLS).ravel()
        self.precision = slopes @ line[1:].T
        self.information = slopes @ (observed.ravel() - line[0])

    def _scaled(self, people: np.ndarray) -> np.ndarray:
        """The logarithm of the observed cells, smoothed over time."""
        seen, width = ~np.isnan(self.observed_day.occupancy), _SMOOTHING_S / self.observed_day.day.interval_s
        sums, weights = (smoothed(each, width) for each in (np.where(seen, people, 0), 1.0 * seen))
        return np.log(sums / np.maximum(weights, 1e-9) + _FEW_PEOPLE)

    def _sensor_variance(self) -> np.ndarray:
        """[zone]: from how jagged the observations are, as it remains after smoothing."""
        bends = np.diff(np.log(self.observed_day.occupancy + _FEW_PEOPLE), 2, axis=0)
        in_use = self.observed_day.occupancy[1:-1] > _FEW_PEOPLE
        jaggedness = (
            np.nansum(bends**2 * in_use, axis=0) / np.maximum((in_use & ~np.isnan(bends)).sum(axis=0), 1) / 6
        )
        return jaggedness / max(3.5 * _SMOOTHING_S / self.observed_day.day.interval_s, 1)


def match_counts(
    model: Model,
    observed_days: Sequence[ObservedDay],
    turns: Iterable[int],
    seed: int,
    workers: Workers,
    sensors: Sensors | None,
) -> Learned:
    """Each round takes a day in turn, and steps towards what all days say so far.

    Whatever the observations do not constrain keeps its prior, the built-in behaviour. With `sensors`,
    each run is read by those that suit it best, so that nothing which they could explain is learned.
    """
    random, traits = np.random.default_rng(seed), Traits.of(model, observed_days)
    days, values, scores = (
        [_Likelihood(observed_day, _DEVICE_DOUBT if sensors else 0) for observed_day in observed_days],
        [np.zeros(len(traits))],
        [],
    )
    for turn in turns:
        day, perturbations = (
            days[-1 - turn % len(days)],
            _PERTURBATION * random.standard_normal((_PAIRS, len(traits))),
        )
        tried = values[-1] + np.vstack([perturbations, -perturbations])
        trials = [
            Trial(model, traits, each, day.observed_day, int(random.integers(2**63)), sensors)
            for each in tried
        ]
        people = np.array(list(parallel_map(run_trial, trials, workers)))
        day.add(tried, people)
        scores.append(apfd(people.mean(axis=0), day.observed_day.occupancy))

        precision = np.eye(len(traits)) + sum(each.precision for each in days)
        gradient = sum(each.information for each in days) - precision @ values[-1]
        step = np.linalg.solve(precision + _DAMPING * np.eye(len(traits)), gradient)
        values.append(values[-1] + step / max(np.abs(step).max() / _LONGEST_STEP, 1))
    return Learned(traits.behaviour(np.mean(values[-max(len(values) // 3, 1) :], axis=0)), scores)


@dataclass(frozen=True)
class Trial:
    """One run with some values of the traits."""

    model: Model
    traits: Traits
    values: np.ndarray
    observed_day: ObservedDay
    seed: int
    sensors: Sensors | None


def run_trial(trial: Trial) -> np.ndarray:
    """[interval, zone]: people, or devices."""
    model = trial.model.with_behaviour(trial.traits.behaviour(trial.values))
    observed_day = trial.observed_day
    people = simulate(model, observed_day.day, observed_day.parties(trial.seed)).people
    if trial.sensors is None:
        return people
    sensors = Sensors.fit([observed_day], [people], trial.sensors.blur_min)
    return np.nan_to_num(sensors.count(people, observed_day.day))
