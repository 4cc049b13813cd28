"""A policy table, the built-in rule that fills it, and its file."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wayworks.common.errors import InputError
from wayworks.common.files import PathLike
from wayworks.common.models import load_model, save_model
from wayworks.terminal.behaviour.states import ACTIONS, AIRSIDE, STATE_SHAPE, STATES, TO_CHECK_IN, TO_SECURITY
from wayworks.terminal.layout.kinds import AMENITIES, CHECKIN, FOOD, SECURITY, SHOP, TOILET

_KIND, _FORMAT = "terminal behaviour", 1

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


@dataclass(frozen=True)
class Behaviour:
    """The chance of each action in each state: check-in, security, shop, rest, food and toilet."""

    probabilities: np.ndarray
    name: str = "custom"

    def __post_init__(self) -> None:
        table = self.probabilities
        if (
            table.shape != (STATES, ACTIONS)
            or not (table >= 0).all()
            or not np.allclose(table.sum(axis=1), 1)
        ):
            raise InputError(
                f"A behaviour needs {STATES} rows of {ACTIONS} probabilities, each row adding up to 1."
            )
        if table[~_allowed()].any():
            raise InputError(
                "A behaviour may choose check-in or security only at that stage. Set the others to 0."
            )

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
        weights = weights.reshape(STATES, ACTIONS) * _allowed()
        return cls(weights / weights.sum(axis=1, keepdims=True), "built-in")

    @classmethod
    def of(cls, given: "PathLike | Behaviour | None") -> "Behaviour":
        """The one given, or the one in a file, or else the built-in one."""
        if isinstance(given, Behaviour):
            return given
        return cls.built_in() if given is None else cls.load(given)

    def save(self, path: PathLike) -> None:
        """Write a model file."""
        save_model(
            path,
            {"probabilities": self.probabilities},
            kind=_KIND,
            version=_FORMAT,
            details={"name": self.name},
        )

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a model file."""
        arrays, details = load_model(path, kind=_KIND, version=_FORMAT)
        try:
            return cls(arrays["probabilities"], str(details["name"]))
        except (KeyError, InputError) as error:
            raise InputError(f"{path}: the policy table is damaged. Save the model again.") from error


def _allowed() -> np.ndarray:
    stage = np.unravel_index(np.arange(STATES), STATE_SHAPE)[0]
    allowed = np.ones((STATES, ACTIONS), bool)
    allowed[:, CHECKIN], allowed[:, SECURITY] = stage == TO_CHECK_IN, stage == TO_SECURITY
    return allowed
