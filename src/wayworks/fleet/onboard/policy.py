"""A policy, and its file."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from wayworks.common.errors import InputError
from wayworks.common.files import PathLike, write_whole
from wayworks.common.models import Arrays, model_bytes, opened_model
from wayworks.fleet.onboard.law import LAW, MAX_OBSTACLES
from wayworks.fleet.onboard.pilot import Pilot, nose_states
from wayworks.fleet.onboard.rules import BRAKING_SHARE

_KIND, _FORMAT = "fleet policy", 2


def usual_timeout_s(period_s: float, step_s: float) -> float:
    """How long a follower may hear nothing before it takes the link for lost."""
    return max(0.5, 5 * period_s, 20 * step_s)


@dataclass(frozen=True, eq=False, repr=False)
class Policy:
    """One law for every follower. `pilot` makes the step for one of them."""

    law: np.ndarray  # one record of `LAW`
    offsets: np.ndarray  # (agent, state), the leader's first
    placing: np.ndarray  # (state, axis): the whole state that goes with a position
    a: np.ndarray  # of the vehicle that it was made for
    b: np.ndarray

    def pilot(self, follower: int | None = None, *, offset: Any = None) -> Pilot:
        """For a follower of the scenario, counting from 1, or for any other place in the formation."""
        if offset is None:
            if follower not in range(1, len(self.offsets)):
                raise InputError(f"Give a follower from 1 to {len(self.offsets) - 1}, or an offset.")
            offset = self.offsets[follower][self.law["positions"][0, : self.placing.shape[1]]]
        return Pilot(self.law, offset)

    def leader_message(self, state: Any, rate: Any = None) -> np.ndarray:
        """What the leader broadcasts.

        `rate` is its state's rate of change: for integrators, velocity then acceleration. With none, it is
        taken to keep the velocity that its state holds. A state of positions alone holds none.
        """
        size = len(self.a)
        if self.law["look_ahead_m"][0] and np.shape(state) == (3,):
            state = nose_states(self.law, np.asarray(state, float))
        if np.shape(state) != (size,) or np.shape(rate) not in ((), (size,)):
            raise InputError(f"The leader's state and its rate are {size} numbers each.")
        rate = self._cruising @ state if rate is None else np.broadcast_to(rate, size)
        message = np.concatenate([state, state, rate, [0.0, 0.0]])
        if not np.isfinite(message).all():
            raise InputError("The leader's state and its rate must be finite.")
        return message

    @cached_property
    def _cruising(self) -> np.ndarray:
        """From a state to its rate, under the input that comes nearest to keeping its velocity."""
        inputs = np.linalg.lstsq(np.hstack([self.b, -self.placing]), -self.a)[0][: self.b.shape[1]]
        return (self.a + self.b @ inputs).round(12)

    def to_bytes(self) -> bytes:
        """The contents of its file."""
        arrays = {name: self.law[name] for name in LAW.names or ()}
        arrays |= {"offsets": self.offsets, "placing": self.placing, "a": self.a, "b": self.b}
        return model_bytes(arrays, kind=_KIND, version=_FORMAT, details={})

    def save(self, path: PathLike) -> None:
        """Write it as safetensors."""
        write_whole(path, self.to_bytes())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Open a saved policy. No code in the file is run."""
        with opened_model(path, kind=_KIND, version=_FORMAT) as (arrays, _):
            law = np.zeros(1, LAW)
            fields = arrays if "fence" in arrays else _added_since_format_1(arrays) | arrays
            for name in LAW.names or ():
                law[name] = fields[name]
            if (law["states"][0], law["inputs"][0]) != arrays["b"].shape:
                raise ValueError("its sizes disagree")
            if not 0 <= law["obstacle_count"][0] <= MAX_OBSTACLES:
                raise ValueError("it has too many obstacles")
            return cls(law, arrays["offsets"], arrays["placing"], arrays["a"], arrays["b"])

    def __repr__(self) -> str:
        return f"<Policy of {self.b.shape[0]} states and {self.b.shape[1]} inputs>"


def _added_since_format_1(arrays: Arrays) -> dict[str, Any]:
    """Format 1 knows no lag, floor, fence or obstacles, and keeps only integrators apart."""
    (states, axes), resting = arrays["placing"].shape, np.zeros(LAW["resting"].shape)
    resting[:states, :axes] = arrays["placing"]
    step_s, delay_s = float(arrays["step_s"][0]), float(arrays["delay_s"][0])
    return (
        dict.fromkeys(
            ("direction", "obstacle_count", "obstacles", "lag_s", "headway_s", "look_ahead_m", "margin_m"), 0
        )
        | {
            "order": 2 if arrays["velocities"][0, 0] >= 0 else int(arrays["sensing_m"][0] > 0),
            "responses": -1,
            "timeout_s": usual_timeout_s(step_s, step_s),
            "detour_s": (len(arrays["offsets"]) - 1) * (delay_s + step_s),
            "distance_m": arrays["aimed_m"] / 2,  # it kept only the distance with its margin
            "speed_limit": np.inf,
            "braking": BRAKING_SHARE * arrays["bound"][0, : arrays["b"].shape[1]].min(),
            "fence": [[-np.inf], [np.inf]],
            "resting": resting,
        }
    )
