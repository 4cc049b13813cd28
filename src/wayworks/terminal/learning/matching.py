"""Count matching: a softmax policy that climbs from the built-in one towards the observed occupancy."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from wayworks.terminal.behaviour import Behaviour
from wayworks.terminal.behaviour.policy import normalised
from wayworks.terminal.behaviour.states import ACTIONS, MEMORIES, STATE_SHAPE, STATES
from wayworks.terminal.engine import Model, simulate_with_log
from wayworks.terminal.layout.kinds import AMENITIES, SHOP
from wayworks.terminal.learning.credit import Choices, judge
from wayworks.terminal.learning.lessons import Learned, Lesson
from wayworks.terminal.learning.scores import apfd

_PARTS_OF_DAY = 8
_AXES = dict(
    zip(
        ("part of day", "memory", "stage", "time left", "nearest", "busy"),
        (_PARTS_OF_DAY, MEMORIES, *STATE_SHAPE[:3], 8),
        strict=True,
    )
)

# A logit is the sum of these small tables, each by action, so that a rare situation learns from common ones.
_TABLES = (
    ("stage",),
    ("stage", "time left"),
    ("stage", "part of day"),
    ("stage", "memory"),
    ("stage", "nearest"),
    ("stage", "busy"),
)

_MOMENTUM = 0.5
_PRIOR_DECISIONS = 50


@dataclass
class _Weights:
    """Some parameters, with their momentum and their sum over the rounds that count."""

    value: np.ndarray
    rate: float
    shrinking: float  # each round, towards the built-in behaviour
    speed: np.ndarray | float = 0.0
    total: np.ndarray | float = 0.0

    def climb(self, gain: np.ndarray, *, counts: bool) -> None:
        self.speed = _MOMENTUM * self.speed + self.rate * np.clip(gain, -1, 1)
        self.value = (1 - self.shrinking) * self.value + self.speed
        self.total = self.total + self.value * counts


def match_counts(
    model: Model, lessons: Sequence[Lesson], turns: Iterable[int], rounds: int, seed: int
) -> Learned:
    """Each round credits every choice with the shortfall in the zones where its party then stayed.

    The result is the mean over the last half of the rounds, which evens out their noise.
    """
    random, zones = np.random.default_rng(seed), tuple(zone.name for zone in model.terminal.zones)
    tables = [_Weights(np.zeros(_shape(kept, ACTIONS)), rate=0.3, shrinking=0.003) for kept in _TABLES]
    appeal, scores = _Weights(np.zeros((len(zones), len(AMENITIES))), rate=1.5, shrinking=0.05), []
    for turn in turns:
        lesson, counts = lessons[turn % len(lessons)], turn >= rounds // 2
        behaviour = _behaviour([table.value for table in tables], appeal.value, zones)
        parties = lesson.parties(int(random.integers(2**63)))
        outcome, log = simulate_with_log(model.with_behaviour(behaviour), lesson.day, parties)
        scores.append(apfd(outcome.people, lesson.observed))
        seen = np.isfinite(lesson.observed).sum(axis=0) > 0
        choices = judge(model, lesson, parties, outcome, log)
        for table, gain in zip(tables, _action_gains(choices, behaviour), strict=True):
            table.climb(gain, counts=counts)
        appeal.climb(_appeal_gains(choices, len(zones)) * seen[:, None], counts=counts)
    *logits, appeal_s = (np.asarray(weights.total) / (rounds - rounds // 2) for weights in (*tables, appeal))
    return Learned(_behaviour(logits, appeal_s, zones), scores)


def _shape(kept: tuple[str, ...], last: int) -> list[int]:
    return [size if axis in kept else 1 for axis, size in _AXES.items()] + [last]


def _behaviour(logits: list[np.ndarray], appeal_s: np.ndarray, zones: tuple[str, ...]) -> Behaviour:
    weights = (
        Behaviour.built_in().probabilities.astype(np.float32).reshape(*list(_AXES.values())[2:], ACTIONS)
    )
    for table in sorted(logits, key=lambda table: table.shape[:2]):
        weights = weights * np.exp(table, dtype=np.float32)
    table = normalised(weights.reshape(_PARTS_OF_DAY, MEMORIES, 1, STATES, ACTIONS))
    return Behaviour(table, "matching", zones=zones, appeal_s=appeal_s)


def _action_gains(choices: Choices, behaviour: Behaviour) -> list[np.ndarray]:
    """For each table, the policy gradient over the variance of the choices: a mean advantage."""
    chances = behaviour.probabilities.reshape(-1, ACTIONS)
    made = np.bincount(choices.rows, minlength=len(chances))
    rows = np.flatnonzero(made)
    earned = np.bincount(choices.rows * ACTIONS + choices.actions, choices.advantages, chances.size).reshape(
        -1, ACTIONS
    )[rows]
    gradient = earned - chances[rows] * earned.sum(axis=1, keepdims=True)
    variance = made[rows, None] * chances[rows] * (1 - chances[rows])
    where, gains = np.unravel_index(rows, tuple(_AXES.values())), []
    for kept in _TABLES:
        cells = tuple(index * (axis in kept) for axis, index in zip(_AXES, where, strict=True))
        sums = np.zeros(_shape(kept, 2 * ACTIONS))
        np.add.at(sums, cells, np.hstack([gradient, variance]))
        gains.append(sums[..., :ACTIONS] / (sums[..., ACTIONS:] + _PRIOR_DECISIONS))
    return gains


def _appeal_gains(choices: Choices, zones: int) -> np.ndarray:
    """[zone, amenity]: the mean advantage of going there."""
    chosen = np.isin(choices.kinds, AMENITIES)
    cells = choices.zones[chosen].astype(np.int64) * len(AMENITIES) + choices.kinds[chosen] - SHOP
    earned, made = (
        np.bincount(cells, weights, zones * len(AMENITIES)) for weights in (choices.advantages[chosen], None)
    )
    return (earned / (made + _PRIOR_DECISIONS)).reshape(zones, -1)
