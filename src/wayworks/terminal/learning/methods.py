"""The methods by name."""

from collections.abc import Callable, Iterable, Sequence

from wayworks.common.parallel import ONE_THREAD, Workers
from wayworks.terminal.engine import Model
from wayworks.terminal.learning.matching import match_counts
from wayworks.terminal.learning.observed_days import Learned, ObservedDay
from wayworks.terminal.learning.prediction import mean_people
from wayworks.terminal.learning.q_learning import LEARNERS, learn_values
from wayworks.terminal.learning.sensors import Sensors

METHODS = ("matching", *LEARNERS)


def train(
    method: str,
    model: Model,
    observed_days: Sequence[ObservedDay],
    *,
    seed: int,
    rounds: int | None = None,
    discount_by_duration: bool = False,
    in_devices: bool = False,
    workers: Workers = ONE_THREAD,
    watch: Callable[[range], Iterable[int]] = iter,
) -> Learned:
    """Each round takes one of the days, in turn. `watch` may show the rounds going by."""
    rounds = rounds or (8 + len(observed_days) if method == "matching" else 30)
    turns = watch(range(rounds))
    usual = mean_people(model, observed_days, seed, workers) if in_devices else []
    sensors = Sensors.best(observed_days, usual) if in_devices else None
    if method == "matching":
        return match_counts(model, observed_days, turns, seed, workers, sensors)
    if sensors:  # their reward compares people
        observed_days = list(map(sensors.as_people, observed_days, usual))
    return learn_values(
        method, model, observed_days, turns, rounds, seed, discount_by_duration=discount_by_duration
    )
