"""The simulator against queueing theory and beside SimPy, and Melbourne with and without batches."""

from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np

from benchmarks.measuring import DATA
from tests.edge.simpy_model import Network, write_case
from tests.edge.test_events import queue_delay, theory
from wayworks import edge
from wayworks.edge.network.workload import draw_workload
from wayworks.edge.network.world import World
from wayworks.edge.policies import DECIDERS

TASKS = 20_000


def against_theory() -> None:
    for sharing, load in ((sharing, load) for sharing in ("equal", "fcfs") for load in (0.3, 0.7, 0.85)):
        found, expected = queue_delay(sharing, load, 2e6 * load), theory(sharing, load)
        print(
            f"{sharing} at load {load}: {found:.3f} s, theory {expected:.3f} s, {found / expected - 1:+.2%}"
        )


def beside_simpy(folder: Path) -> None:
    """Both start from tables in memory. The least processor time of five turns."""
    scenario, case = write_case(folder, TASKS)
    world, times = World.of(edge.Scenario.of(scenario)), []
    for _ in range(5):
        marks = [process_time()]
        tasks = DECIDERS["greedy"].played(world, draw_workload(world, 0)).state.tasks
        marks.append(process_time())
        results = Network(*case).results
        marks.append(process_time())
        edge.simulate(scenario, policy="greedy")
        times.append(np.diff([*marks, process_time()]))
    ours, theirs, whole = np.min(times, axis=0)
    worst = np.abs(tasks["end"] - tasks["arrival"] - [results[f"T{each}"][0] for each in range(TASKS)]).max()
    print(
        f"{TASKS:,} tasks: {1000 * ours:.1f} ms, SimPy {1000 * theirs:.0f} ms, {theirs / ours:.0f} times; "
        f"{1000 * whole:.0f} ms with reading and tables; delays differ by at most {worst:.1g} s"
    )


def melbourne() -> None:
    folder = DATA / "edge"
    city = {
        "nodes": {"file": folder / "melbourne_sites.csv", "count": 20},
        "devices": {"file": folder / "melbourne_users.csv"},
        "tasks": {"deadline_s": 3, "trace": folder / "azure_arrivals.csv"},
    }
    for policy in ("learned", "rule", "solver"):
        late = [
            edge.simulate(city | more, policy=policy).summary["late_share"] for more in ({}, {"slot_s": 0.1})
        ]
        print(f"Melbourne, {policy}: {late[0]:.2%} late, and {late[1]:.2%} with batches of 0.1 s")


if __name__ == "__main__":
    against_theory()
    with TemporaryDirectory() as scratch:
        beside_simpy(Path(scratch))
    melbourne()
