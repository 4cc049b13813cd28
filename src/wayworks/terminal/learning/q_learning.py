"""GQ-MFI (Li and Gao, 2023) and its four ablations. The updates themselves are in `engine/training.py`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from wayworks.terminal.behaviour import Behaviour
from wayworks.terminal.behaviour.policy import ALLOWED, normalised
from wayworks.terminal.behaviour.states import (
    ACTIONS,
    FIELDS,
    MINUTES_LEFT_EDGES,
    PROFILES,
    STATE_SHAPE,
    STATES,
)
from wayworks.terminal.engine import Model, simulate
from wayworks.terminal.engine.records import NOBODY, PENDING, Training
from wayworks.terminal.learning.groups import best_action_vectors, find_groups
from wayworks.terminal.learning.observed_days import Learned, ObservedDay
from wayworks.terminal.learning.scores import apfd


@dataclass(frozen=True)
class Learner:
    """Which of GQ-MFI's three ideas are switched on."""

    shared_tables: bool
    mean_field: bool
    intrinsic_reward: bool


LEARNERS = {
    "gq-mfi": Learner(shared_tables=True, mean_field=True, intrinsic_reward=True),
    "gq-mf": Learner(shared_tables=True, mean_field=True, intrinsic_reward=False),
    "gq": Learner(shared_tables=True, mean_field=False, intrinsic_reward=True),
    "mfq": Learner(shared_tables=False, mean_field=True, intrinsic_reward=True),
    "q": Learner(shared_tables=False, mean_field=False, intrinsic_reward=True),
}

_FIRST_EXPLORATION, _LAST_EXPLORATION = 0.5, 0.2
_MOST_ROWS = 12_000_000  # in all own tables together, at 26 bytes each
_KEPT_PER_PROFILE = 8  # without sharing, this many passengers' own tables stand for all that are like them


def learn_values(
    name: str,
    model: Model,
    observed_days: Sequence[ObservedDay],
    turns: Iterable[int],
    rounds: int,
    seed: int,
    *,
    discount_by_duration: bool,
) -> Learned:
    """The same passengers live their day again and again. Any sharing starts after a first round alone.

    Only the latest days are taken, so that each is lived at least five times.
    """
    learner, random = LEARNERS[name], np.random.default_rng(seed)
    fields, observed_days = FIELDS if learner.mean_field else 1, observed_days[-max(rounds // 5, 1) :]
    model = model.with_behaviour(Behaviour(normalised(np.ones((fields, STATES, ACTIONS)))))
    parties = [observed_day.parties(int(random.integers(2**63))) for observed_day in observed_days]
    everyone = _blank_tables(sum(map(len, parties)), rounds / len(observed_days))._replace(
        intrinsic_reward=learner.intrinsic_reward, discount_by_duration=discount_by_duration
    )
    firsts = np.cumsum([0, *map(len, parties)])

    def live(day: int, exploration: float) -> float:
        own = slice(firsts[day], firsts[day + 1])
        parties[day]["stream"] = random.integers(2**63, size=len(parties[day]))
        everyone.pending["key"] = NOBODY
        training = everyone._replace(
            **{field: getattr(everyone, field)[own] for field in ("pending", "groups", "keys", "own")},
            observed=np.vstack(
                [observed_days[day].occupancy, np.full(observed_days[day].occupancy.shape[1], np.nan)]
            ),
            exploration=exploration,
        )
        return apfd(
            simulate(model, observed_days[day].day, parties[day], training).people,
            observed_days[day].occupancy,
        )

    scores, errors = [], []
    for turn in turns:
        exploration = float(np.interp(turn, (0, max(rounds - 1, 1)), (_FIRST_EXPLORATION, _LAST_EXPLORATION)))
        scores.append(live(turn % len(observed_days), exploration))
        if turn == len(observed_days) - 1 and learner.shared_tables:
            groups, errors = find_groups(best_action_vectors(everyone.keys, everyone.own), seed)
            shared = np.zeros((int(groups.max()) + 1, fields * STATES, ACTIONS), np.float32)
            everyone = everyone._replace(groups=groups, shared=shared, updates=shared.copy())

    profiles = np.concatenate(
        [
            _profiles(observed_day, own, model)
            for observed_day, own in zip(observed_days, parties, strict=True)
        ]
    )
    values, shares = (
        _shared(everyone, profiles) if learner.shared_tables else _sampled(everyone, profiles, fields, random)
    )
    table = _nearly_greedy(values.reshape(len(values), 1, 1, fields, STATES, ACTIONS))
    zones = tuple(zone.name for zone in model.terminal.zones)
    return Learned(
        Behaviour(table, name, shares, one_crowd=not learner.shared_tables, zones=zones), scores, errors
    )


def _blank_tables(parties: int, rounds: float) -> Training:
    """A party meets up to ten new rows a round, and fewer as it goes on."""
    slots = 2 ** int(np.log2(np.clip(min(20 * rounds, _MOST_ROWS / max(parties, 1)), 16, 256)))
    return Training(
        pending=np.zeros(parties, PENDING),
        groups=np.zeros(parties, np.uint16),
        keys=np.full((parties, slots), NOBODY, np.int16),
        own=np.zeros((parties, slots, ACTIONS), np.float32),
    )


def _profiles(observed_day: ObservedDay, parties: np.ndarray, model: Model) -> np.ndarray:
    left_min = (observed_day.day.plan.flights["departs_s"][parties["flight"]] - parties["enters_s"]) / 60
    taken = (
        parties["steps"].astype(int)
        | 1 << np.array([len(each.steps) for each in model.terminal.all_journeys])[parties["journey"]]
    )
    stages = model.site.steps["stage"][
        model.site.first_steps[parties["journey"]] + np.log2(taken & -taken).astype(int)
    ]
    return stages * STATE_SHAPE[1] + np.searchsorted(MINUTES_LEFT_EDGES, left_min, side="right")


def _shared(training: Training, profiles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The groups' tables, and each group's share of each profile."""
    members = np.full((PROFILES, len(training.shared)), 1e-6)
    np.add.at(members, (profiles, training.groups), 1)
    return training.shared, members / members.sum(axis=1, keepdims=True)


def _sampled(
    training: Training, profiles: np.ndarray, fields: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Some passengers' own tables, each as a group."""
    like = (np.flatnonzero(profiles == profile) for profile in range(PROFILES))
    kept = np.concatenate(
        [random.choice(each if len(each) else len(profiles), _KEPT_PER_PROFILE) for each in like]
    )
    values = np.zeros((len(kept), fields * STATES, ACTIONS), np.float32)
    group, slot = np.nonzero(training.keys[kept] != NOBODY)
    values[group, training.keys[kept[group], slot]] = training.own[kept[group], slot]
    return values, np.repeat(np.eye(PROFILES), _KEPT_PER_PROFILE, axis=1) / _KEPT_PER_PROFILE


def _nearly_greedy(values: np.ndarray) -> np.ndarray:
    values = np.where(ALLOWED, values, -np.inf)
    best = normalised((values == values.max(axis=-1, keepdims=True)).astype(np.float32))
    return (1 - _LAST_EXPLORATION) * best + _LAST_EXPLORATION * normalised(np.ones(ALLOWED.shape, np.float32))
