"""A trained policy, and its file."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from wayworks.common.files import PathLike, write_whole
from wayworks.common.layers import Weights
from wayworks.common.models import model_bytes, opened_model
from wayworks.edge.learning.actors import joint_outputs, option_scores
from wayworks.edge.learning.joint import allocation_of, state_of
from wayworks.edge.learning.realtime import joint_choice
from wayworks.edge.learning.sequential import Turns
from wayworks.edge.model import Allocation, Slot
from wayworks.edge.solver import allocate

ACTOR_CRITICS = ("edrl-device", "edrl", "ddpg")
LEARNERS = (*ACTOR_CRITICS, "cem")
_KIND, _FOR_SLOTS, _FOR_REAL_TIME = "edge policy", 1, 2  # its formats


@dataclass(frozen=True, eq=False, repr=False)
class Policy:
    """What `train` makes. It decides for any number of devices and nodes."""

    method: str
    actor: Weights
    in_real_time: bool = False  # whether it decides a task as it comes, rather than a slot

    def choice(self, options: np.ndarray) -> tuple[Any, ...]:
        """An actor-critic's answer to one task, in real time."""
        if self.method == "edrl-device":
            return (option_scores(self.actor, options).argmax(),)
        return joint_choice(np.tanh(joint_outputs(self.actor, options[None])[0][0]))

    def allocation(self, slot: Slot) -> Allocation:
        """For one slot."""
        return self.allocations(slot[None])[0]

    def allocations(self, slots: Slot) -> list[Allocation]:
        """For stacked slots."""
        if self.method != "edrl-device":
            joint = allocation_of(slots, np.tanh(joint_outputs(self.actor, state_of(slots))[0]))
            return list(map(Allocation, *joint))
        turns = Turns(slots)
        while not turns.done:
            turns.take(option_scores(self.actor, turns.state()).argmax(axis=1))
        return [allocate(slots[case], node) for case, node in enumerate(turns.node)]

    def to_bytes(self) -> bytes:
        """The contents of its file."""
        details = {"method": self.method} | ({"in_real_time": True} if self.in_real_time else {})
        version = _FOR_REAL_TIME if self.in_real_time else _FOR_SLOTS
        return model_bytes(self.actor, kind=_KIND, version=version, details=details)

    def save(self, path: PathLike) -> None:
        """Write it as safetensors."""
        write_whole(path, self.to_bytes())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Open a saved policy. No code in the file is run."""
        with opened_model(path, kind=_KIND, version=_FOR_REAL_TIME) as (arrays, details):
            return cls(details["method"], arrays, details.get("in_real_time", False))

    def __repr__(self) -> str:
        return f"<Policy {self.method}>"
