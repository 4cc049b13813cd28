"""`policy` and `lqr` beside centralised MPC, on graphs and starts that training never saw."""

from timeit import repeat

import numpy as np

from benchmarks.fleet.central_mpc import fly_centrally
from benchmarks.fleet.scenarios import on_graphs, varied
from benchmarks.measuring import seconds
from wayworks import fleet
from wayworks.fleet.control import controller_for
from wayworks.fleet.flight import fly
from wayworks.fleet.model import Mission

CONDITIONS = {"clean": {}, "50 ms, 20% lost": {"delay_s": 0.05, "loss": 0.2}}


def case(followers: int, seed: int, **links: float) -> fleet.Scenario:
    return varied(on_graphs(followers, seed, random_trees=2, **links), duration_s=5, runs=10)


def costs(followers: int, cases: int) -> None:
    seeds = range(100, 100 + cases)
    best, took = zip(
        *(fly_centrally(Mission.of(case(followers, seed), seed=seed)) for seed in seeds), strict=True
    )
    for condition, links in CONDITIONS.items():
        policy = fleet.train(case(followers, 0, **links)).policy
        for name, controller, relay in (
            ("policy", policy, True),
            ("lqr", "lqr", True),
            ("lqr, no relay", "lqr", False),
        ):
            scenarios = {
                seed: case(followers, seed, **links).changed("controller", relay=relay) for seed in seeds
            }
            cost = sum(
                fleet.simulate(each, controller=controller, seed=seed).summary["cost"]
                for seed, each in scenarios.items()
            )
            print(
                f"{followers} followers, {condition}, {name}: {cost / sum(best) - 1:.2%} over centralised MPC"
            )

    mission = Mission.of(varied(case(followers, 0), duration_s=250))
    controller, pilot, state = controller_for(mission, policy), policy.pilot(1), np.ones(2)
    messages, theirs = policy.leader_message(np.zeros(2))[None], np.median(took)
    whole = min(seconds(fly, mission, controller, 0, 0) for _ in range(5)) / mission.steps
    one = min(repeat(lambda: pilot.step(state, messages), number=10_000, repeat=5)) / 10_000
    print(
        f"A step of OSQP: {theirs * 1e6:,.0f} µs. The whole fleet's, with its simulation: {whole * 1e6:.2f} "
        f"µs, {theirs / whole:,.0f} times. One pilot's from Python: {one * 1e6:.2f} µs, {theirs / one:,.0f} "
        "times"
    )


def with_lag() -> None:
    """LQR's gain knows nothing of the lag, and training does."""
    for lag_s in (0, 0.3):
        scenario = {
            "vehicle": {"dimensions": 1, "lag_s": lag_s},
            "followers": {"count": 4, "start_spread": 1},
            "links": {"random_trees": 2},
            "cost": {"input": 0.01},
        }
        print(f"A lag of {lag_s} s: {fleet.train(scenario).summary['cost_over_lqr']:+.1%} over lqr's cost")


if __name__ == "__main__":
    with_lag()
    costs(4, 30)
    costs(32, 6)
