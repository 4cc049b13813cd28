"""The learners on the paper's slots, against the optimum."""

from time import perf_counter

import numpy as np

from wayworks import edge
from wayworks.edge.learning import sequential
from wayworks.edge.model import Slot, outcome
from wayworks.edge.network.world import World
from wayworks.edge.solver import allocate, solve

CASES = 500


def mean_delay(slots: Slot, allocations: list) -> float:
    return np.mean([outcome(slots[case], each).delay_s.mean() for case, each in enumerate(allocations)])


def by_rule(slots: Slot, knock_on: float) -> list:
    """`edrl-device`'s features with no learning: the saving, less so much of its cost to waiting tasks."""
    turns = sequential.Turns(slots)
    while not turns.done:
        state = turns.state()
        scores = state[..., sequential.SAVING] - knock_on * state[..., sequential.KNOCK_ON]
        turns.take(np.where(state[..., sequential.ALLOWED], scores, -np.inf).argmax(axis=1))
    return [allocate(slots[case], node) for case, node in enumerate(turns.node)]


def main() -> None:
    edge.train(rounds=1)
    for devices in (10, 30):
        slots = World.of(edge.Scenario().with_devices(devices)).draw_slots(np.random.default_rng(2027), CASES)
        best, rows = mean_delay(slots, [solve(slots[case]).allocation for case in range(CASES)]), {}
        for seed, method in (
            (s, m) for s in range(3) for m in ["edrl-device", *("edrl", "ddpg") * (devices == 10)]
        ):
            start = perf_counter()
            policy = edge.train(method=method, devices=devices, seed=seed).policy
            took = perf_counter() - start
            rows.setdefault(method, []).append((mean_delay(slots, policy.allocations(slots)), took))
        rows |= {
            f"rule with knock-on {each}": [(mean_delay(slots, by_rule(slots, each)), 0)] for each in (0, 1)
        }
        for name, runs in rows.items():
            gaps = ", ".join(f"{delay / best - 1:.2%}" for delay, _ in runs)
            print(f"{devices} devices, {name}: {gaps}; {np.mean(runs, axis=0)[1]:.0f} s", flush=True)


if __name__ == "__main__":
    main()
