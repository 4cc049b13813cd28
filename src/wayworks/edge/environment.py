"""The paper's decision problem as a Gymnasium environment, with the true optimum on hand.

>>> gymnasium.make("wayworks.edge.environment:wayworks/Offloading-v0", devices=10)
"""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box

from wayworks.common.errors import InputError
from wayworks.common.files import PathLike
from wayworks.edge.learning.joint import STATE_FEATURES, allocation_of, state_of
from wayworks.edge.model import outcome
from wayworks.edge.network.world import World
from wayworks.edge.settings import Scenario
from wayworks.edge.solver import solve

ID = "wayworks/Offloading-v0"
_USUAL_SLOTS = 50


class Offloading(gymnasium.Env[np.ndarray, np.ndarray]):
    """Each step is a slot with new devices and tasks, and its reward is minus their total delay in seconds.

    An action has a row for each device, flattened: a score for staying local and for each node, then its
    claims on bandwidth and CPU. Claims are scaled to the nodes' capacities, so every action is feasible.

    Args:
        scenario: A scenario file, or its keys. Unless given, the paper's network.
        devices: How many, in place of the scenario's.
        optimum: Whether each step's info has `optimum_s`, the best decision's mean delay.
    """

    def __init__(
        self,
        scenario: PathLike | Mapping[str, Any] | Scenario | None = None,
        *,
        devices: int | None = None,
        optimum: bool = False,
    ) -> None:
        self.world = World.of(Scenario.opened(scenario).with_devices(devices)).with_chosen_nodes()
        self._tells_optimum = optimum
        count, options = self.world.device_count, self.world.nodes.height + 1
        self.observation_space = Box(-1, 1, (count * options * STATE_FEATURES,), np.float32)
        self.action_space = Box(-1, 1, (count * (options + 2),), np.float32)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        super().reset(seed=seed)
        self._slots_done = 0
        return self._next_slot(), {}

    def step(self, action: np.ndarray) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        if np.shape(action) != self.action_space.shape or np.isnan(action).any():
            raise InputError(f"An action is an array of numbers with the shape {self.action_space.shape}.")
        result = outcome(
            self.slot, allocation_of(self.slot, np.reshape(action, (self.world.device_count, -1)))
        )
        info = {
            "mean_delay_s": float(result.delay_s.mean()),
            "late": int(result.late.sum()),
            "over_energy": int(result.over_energy.sum()),
        }
        info |= {"optimum_s": self.optimum()} if self._tells_optimum else {}
        self._slots_done += 1
        return (
            self._next_slot(),
            -float(result.delay_s.sum()),
            False,
            self._slots_done >= (self.world.scenario.slots or _USUAL_SLOTS),
            info,
        )

    def optimum(self) -> float:
        """The least mean delay of the slot that is waiting, which the reward aims at.

        On large networks, a bound on it.
        """
        return solve(self.slot.without_limits(), thorough=False).bound_s

    def _next_slot(self) -> np.ndarray:
        self.slot = self.world.draw_slots(self.np_random, 1)[0]
        return state_of(self.slot).ravel()


gymnasium.register(ID, entry_point=f"{__name__}:Offloading")
