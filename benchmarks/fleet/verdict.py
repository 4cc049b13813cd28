"""The verdict: how often it is wrong, its delay margin beside theory, and how long 1,000 runs take."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import numpy as np

from benchmarks.measuring import command
from wayworks import fleet
from wayworks.common.declared import RunOptions
from wayworks.fleet.control import controller_for
from wayworks.fleet.flight import fly
from wayworks.fleet.model import Mission
from wayworks.fleet.verdict import judge
from wayworks.fleet.workflow.simulate.margins import delay_margin

TEN_DRONES = """duration_s = 20
vehicle = { dimensions = 3, input_bound = 4, lag_s = 0.1, sensor_noise = 0.002 }
followers = { count = 10, ring_m = 1.5 }
leader = { points = [[0, 0, 0, 0], [5, 0, 0, 1], [14, 4, 1, 1], [19, 4, 1, 0]] }
links = { random_trees = 2, delay_s = 0.1, loss = 0.2 }
separation = { distance_m = 0.3 }
[safety]
fence = [[-3, -3, 0], [7, 4, 2]]
obstacles = [{ centre = [0, 2.5], radius_m = 0.3 }]
speed_limit = 2
"""


def known_reliability(share: float) -> Mission:
    """A follower starts within ±1 m at random, and meets the requirements if that is within ±`share`."""
    scenario = {
        "duration_s": 0.02,
        "tolerance": 2,
        "vehicle": {"dimensions": 1},
        "followers": {"count": 1, "start_spread": 1},
        "links": {"random_trees": 1},
        "requirements": {"peak_error": share, "settle_s": 0},
    }
    return Mission.of(fleet.Scenario.of(scenario))


def outcomes(share: float, runs: int, seeds: int) -> Counter[str]:
    mission = known_reliability(share)
    controller = controller_for(mission)
    return Counter(
        judge(mission, [fly(mission, controller, seed, number).figures for number in range(runs)]).outcome
        for seed in range(seeds)
    )


def delay_margins(position_gain: float, velocity_gain: float, weight: float) -> tuple[float, float]:
    """As found, and by theory, for two followers that hear the leader, and each other with this weight.

    With C = kp + kv·s, the loop's poles solve s² + (1 + weight)·C = ±weight·C·exp(-s·delay).
    """
    scenario = {
        "duration_s": 600,
        "step_s": 0.002,
        "vehicle": {"dimensions": 1},
        "followers": {"start": [[0.05], [0]]},
        "links": {"graphs": [[[0, 1], [0, 2], [1, 2, weight], [2, 1, weight]]]},
        "controller": {"name": "gains", "gains": [position_gain, velocity_gain]},
    }
    s = 1j * np.linspace(0.01, 50, 500_000)
    control = position_gain + velocity_gain * s
    loop = weight * control / (s**2 + (1 + weight) * control)
    crossings = np.flatnonzero(np.diff(np.abs(loop) > 1))
    exact_s = (np.angle(loop[crossings]) % np.pi / s[crossings].imag).min()
    mission = Mission.of(fleet.Scenario.of(scenario))
    return delay_margin(mission, controller_for(mission), RunOptions())["delay_s"], float(exact_s)


def main() -> None:
    with TemporaryDirectory() as folder:
        (scenario := Path(folder, "ten.toml")).write_text(TEN_DRONES)
        fleet.simulate(scenario, runs=1)
        start, used = perf_counter(), process_time()
        verdict = fleet.simulate(scenario, runs=1000).summary["verdict"]
        print(
            f"1,000 runs of ten, 20 s each: {verdict}, "
            f"{perf_counter() - start:.1f} s, {process_time() - used:.1f} s of CPU"
        )
        took, _ = command("fleet", "simulate", scenario, "--runs", 1000, "--out", Path(folder, "out"))
        print(f"The same by the command, with its start and report: {took:.1f} s")
    for share, runs, wrong in ((0.945, 59, "passes"), (0.955, 59, "fails")):
        print(
            f"Reliability {share}, {runs} runs: "
            f"{outcomes(share, runs, 1000)[wrong]} of 1,000 seeds say {wrong}"
        )
    for gains in ((4, 1, 2), (10, 1, 1), (6, 1.5, 4)):
        found, exact = delay_margins(*gains)
        print(
            f"Gains and weight {gains}: a delay margin of {found} s, "
            f"{exact:.4f} s by theory, {found / exact - 1:+.1%}"
        )


if __name__ == "__main__":
    main()
