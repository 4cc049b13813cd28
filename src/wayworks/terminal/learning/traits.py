"""The few dozen ways in which matching lets passengers differ from the built-in behaviour."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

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
    TO_CHECK_IN,
)
from wayworks.terminal.engine import Model
from wayworks.terminal.layout.kinds import AMENITIES, FOOD, SHOP, TOILET
from wayworks.terminal.learning.observed_days import ObservedDay

_PARTS_OF_DAY = 6
_MOST_ZONES = 12
_APPEAL_S = 8


@dataclass(frozen=True)
class Traits:
    """Each trait is scaled so that its prior is standard normal. All zeros give the built-in behaviour."""

    usual: np.ndarray  # [state, action]: the built-in behaviour
    lasting: np.ndarray  # [trait, memory, state, action]: what it adds to the logits
    by_time: np.ndarray  # [trait, part of the day, 1, state, action]
    appeal_s: np.ndarray  # [trait, zone]
    zones: tuple[str, ...]

    @classmethod
    def of(cls, model: Model, observed_days: Sequence[ObservedDay]) -> Self:
        """Only the busiest observed zones that have amenities get an appeal, so the others keep none."""
        people = np.sum([np.nansum(observed_day.occupancy, axis=0) for observed_day in observed_days], axis=0)
        with_amenities = {place.zone for place in model.places if place.kind in AMENITIES}
        chosen = [
            zone for zone in np.argsort(-people, kind="stable") if people[zone] and zone in with_amenities
        ]
        return cls(
            usual=Behaviour.built_in().probabilities.astype(np.float32),
            lasting=np.array(
                [np.broadcast_to(each, (MEMORIES, STATES, ACTIONS)) for each in _lasting()], np.float32
            ),
            by_time=np.array(list(_by_time()), np.float32),
            appeal_s=_APPEAL_S * np.eye(len(people))[chosen[:_MOST_ZONES]],
            zones=tuple(zone.name for zone in model.terminal.zones),
        )

    def __len__(self) -> int:
        return len(self.lasting) + len(self.by_time) + len(self.appeal_s)

    def behaviour(self, values: np.ndarray) -> Behaviour:
        lasting, by_time, appeal = np.split(
            values.astype(np.float32), np.cumsum([len(self.lasting), len(self.by_time)])
        )
        weights = (
            self.usual
            * np.exp(np.tensordot(lasting, self.lasting, 1))
            * np.exp(np.tensordot(by_time, self.by_time, 1))
        )
        appeal_s = np.outer(appeal @ self.appeal_s, np.ones(len(AMENITIES)))
        return Behaviour(normalised(weights[:, :, None]), "matching", zones=self.zones, appeal_s=appeal_s)


_STAGE, _PERIOD, _, _, _FOOD_BUSY, _ = (
    axis[:, None] for axis in np.unravel_index(np.arange(STATES), STATE_SHAPE)
)
_ACTION = np.arange(ACTIONS)
_LINGERING = (_STAGE != AIRSIDE) & (_ACTION >= SHOP)


def _lasting() -> Iterator[np.ndarray]:
    """The numbers are the priors' standard deviations."""
    time_in_hand, memory = np.linspace(-1, 1, STATE_SHAPE[1])[_PERIOD], np.arange(MEMORIES)[:, None, None]
    yield 1.5 * _LINGERING
    yield 0.7 * _LINGERING * (_STAGE == TO_CHECK_IN)
    yield 0.7 * _LINGERING * time_in_hand
    for kind in AMENITIES:
        yield 1.0 * (kind == _ACTION) * (_STAGE != AIRSIDE)
        yield 1.0 * (kind == _ACTION) * (_STAGE == AIRSIDE)
        yield 0.5 * (kind == _ACTION) * (_STAGE == AIRSIDE) * time_in_hand
    for done, kind in ((ATE, FOOD), (SHOPPED, SHOP), (RELIEVED, TOILET)):
        yield 1.0 * (kind == _ACTION) * (memory & done > 0)
    yield 0.7 * (_ACTION == FOOD) * _FOOD_BUSY


def _by_time() -> Iterator[np.ndarray]:
    """A wave over the day, for lingering landside and for eating."""
    angles = 2 * np.pi * np.arange(_PARTS_OF_DAY)[:, None, None, None] / _PARTS_OF_DAY
    for wave in (np.cos(angles), np.sin(angles)):
        yield 0.3 * wave * _LINGERING
        yield 0.3 * wave * np.broadcast_to(_ACTION == FOOD, _LINGERING.shape)
