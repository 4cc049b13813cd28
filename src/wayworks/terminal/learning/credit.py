"""Crediting each choice with the shortfall in the zones where its party then stayed."""

from dataclasses import dataclass

import numpy as np

from wayworks.common.compiled import Records, kernel, step
from wayworks.terminal.behaviour.states import PROFILES, STATES
from wayworks.terminal.engine import Model, Outcome
from wayworks.terminal.learning.lessons import Lesson

_PRIOR_PEOPLE = 10


@dataclass(frozen=True)
class Choices:
    """A run's free choices."""

    rows: np.ndarray
    actions: np.ndarray
    kinds: np.ndarray  # of the place that it led to
    zones: np.ndarray
    advantages: np.ndarray  # over the choices of like parties at that place and time


def judge(model: Model, lesson: Lesson, parties: np.ndarray, outcome: Outcome, log: Records) -> Choices:
    """The shortfall is relative, so that a small zone counts as much as a large one."""
    day, stations = lesson.day, model.stations
    shortfall = np.nan_to_num(
        (lesson.observed - outcome.people) / ((lesson.observed + outcome.people) / 2 + _PRIOR_PEOPLE)
    )
    by_minute = (
        np.vstack([shortfall, np.zeros(shortfall.shape[1])])[day.plan.slots] / 10
    )  # a unit is 10 minutes
    credits, origins = np.empty(len(log)), np.empty(len(log), np.int64)
    _credit(
        log,
        stations["zone"].astype(np.int64),
        np.vstack([0 * by_minute[0], by_minute.cumsum(axis=0)]),
        np.zeros(len(parties)),
        np.full(len(parties), -1),
        credits,
        origins,
    )

    free = log["row"] >= 0
    log, credits, origins = log[free], credits[free], origins[free]
    piers = day.plan.flights["pier"][parties["flight"]][log["party"]].astype(np.int64)
    profiles = log["row"] % STATES // (STATES // PROFILES)
    places = origins * len(model.piers) + piers
    advantages = _above_peers(credits, (log["time_s"] // 1800 * PROFILES + profiles), places)
    return Choices(
        log["row"], log["action"], stations["kind"][log["place"]], stations["zone"][log["place"]], advantages
    )


def _above_peers(credits: np.ndarray, *features: np.ndarray) -> np.ndarray:
    peers = np.ravel_multi_index(features, [int(each.max(initial=0)) + 1 for each in features])
    if peers.max(initial=0) > 8 * len(peers):
        peers = np.unique(peers, return_inverse=True)[1]
    return credits - (np.bincount(peers, credits) / np.maximum(np.bincount(peers), 1))[peers]


@kernel
def _credit(
    log: Records,
    zones: np.ndarray,
    shortfall: np.ndarray,
    ahead: np.ndarray,
    later: np.ndarray,
    credits: np.ndarray,
    origins: np.ndarray,
) -> None:
    """Going back in time, add up each party's remaining stays, and note the zone where each choice was made.

    `shortfall` is [minute, zone], added up over time. `ahead` and `later` are scratch space for each party.
    """
    for index in range(len(log) - 1, -1, -1):
        decision = log[index]
        zone = int(zones[decision.place])
        if decision.left_s >= 0:
            ahead[decision.party] += _until(shortfall, zone, decision.left_s) - _until(
                shortfall, zone, decision.time_s
            )
        credits[index], origins[index] = ahead[decision.party], shortfall.shape[1]
        if later[decision.party] >= 0:
            origins[later[decision.party]] = zone
        later[decision.party] = index


@step
def _until(shortfall: np.ndarray, zone: int, time_s: int) -> float:
    return shortfall[min((time_s + 30) // 60, len(shortfall) - 1), zone]
