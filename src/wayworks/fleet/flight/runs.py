"""One run from start to end, and its figures."""

from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np

from wayworks.common.parallel import stop_if_abandoned
from wayworks.fleet.control import Controller, Tuner
from wayworks.fleet.flight.preparing import fleet_of, run_of
from wayworks.fleet.flight.quadrotors import Quadrotors
from wayworks.fleet.flight.records import Run
from wayworks.fleet.flight.steps import advance
from wayworks.fleet.model import Mission

_RESTING_STEPS = 10  # between looks at the predicted cost, once it is low
_VEHICLE_STEPS_A_CALL = 500_000


@dataclass(frozen=True, eq=False)
class Flight:
    figures: dict[str, Any]
    mse: np.ndarray  # (2, follower, state): against the leader, and against each signal's own last value
    modes: np.ndarray
    log: np.ndarray  # (step, agent): the state, the input, and perhaps the memory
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
        stride = _VEHICLE_STEPS_A_CALL // len(run.states) + 1
        if tuner:
            errors, start = _errors(mission, run).ravel(), perf_counter()
            stride = _RESTING_STEPS
            if np.abs(errors).max() < fleet.setups["runaway"][0] and _is_off(
                mission, tuner, errors, run.modes[now]
            ):
                tuner.tune(errors, run.modes[now])
                tuning_s.append(perf_counter() - start)
                stride = 1
            fleet.gains[:] = tuner.gain
        end = min(now + (1 if plant else stride), mission.steps + 1)
        if (now := advance(fleet, run, now, end, plant is None)) < end:
            break
        if plant and now <= mission.steps:
            plant.move(run.states[1:], run.commands[1:], mission.dynamics.step_s)
    if logged:
        run.log[:, 0, : run.states.shape[1]] = mission.leader[:, 0]
    last, (mean, mse) = _errors(mission, run), run.sums[:, 1:] / max(now, 1)
    settled_mse = mse - 2 * last * mean + last**2 if now > mission.steps else mse
    return Flight(
        _figures(mission, run, now, mse),
        np.array([mse, settled_mse]),
        run.modes[:now],
        run.log[:now],
        tuning_s,
    )


def _errors(mission: Mission, run: Run) -> np.ndarray:
    return (run.states - mission.offsets - run.states[0])[1:]


def _is_off(mission: Mission, tuner: Tuner, errors: np.ndarray, mode: int) -> bool:
    """Whether the gain still needs tuning."""
    is_outside = np.abs(errors).max() > mission.scenario.tolerance
    return is_outside or tuner.predicted_cost(errors, mode) > mission.scenario.controller.stop_below


def _figures(mission: Mission, run: Run, done: int, mse: np.ndarray) -> dict[str, Any]:
    """Of a run that diverged, only when it did."""
    tally, step_s = run.tallies[0], mission.dynamics.step_s
    outside = [
        np.flatnonzero(worst > mission.scenario.tolerance)
        for worst in (run.worst[:, 0], run.worst.max(axis=1))
    ]
    times = [
        None if mission.steps in each[-1:] else round(step_s * (int(each.max(initial=-1)) + 1), 9)
        for each in outside
    ]
    figures = {
        "consensus_s": times[0],
        "state_consensus_s": times[1],
        "rms_error": float(np.sqrt(mse[:, mission.dynamics.positions].sum(axis=1).mean())),
        "mse": float(mse.mean()),
        "cost": float(tally["cost"]),
        "effort": float(tally["effort"]),
        "peak_input": float(tally["peak_input"]),
        "least_separation": float(tally["least_separation"]) if len(run.order) > 1 else None,
        "messages_saved": float(1 - tally["sent"] / tally["offered"]) if tally["offered"] else 0.0,
        **{f"{name}_steps": int(tally[name]) for name in ("saturated", "filtered", "unsafe")},
    }
    if done > mission.steps:
        return figures | {"diverged_s": None}
    return dict.fromkeys(figures) | {"diverged_s": round(done * step_s, 9)}
