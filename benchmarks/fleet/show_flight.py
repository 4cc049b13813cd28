"""Ten of RotorPy's Crazyflies take off, pass a pillar, swap places and land, with 100 ms delay and 20% loss.

All the runs are flown at once by RotorPy's batched vehicle, which needs PyTorch. They have no ground to stop
them, so any dip below the floor shows. Arguments: the count of runs, and the seed.
"""

import sys
from typing import Any

import numpy as np
import polars as pl
import torch
from rotorpy.vehicles.crazyflie_params import quad_params
from rotorpy.vehicles.multirotor import BatchedMultirotor, BatchedMultirotorParams

from benchmarks.fleet.scenarios import show_flight
from wayworks.fleet.control import controller_for
from wayworks.fleet.flight.figures import figures_of
from wayworks.fleet.flight.preparing import fleet_of, run_of
from wayworks.fleet.flight.quadrotors import hovering, thrusts
from wayworks.fleet.flight.runs import begin_leg
from wayworks.fleet.flight.steps import advance
from wayworks.fleet.model import Mission
from wayworks.fleet.verdict import faults_of


def fly_together(missions: list[Mission], seed: int) -> list[dict[str, Any]]:
    fleets = [fleet_of(each, controller_for(each)) for each in missions]
    runs = [
        run_of(mission, fleet, np.random.default_rng([seed, 1, number]), 0)
        for number, (mission, fleet) in enumerate(zip(missions, fleets, strict=True))
    ]
    starts = [hovering(each, quad_params) for run in runs for each in run.states[1:]]
    state = {name: torch.tensor(np.array([each[name] for each in starts])) for name in starts[0]}
    count, cpu, everyone = len(starts), torch.device("cpu"), torch.arange(len(starts))
    params = BatchedMultirotorParams([quad_params] * count, count, cpu)
    plant = BatchedMultirotor(params, count, state, cpu, control_abstraction="cmd_acc", integrator="rk4")
    for now in range(missions[0].steps + 1):
        for mission, fleet, run in zip(missions, fleets, runs, strict=True):
            begin_leg(mission, fleet, run, now)
            if advance(fleet, run, now, now + 1, False) == now:
                raise RuntimeError(f"A run diverged at step {now}.")
        command = torch.tensor(thrusts(np.concatenate([run.commands[1:] for run in runs])))
        state = plant.step(state, {"cmd_acc": command}, missions[0].dynamics.step_s, everyone)
        moved = np.hstack([state["x"].numpy(), state["v"].numpy()]).reshape(len(runs), -1, 6)
        for run, states in zip(runs, moved, strict=True):
            run.states[1:] = states
    return [figures_of(each, run, each.steps + 1) for each, run in zip(missions, runs, strict=True)]


def main(count: int = 100, seed: int = 0) -> None:
    """Each run has its own two trees of links."""
    missions = [Mission.of(show_flight(plant="quadrotor"), seed=seed + each) for each in range(count)]
    with torch.inference_mode():
        found = fly_together(missions, seed)
    faults, runs = [faults_of(*each) for each in zip(missions, found, strict=True)], pl.DataFrame(found)
    print(
        f"{count} runs: {sum('fence' in each for each in faults)} breach the floor, fence or pillar, "
        f"{sum('separation' in each for each in faults)} the separation and "
        f"{sum('speed' in each for each in faults)} the speed limit; {runs['consensus_s'].count()} land in "
        f"place, and {faults.count([])} meet every requirement. Least separation "
        f"{runs['least_separation'].min():.3f} m, least clearance {runs['least_clearance'].min():.4f} m, top "
        f"speed {runs['top_speed'].max():.2f} m/s; {runs['unsafe_steps'].sum()} unsafe vehicle-steps"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
