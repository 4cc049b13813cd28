"""One run from start to end, and its figures."""

from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np

from wayworks.common.parallel import stop_if_abandoned
from wayworks.fleet.control import Controller, Tuner
from wayworks.fleet.flight.figures import figures_of
from wayworks.fleet.flight.preparing import fleet_of, run_of
from wayworks.fleet.flight.quadrotors import Quadrotors
from wayworks.fleet.flight.records import Fleet, Run
from wayworks.fleet.flight.steps import advance
from wayworks.fleet.model import Mission

_RESTING_STEPS = 10  # between looks at the predicted cost, once it is low
_VEHICLE_STEPS_A_CALL = 500_000


@dataclass(frozen=True, eq=False)
class Flight:
    """What is kept of one run."""

    figures: dict[str, Any]
    mse: np.ndarray  # (2, follower, state): against the leader, and against each signal's own last value
    modes: np.ndarray
    log: np.ndarray  # (step, agent): the state, the input, and perhaps the memory
    headings: np.ndarray  # (step, agent), beside the log
    worst: np.ndarray  # at each step that is logged, the largest position error
    tuning_s: list[float]  # that each tuning step took


def fly(mission: Mission, controller: Controller, seed: int, number: int, *, logged: int = 0) -> Flight:
    """A run's links and starts depend only on the seed and its number."""
    fleet = fleet_of(mission, controller)
    run = run_of(mission, fleet, np.random.default_rng([seed, 1, number]), logged)
    tuner = controller.make_tuner(np.random.default_rng([seed, 2, number])) if controller.make_tuner else None
    plant = Quadrotors(run.states[1:]) if mission.scenario.vehicle.plant == "quadrotor" else None
    now, tuning_s = 0, []
    while now <= mission.steps:
        stop_if_abandoned()
        leg_end = begin_leg(mission, fleet, run, now)
        stride = _VEHICLE_STEPS_A_CALL // len(run.states) + 1
        if tuner:
            errors, start = _errors(fleet, run).ravel(), perf_counter()
            stride = _RESTING_STEPS
            if np.abs(errors).max() < fleet.setups["runaway"][0] and _is_off(
                mission, tuner, errors, run.modes[now]
            ):
                tuner.tune(errors, run.modes[now])
                tuning_s.append(perf_counter() - start)
                stride = 1
            fleet.gains[:] = tuner.gain
        end = min(now + (1 if plant else stride), leg_end)
        if (now := advance(fleet, run, now, end, plant is None)) < end:
            break
        if plant and now <= mission.steps:
            plant.move(run.states[1:], run.commands[1:], mission.dynamics.step_s)
    if logged:
        run.log[:, 0, : run.states.shape[1]] = mission.leader[:, 0]
    last, (mean, mse) = _errors(fleet, run), run.sums[:, 1:] / max(now, 1)
    settled_mse = mse - 2 * last * mean + last**2 if now > mission.steps else mse
    return Flight(
        figures_of(mission, run, now),
        np.array([mse, settled_mse]),
        run.modes[: min(now, len(run.log))].copy(),
        run.log[:now],
        run.headings[:now],
        run.worst[: min(now, len(run.log)), 0].copy(),
        tuning_s,
    )


def begin_leg(mission: Mission, fleet: Fleet, run: Run, now: int) -> int:
    """Give the followers their new places if a move is due. Returns the step at which this leg ends."""
    legs = mission.formation.legs
    if now in legs:
        size, is_holding = fleet.offsets.shape[1], run.memories[:, -2] == np.inf
        run.memories[is_holding, size : 2 * size] += (fleet.offsets - legs[now])[is_holding]
        fleet.offsets[:] = legs[now]
    return next((first for first in legs if first > now), mission.steps + 1)


def _errors(fleet: Fleet, run: Run) -> np.ndarray:
    """In a platoon, each is to the vehicle before."""
    law, places = fleet.laws[0], run.states - fleet.offsets
    if not law["headway_s"]:
        return places[1:] - places[0]
    errors = np.diff(places, axis=0)
    errors[:, law["positions"][0]] += law["headway_s"] * run.states[1:, law["velocities"][0]]
    return errors


def _is_off(mission: Mission, tuner: Tuner, errors: np.ndarray, mode: int) -> bool:
    """Whether the gain still needs tuning."""
    is_outside = np.abs(errors).max() > mission.scenario.tolerance
    return is_outside or tuner.predicted_cost(errors, mode) > mission.scenario.controller.stop_below
