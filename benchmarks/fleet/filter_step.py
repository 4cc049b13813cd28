"""A step with the whole filter beside OSQP: on the fleet's MPC, and on the filter's own small problem."""

from dataclasses import replace
from time import perf_counter

import numpy as np
import osqp
from scipy import sparse

from benchmarks.fleet.central_mpc import fly_centrally
from benchmarks.fleet.scenarios import show_flight
from benchmarks.measuring import seconds
from wayworks.fleet.control import controller_for
from wayworks.fleet.flight import fly
from wayworks.fleet.model import Mission
from wayworks.fleet.model.formation import Formation
from wayworks.fleet.onboard import pilot as onboard
from wayworks.fleet.onboard.rules import MOST_RULES, WANTED

_ROWS = 16  # of rules: nine other vehicles, six walls and a pillar


def replayed(mission: Mission) -> tuple[list[float], list[tuple[np.ndarray, np.ndarray]]]:
    """The seconds of each step of one pilot, and the wish and the rules wherever its filter acted."""
    controller = controller_for(mission)
    log, policy = fly(mission, controller, 0, 0, logged=6).log, controller.policy
    pilot, took, problems = policy.pilot(1), [], []
    for now, states in enumerate(log):
        if now in mission.formation.legs:
            pilot.move_to(mission.formation.legs[now][1, :3])
        heard, rules = policy.leader_message(*mission.leader[now])[None], pilot._room[-MOST_RULES - 1 :]
        own, others, rules[:] = states[1], states[2:], np.nan
        start = perf_counter()
        pilot.step(own, heard, others)
        took.append(perf_counter() - start)
        if pilot.status == "avoiding":
            problems.append((pilot._room[onboard._WORK, :3].copy(), rules[:_ROWS, : WANTED + 1].copy()))
    return took, problems


def filter_by_osqp(problems: list[tuple[np.ndarray, np.ndarray]], bound: np.ndarray) -> list[float]:
    """The seconds to update and solve each, warm-started. The rules are handed to it ready made."""
    upper, solver, took = np.append(np.full(_ROWS, np.inf), bound), osqp.OSQP(), []
    pattern = sparse.csc_matrix(np.vstack([np.ones((_ROWS, 3)), np.eye(3)]))
    solver.setup(sparse.eye(3, format="csc"), np.zeros(3), pattern, -upper, upper, verbose=False)
    for wish, rules in problems:
        entries = np.vstack([np.nan_to_num(rules[:, :3]), np.ones(3)]).T.ravel()
        lower = np.append(np.nan_to_num(rules[:, WANTED], nan=-1e20), -bound)
        start = perf_counter()
        solver.update(q=-wish, l=lower, Ax=entries)
        solver.solve(raise_error=False)
        took.append(perf_counter() - start)
    return took


def main() -> None:
    mission = Mission.of(show_flight())
    took, problems = replayed(mission)
    one, small = np.median(took), np.median(filter_by_osqp(problems, mission.dynamics.bound))
    whole = min(seconds(fly, mission, controller_for(mission), 0, 0) for _ in range(9)) / mission.steps
    swapping = Formation(**vars(mission.formation) | {"start": 2 * mission.offsets})
    central = np.median(fly_centrally(replace(mission, formation=swapping, leader=mission.leader[:200]))[1])
    print(
        f"One pilot's step from Python: {one * 1e6:.2f} µs. All ten, compiled, with their simulation: "
        f"{whole * 1e6:.2f} µs\nOSQP on the ten's MPC, with only the input bounds: {central * 1e6:,.0f} µs, "
        f"{central / (10 * one):,.0f} times ten pilots and {central / whole:,.0f} times the compiled step\n"
        f"OSQP on one vehicle's filter alone: {small * 1e6:.0f} µs, {small / one:.0f} times a pilot and "
        f"{10 * small / whole:.0f} times the compiled step"
    )


if __name__ == "__main__":
    main()
