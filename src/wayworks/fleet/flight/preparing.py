"""Laying a mission and its controller out for the kernels."""

import numpy as np

from wayworks.common.errors import InputError
from wayworks.fleet.control import Controller
from wayworks.fleet.flight.records import SETUP, TALLY, Fleet, Run
from wayworks.fleet.flight.sweep import DIRECTION
from wayworks.fleet.model import Mission
from wayworks.fleet.model.mission import nearest_pair
from wayworks.fleet.onboard.barrier import MOST_RULES, RULE_WIDTH
from wayworks.fleet.onboard.law import MAX_STATES

_MOST_DRAWS = 200
_RUNAWAY = 1e4  # times the mission's own size
_EVENT_FLOOR = 0.02  # of the tolerance: with none, a fleet at rest would broadcast at every step


def fleet_of(mission: Mission, controller: Controller) -> Fleet:
    dynamics, links, scenario, setups = mission.dynamics, mission.links, mission.scenario, np.zeros(1, SETUP)
    size = (
        1
        + np.abs(mission.start - mission.offsets - mission.start[0]).max()
        + np.ptp(mission.leader[:, 0], axis=0).max()
    )
    setups[0] = (
        links.delay_steps,
        controller.gains is not None,
        links.loss,
        -1 if controller.event_threshold is None else controller.event_threshold,
        _EVENT_FLOOR * scenario.tolerance,
        dynamics.sine,
        dynamics.disturbance_rad_s,
        _RUNAWAY * (size + scenario.followers.start_spread),
    )
    graphs = [graph[np.argsort(graph[:, 1], kind="stable")] for graph in links.graphs]
    agents = links.followers + 1
    starts = np.cumsum([0, *map(len, graphs)])
    senders, receivers, weights = np.concatenate(graphs).T.copy()
    return Fleet(
        controller.policy.law,
        setups,
        dynamics.a,
        dynamics.b,
        np.vstack([dynamics.disturbance, dynamics.sensor_noise, dynamics.state_weights]),
        dynamics.input_weights,
        np.zeros((0, 0, 0)) if controller.gains is None else controller.gains.copy(),
        mission.leader,
        mission.offsets,
        np.array(
            [
                start + np.searchsorted(graph[:, 1], np.arange(agents + 1))
                for start, graph in zip(starts, graphs, strict=False)
            ]
        ),
        senders.astype(np.int64),
        np.unique(senders * agents + receivers, return_inverse=True)[1],
        weights,
        np.cumsum(links.transitions, axis=1),
    )


def run_of(mission: Mission, fleet: Fleet, rng: np.random.Generator, logged: int) -> Run:
    """`logged` is how many numbers to keep of each follower at each step."""
    (states, inputs) = mission.dynamics.b.shape
    agents = len(mission.start)
    positions = list(mission.dynamics.positions)
    start = _drawn_start(mission, rng)
    memories, tallies = np.zeros((agents, 3 * states + 2)), np.zeros(1, TALLY)
    memories[1:, -1] = tallies["least_separation"] = np.inf
    vehicles = np.arange(int(mission.scenario.leader.virtual), agents)
    return Run(
        states=start,
        sensed=start.copy(),
        commands=np.zeros((agents, inputs)),
        memories=memories,
        broadcasts=np.zeros((mission.links.delay_steps + 2, agents, 3 * states + 3)),
        held=np.zeros((fleet.pairs.max() + 1, states + 1)),
        disagreement=np.zeros(agents),
        inbox=np.zeros((np.diff(fleet.first_link).max(), 3 * states + 2)),
        rules=np.zeros((MOST_RULES + 1, RULE_WIDTH)),
        spare=np.zeros((2, MAX_STATES)),
        order=vehicles[
            np.argsort(start[vehicles][:, positions] @ DIRECTION[: len(positions)], kind="stable")
        ],
        along=np.zeros(agents),
        streams=rng.integers(2**63, size=3, dtype=np.uint64),
        modes=np.full(mission.steps + 1, mission.links.first_mode),
        worst=np.zeros((mission.steps + 1, 2)),
        sums=np.zeros((2, agents, states)),
        tallies=tallies,
        log=np.zeros((mission.steps + 1 if logged else 0, agents, logged)),
    )


def _drawn_start(mission: Mission, rng: np.random.Generator) -> np.ndarray:
    spread, positions = mission.scenario.followers.start_spread, list(mission.dynamics.positions)
    for _ in range(_MOST_DRAWS):
        start = mission.start.copy()
        start[1:, positions] += rng.uniform(-spread, spread, (len(start) - 1, len(positions)))
        if not (spread and mission.separation):
            return start
        gap_m, _ = nearest_pair(start[:, positions], first=int(mission.scenario.leader.virtual))
        if gap_m >= mission.separation.distance_m:
            return start
    raise InputError(
        "With this start_spread, vehicles keep starting nearer than the separation allows. Lower it."
    )
