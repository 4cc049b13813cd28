"""Hidden, rule-based populations to learn from, so that the truth is known.

They are richer than any learner: each mixes types of passenger, who remember what they did, balk at queues,
and change with the hour.
"""

from dataclasses import dataclass

import numpy as np

from wayworks.terminal.behaviour import Behaviour
from wayworks.terminal.behaviour.policy import normalised
from wayworks.terminal.behaviour.states import (
    ACTIONS,
    AIRSIDE,
    ATE,
    MEMORIES,
    RELIEVED,
    SHOPPED,
    STATE_SHAPE,
    STATES,
)
from wayworks.terminal.layout.kinds import FOOD, REST, SHOP, TOILET


@dataclass(frozen=True)
class Traveller:
    """Weights are for shop, rest, food and toilet."""

    landside: tuple[float, ...]  # with two hours in hand, against 1 for going on
    airside: tuple[float, ...]
    balking: float  # what a queue leaves of a wish
    earliness: float  # above 0, the type is commoner among those who come early


HURRIED = Traveller((0.02, 0.02, 0.05, 0.05), (0.3, 6, 1, 0.6), 0.1, -1)
SHOPPER = Traveller((0.9, 0.1, 0.1, 0.2), (10, 0.5, 0.6, 1), 0.6, 0)
DINER = Traveller((0.5, 0.4, 3, 0.3), (0.5, 3, 8, 1), 0.5, 0.5)
LINGERER = Traveller((0.4, 1.2, 0.3, 0.4), (1, 5, 0.5, 2), 0.3, 1)

POPULATIONS = {
    "holiday": {SHOPPER: 0.6, LINGERER: 0.25, HURRIED: 0.15},
    "hungry": {DINER: 0.6, SHOPPER: 0.15, HURRIED: 0.25},
    "patient": {LINGERER: 0.5, HURRIED: 0.4, DINER: 0.1},
}
_TIME_IN_HAND = np.array([0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.3, 1.8])


def population(name: str) -> Behaviour:
    """One of `POPULATIONS`, as a behaviour with a group for each type."""
    types = POPULATIONS[name]
    shares = np.array([share * _TIME_IN_HAND ** (each.earliness / 2) for each, share in types.items()]).T
    shares = np.tile(shares / shares.sum(axis=1, keepdims=True), (STATE_SHAPE[0], 1))
    return Behaviour(normalised(np.array([_weights(each) for each in types], np.float32)), name, shares)


def _weights(traveller: Traveller) -> np.ndarray:
    weights = np.ones((24, MEMORIES, *STATE_SHAPE, ACTIONS))
    by_stage = np.moveaxis(weights, 2, 0)
    by_stage[:AIRSIDE, ..., SHOP:] = np.outer(_TIME_IN_HAND, traveller.landside)[:, None, None, None, None]
    by_stage[0, ..., SHOP:] *= 0.3
    by_stage[AIRSIDE, ..., SHOP:] = traveller.airside
    for bit, action, left in ((ATE, FOOD, 0.15), (SHOPPED, SHOP, 0.6), (RELIEVED, TOILET, 0.05)):
        weights[:, np.arange(MEMORIES) & bit > 0, ..., action] *= left
    weights[..., 1, :, FOOD] *= traveller.balking
    weights[..., 1, TOILET] *= traveller.balking
    hours = np.arange(24).reshape(-1, *[1] * 7)
    weights[..., FOOD] *= 0.6 + 1.2 * sum(np.exp(-(((hours - meal) / 1.2) ** 2)) for meal in (7, 12, 18))
    weights[..., REST] *= np.where(hours < 6, 1.8, 1)
    return weights.reshape(24, MEMORIES, 1, STATES, ACTIONS)
