"""The simulator as a Gymnasium environment.

>>> gymnasium.make("wayworks.edge.environment:wayworks/Offloading-v1")
"""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete

from wayworks.common.errors import InputError
from wayworks.common.files import PathLike
from wayworks.edge import example
from wayworks.edge.network.outages import check_outages
from wayworks.edge.network.workload import draw_workload
from wayworks.edge.network.world import World
from wayworks.edge.settings import Scenario
from wayworks.edge.simulator import ALLOWED, FEATURES, LARGEST_FEATURE, OPTIONS, Episode
from wayworks.edge.workflow.shared.episode_tables import figures_of

ID = "wayworks/Offloading-v1"


class Offloading(gymnasium.Env[np.ndarray, Any]):
    """A step decides the one task that is asking, and plays on until another asks.

    The action is one of seven options: the device, the strongest node, four more nodes, and the cloud. One
    that is not allowed means the device. The observation has each option's `FEATURES`, flattened, so its size
    is the same in any network. An episode's rewards add up to minus its cost: 1 for a late task, 0.25 for one
    over its energy cap, and a little for delay. The last step's info has the figures of `simulate`, which
    meets the same tasks for the same seed.

    Args:
        scenario: A scenario file, or its keys. Unless given, five nodes under bursty, heavy load.
        devices: How many, in place of the scenario's.
    """

    FEATURES = FEATURES

    def __init__(
        self,
        scenario: PathLike | Mapping[str, Any] | Scenario | None = None,
        *,
        devices: int | None = None,
        render_mode: None = None,
    ) -> None:
        settings = Scenario.opened(example.BURSTY if scenario is None else scenario)
        if render_mode is not None:
            raise InputError("The environment draws nothing. Leave out render_mode.")
        if settings.nodes.sharing == "reserved":
            raise InputError("The environment cannot reserve shares. Remove sharing under [nodes].")
        everywhere = World.of(settings.with_devices(devices))
        check_outages(everywhere)
        self.world = everywhere.with_chosen_nodes()
        self.observation_space = Box(
            -LARGEST_FEATURE, LARGEST_FEATURE, (OPTIONS * len(FEATURES),), np.float32
        )
        self.action_space = Discrete(OPTIONS)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        super().reset(seed=seed)
        work = draw_workload(self.world, int(self.np_random.integers(2**32, 2**62)) if seed is None else seed)
        self.episode = Episode(self.world, work, self.world.scenario.nodes.sharing or "solved")
        return self.episode.ask().ravel(), {}

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        episode, before = self.episode, self.episode.cost
        episode.answer(action)
        observation = episode.ask().ravel()
        info = figures_of(episode) if episode.is_done else {}
        return observation, before - episode.cost, episode.is_done, False, info

    def action_masks(self) -> np.ndarray:
        """Which options are allowed."""
        return self.episode.state.options[:, ALLOWED] > 0


gymnasium.register(ID, entry_point=f"{__name__}:Offloading")
