"""Everything that a flight needs but its controller."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wayworks.common.tables import Reading
from wayworks.fleet.model.dynamics import Dynamics
from wayworks.fleet.model.formation import Formation, follower_count
from wayworks.fleet.model.graphs import Links
from wayworks.fleet.model.leader import leader_motion
from wayworks.fleet.model.requirements import Requirements
from wayworks.fleet.model.safety import Limits, Separation, lowest_m, separation_of
from wayworks.fleet.settings import Scenario


@dataclass(frozen=True, kw_only=True, eq=False)
class Mission:
    """A scenario, checked and turned into arrays."""

    scenario: Scenario
    dynamics: Dynamics
    links: Links
    leader: np.ndarray  # (step, 2, state): its state, and that state's rate of change
    formation: Formation
    separation: Separation | None
    limits: Limits
    requirements: Requirements
    findings: tuple[str, ...]  # what the scenario asks that will not be flown as written

    @classmethod
    def of(cls, scenario: Scenario, reading: Reading | None = None, seed: int = 0) -> Self:
        dynamics, count = Dynamics.of(scenario), follower_count(scenario)
        links = Links.of(scenario.links, count, dynamics.step_s, np.random.default_rng([seed, 0]))
        leader, findings = leader_motion(scenario, dynamics, count, reading or Reading())
        formation = Formation.of(scenario, dynamics, links, leader)
        limits = Limits.of(scenario, dynamics, formation, leader)
        if len(dynamics.positions) == 3 and dynamics.order and limits.fence[0, 2] == -np.inf:
            findings.append(
                "There is no floor, since the scenario's own starts or places go down to z = "
                f"{lowest_m(scenario, dynamics, formation, leader):.3g} m. For one, set floor_m under "
                "[safety]."
            )
        return cls(
            scenario=scenario,
            dynamics=dynamics,
            links=links,
            leader=leader,
            formation=formation,
            separation=separation_of(scenario, dynamics, formation, leader),
            limits=limits,
            requirements=Requirements.of(scenario, formation, dynamics.positions, len(leader) - 1),
            findings=tuple(findings),
        )

    @property
    def offsets(self) -> np.ndarray:
        """As (agent, state), the leader's first, before any move."""
        return self.formation.legs[0]

    @property
    def start(self) -> np.ndarray:
        return self.formation.start

    @property
    def steps(self) -> int:
        return len(self.leader) - 1

    @property
    def leader_moves(self) -> bool:
        return bool(self.leader[:, 1].any())

    @property
    def is_random(self) -> bool:
        """Whether one run can differ from the next."""
        links, scenario = self.links, self.scenario
        return bool(
            len(links.graphs) > 1
            or links.loss
            or links.period_steps > 1
            or self.dynamics.sensor_noise.any()
            or scenario.followers.start_spread
            or scenario.controller.name == "nn-mpc"
        )
