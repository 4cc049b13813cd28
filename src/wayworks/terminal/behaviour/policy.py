"""A policy table, the built-in rule that fills it, and its file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from wayworks.common.errors import InputError, listed, quoted
from wayworks.common.files import PathLike, write_whole
from wayworks.common.models import model_bytes, opened_model
from wayworks.terminal.behaviour.states import (
    ACTIONS,
    AIRSIDE,
    FIELDS,
    MEMORIES,
    PROFILES,
    STATE_SHAPE,
    STATES,
    TO_CHECK_IN,
    TO_SECURITY,
)
from wayworks.terminal.layout.kinds import AMENITIES, FOOD, SHOP, TOILET

_KIND, _FORMAT = "terminal behaviour", 1
_ARRAYS = ("probabilities", "group_shares", "appeal_s")
_STAGES = np.unravel_index(np.arange(STATES), STATE_SHAPE)[0][:, None]
ALLOWED = (np.arange(ACTIONS) >= SHOP) | (np.arange(ACTIONS) == _STAGES)  # [state, action]

# The built-in rule's weights for shop, rest, food and toilet, against 1 for going on to the next process.
_APPEAL = {
    TO_CHECK_IN: (0.01, 0.01, 0.01, 0.04),
    TO_SECURITY: (0.04, 0.03, 0.04, 0.07),
    AIRSIDE: (3, 3.5, 2, 2.2),
}
_LEISURE = (0.2, 0.4, 0.7, 1, 1, 1.2, 1.5, 2)  # how time in hand favours a meal, or any stop before security
_NEAREST = 1.4
_BUSY_PROCESS = 0.7
_BUSY_AMENITY = 0.35


@dataclass(frozen=True, eq=False)
class Behaviour:
    """The chance of each action: check-in, security, shop, rest, food and toilet.

    `probabilities` is [group, part of the day, memory, mean field, state, action]. An axis that does not
    matter has a length of 1, and leading ones may be left out.
    """

    probabilities: np.ndarray
    name: str = "custom"
    group_shares: np.ndarray = field(default_factory=lambda: np.ones((PROFILES, 1)))  # [profile, group]
    one_crowd: bool = False  # whether the mean field is everyone's, and not the own group's
    zones: tuple[str, ...] = ()  # of the terminal that it was learned in; with none, it fits any
    appeal_s: np.ndarray = field(default_factory=lambda: np.zeros((0, 4)))  # [zone, amenity]: worth this walk

    def __post_init__(self) -> None:
        table = self.table
        shaped = table.shape[2:] in {
            (memories, fields, STATES, ACTIONS) for memories in (1, MEMORIES) for fields in (1, FIELDS)
        }
        if (
            not shaped
            or not table.size
            or not (table >= 0).all()
            or not np.allclose(table @ np.ones(ACTIONS), 1, atol=1e-4)
        ):
            raise InputError(
                f"A behaviour needs {STATES} rows of {ACTIONS} probabilities, each adding up to 1."
            )
        if table[..., ~ALLOWED].any():
            raise InputError(
                "A behaviour may choose check-in or security only at that stage. Set the others to 0."
            )
        if self.group_shares.shape != (PROFILES, len(table)) or not np.allclose(
            self.group_shares.sum(axis=1), 1
        ):
            raise InputError(
                f"A behaviour needs {PROFILES} rows of shares for its groups, each adding up to 1."
            )
        if self.appeal_s.shape not in {(0, 4), (len(self.zones), 4)} or not np.isfinite(self.appeal_s).all():
            raise InputError("A behaviour needs an appeal for each kind of amenity in each of its zones.")

    @property
    def table(self) -> np.ndarray:
        """`probabilities`, with all six axes."""
        return self.probabilities[(None,) * (6 - self.probabilities.ndim)]

    def appeal_in(self, zones: Sequence[str]) -> np.ndarray:
        """`appeal_s` for a terminal. Its capacities and rosters may have changed, but not its zones."""
        if self.zones and (odd := sorted(set(zones) ^ set(self.zones))):
            raise InputError(
                f"The {self.name} behaviour was learned in another terminal: only one of the two has "
                f"{listed(map(quoted, odd), 4)}. Give that --terminal, or learn a behaviour for this one."
            )
        if not len(self.appeal_s):
            return np.zeros((len(zones), 4))
        return self.appeal_s[[self.zones.index(zone) for zone in zones]]

    @classmethod
    def built_in(cls) -> Self:
        """Get through security, then pass the time, preferring what is near and has no queue."""
        weights = np.ones((*STATE_SHAPE, ACTIONS))
        leisure = np.reshape(_LEISURE, (-1, 1, 1, 1, 1))
        for stage, appeal in _APPEAL.items():
            weights[stage, ..., SHOP:] = appeal
        weights[:AIRSIDE, ..., SHOP:] *= leisure[..., None]
        weights[AIRSIDE, ..., FOOD] *= leisure
        for nearest, kind in enumerate(AMENITIES):
            weights[:, :, nearest, ..., kind] *= _NEAREST
        weights[..., 1, :, :, :SHOP] *= _BUSY_PROCESS
        weights[..., 1, :, FOOD] *= _BUSY_AMENITY
        weights[..., 1, TOILET] *= _BUSY_AMENITY
        return cls(normalised(weights.reshape(STATES, ACTIONS)), "built-in")

    @classmethod
    def of(cls, given: "PathLike | Behaviour | None") -> "Behaviour":
        """The one given, or the one in a file, or else the built-in one."""
        if isinstance(given, Behaviour):
            return given
        return cls.built_in() if given is None else cls.load(given)

    def save(self, path: PathLike) -> None:
        """Write a model file."""
        write_whole(path, self.to_bytes())

    def to_bytes(self) -> bytes:
        """The contents of its model file."""
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        details = {"name": self.name, "one_crowd": self.one_crowd, "zones": self.zones}
        return model_bytes(arrays, kind=_KIND, version=_FORMAT, details=details)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a model file."""
        with opened_model(path, kind=_KIND, version=_FORMAT) as (arrays, details):
            return cls(
                name=str(details["name"]),
                one_crowd=bool(details["one_crowd"]),
                zones=tuple(map(str, details["zones"])),
                **{name: arrays[name] for name in _ARRAYS},
            )


def normalised(weights: np.ndarray) -> np.ndarray:
    """Probabilities from weights for [..., state, action], without the actions that a stage rules out."""
    allowed = weights * ALLOWED
    return allowed / (allowed @ np.ones((ACTIONS, 1), allowed.dtype))
