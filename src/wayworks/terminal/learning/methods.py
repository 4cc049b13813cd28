"""The methods by name."""

from collections.abc import Callable, Iterable, Sequence

from wayworks.common.parallel import ONE_THREAD, Workers
from wayworks.terminal.engine import Model
from wayworks.terminal.learning.lessons import Learned, Lesson
from wayworks.terminal.learning.matching import match_counts
from wayworks.terminal.learning.q_learning import LEARNERS, learn_values

METHODS = ("matching", *LEARNERS)


def train(
    method: str,
    model: Model,
    lessons: Sequence[Lesson],
    *,
    seed: int,
    rounds: int | None = None,
    discount_by_duration: bool = False,
    workers: Workers = ONE_THREAD,
    watch: Callable[[range], Iterable[int]] = iter,
) -> Learned:
    """Each round takes one of the days, in turn. `watch` may show the rounds going by."""
    rounds = rounds or (8 + len(lessons) if method == "matching" else 30)
    turns = watch(range(rounds))
    if method == "matching":
        return match_counts(model, lessons, turns, seed, workers)
    return learn_values(
        method, model, lessons, turns, rounds, seed, discount_by_duration=discount_by_duration
    )
