"""Laying a mission and its controller out for the kernels."""

import numpy as np

from wayworks.common.errors import InputError
from wayworks.fleet.control import Controller
from wayworks.fleet.flight.records import SETUP, TALLY, TERM, Fleet, Run
from wayworks.fleet.flight.sweep import DIRECTION
from wayworks.fleet.model import Mission
from wayworks.fleet.model.formation import nearest_pair
from wayworks.fleet.onboard.cycle import PRIVATE
from wayworks.fleet.onboard.law import MAX_STATES
from wayworks.fleet.onboard.rules import MOST_RULES, RULE_WIDTH, SLACK_M

_MOST_DRAWS = 200
_RUNAWAY = 1e4  # times the mission's own size
_EVENT_FLOOR = 0.02  # of the tolerance: with none, a fleet at rest would broadcast at every step


def fleet_of(mission: Mission, controller: Controller) -> Fleet:
    """What every run of this mission and controller has in common."""
    dynamics, links, scenario, setups = mission.dynamics, mission.links, mission.scenario, np.zeros(1, SETUP)
    size = (
        1
        + np.abs(mission.start - mission.offsets - mission.start[0]).max()
        + max(np.abs(each - mission.offsets).max() for each in mission.formation.legs.values())
        + np.ptp(mission.leader[:, 0], axis=0).max()
    )
    setups[0] = (
        links.delay_steps,
        links.period_steps,
        controller.gains is not None,
        links.loss,
        links.burst_s,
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
    law, model = controller.policy.law.copy(), np.hstack([dynamics.a, dynamics.b])
    if controller.gains is not None:  # the paper's law steers by the last states heard, however old
        law["timeout_s"] = np.inf
    return Fleet(
        law,
        setups,
        np.array([(row, column, model[row, column]) for row, column in np.argwhere(model)], TERM),
        np.vstack([dynamics.disturbance, dynamics.sensor_noise, dynamics.state_weights]),
        dynamics.input_weights,
        np.zeros((0, 0, 0)) if controller.gains is None else controller.gains.copy(),
        mission.leader,
        mission.offsets.copy(),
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
    memories[1:, -1] = tallies["least_separation"] = tallies["least_clearance"] = np.inf
    owns, pairs = np.zeros(agents, PRIVATE), fleet.pairs.max() + 1
    owns["heading"], owns["reference"] = mission.formation.headings, np.inf
    streams, logged_steps = rng.integers(2**63, size=3, dtype=np.uint64), mission.steps + 1 if logged else 0
    vehicles = np.arange(mission.requirements.first_body, agents)
    return Run(
        states=start,
        sensed=start.copy(),
        commands=np.zeros((agents, inputs)),
        applied=np.zeros((agents, inputs)),
        memories=memories,
        owns=owns,
        places=np.zeros((agents, 2, 3)),
        phases=rng.integers(mission.links.period_steps, size=agents),
        outages=np.zeros((pairs, 2)),
        broadcasts=np.zeros((2 ** (mission.links.delay_steps + 1).bit_length(), agents, 3 * states + 3)),
        held=np.zeros((pairs, states + 1)),
        disagreement=np.zeros(agents),
        inbox=np.zeros((np.diff(fleet.first_link).max(), 3 * states + 2)),
        rules=np.zeros((MOST_RULES + 1, RULE_WIDTH)),
        work=np.zeros((3, MAX_STATES)),
        order=vehicles[
            np.argsort(start[vehicles][:, positions] @ DIRECTION[: len(positions)], kind="stable")
        ],
        along=np.zeros(agents),
        streams=streams,
        modes=np.full(mission.steps + 1, mission.links.first_mode),
        worst=np.zeros((mission.steps + 1, 2)),
        sums=np.zeros((2, agents, states)),
        tallies=tallies,
        log=np.zeros((logged_steps, agents, logged)),
        headings=np.zeros((logged_steps, agents)),
    )


def _drawn_start(mission: Mission, rng: np.random.Generator) -> np.ndarray:
    spread, positions = mission.scenario.followers.start_spread, list(mission.dynamics.positions)
    fence, first = mission.limits.fence, mission.requirements.first_body
    for _ in range(_MOST_DRAWS):
        start = mission.start.copy()
        if not spread:
            return start
        drawn = start[1:, positions] + rng.uniform(-spread, spread, (len(start) - 1, len(positions)))
        start[1:, positions] = drawn = drawn.clip(*fence)
        if mission.limits.clearance(drawn).min() >= -SLACK_M and not (
            mission.separation
            and nearest_pair(start[:, positions], first=first)[0] < mission.separation.distance_m
        ):
            return start
    raise InputError(
        "With this start_spread, vehicles keep starting in an obstacle, or nearer than the separation "
        "allows. Lower it."
    )
