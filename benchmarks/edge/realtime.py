"""Every policy under bursty, heavy load, on seeds that neither training nor tuning saw.

Name some of `rules`, `ours`, `ppo` and `elsewhere` to run only those.
"""

import sys
from collections.abc import Callable
from itertools import product
from time import process_time

import gymnasium
import numpy as np
from scipy import stats

from wayworks import edge
from wayworks.edge import example
from wayworks.edge.network.workload import draw_workload
from wayworks.edge.network.world import World
from wayworks.edge.policies import DECIDERS, Decider, decider_of, toll_rule
from wayworks.edge.simulator import SAVING
from wayworks.edge.workflow.train.in_real_time import score

TUNING, UNSEEN = range(500, 505), range(2000, 2010)
PPO_STEPS = 100_000
SCENARIO = edge.Scenario.opened(example.BURSTY)
ELSEWHERE = {
    "light load": SCENARIO.changed("tasks", rate_per_s=1),
    "overload": SCENARIO.changed("tasks", rate_per_s=15),
    "a cloud, and weak nodes": SCENARIO.changed("nodes", cpu_ghz=3).model_copy(
        update={"cloud": edge.Scenario.of({"cloud": {}}).cloud}
    ),
    "20 devices": SCENARIO.with_devices(20),
    "a deadline of 1.5 s": SCENARIO.changed("tasks", deadline_s=1.5),
    "a deadline of 10 s": SCENARIO.changed("tasks", deadline_s=10, rate_per_s=12),
    "small tasks": SCENARIO.changed(
        "tasks", data_mbit=(0.1, 1), megacycles=(20, 400), deadline_s=0.1, rate_per_s=150
    ).model_copy(update={"duration_s": 60}),
}


def scores(decider: Decider, seeds: range = UNSEEN, scenario: edge.Scenario = SCENARIO) -> dict[str, float]:
    world = World.of(scenario)
    return score(world, decider, [draw_workload(world, seed) for seed in seeds])


def show(name: str, decider: Decider, took: float = 0) -> None:
    found, solver = scores(decider), scores(DECIDERS["solver"])
    late = found["late_share"]
    print(
        f"{name}: {late:.2%} late, {1 - late / solver['late_share']:.0%} fewer than the solver; "
        f"{found['over_energy']:.0f} over their cap; {found['mean_delay_s']:.2f} s; cost "
        f"{found['cost']:.4f}; {took:.0f} s of training",
        flush=True,
    )


def rules() -> None:
    tolls = product((0.3, 0.7, 1.3, 2, 3, 5), (0, 0.2, 0.4, 0.7, 1.2, 2))
    best = min(tolls, key=lambda each: scores(toll_rule(*each), TUNING)["late_share"])
    show(f"the rule, tuned to {best}", toll_rule(*best))
    for name in ("solver", "greedy", "local", "learned"):
        show(name, decider_of(name))
    pair = decider_of("learned"), toll_rule(*best)
    late = np.array([[scores(each, range(seed, seed + 1))["late_share"] for each in pair] for seed in UNSEEN])
    low, high = stats.ttest_rel(*late.T).confidence_interval()
    print(f"learned less the rule: a 95% interval of {100 * low:+.2f} to {100 * high:+.2f} points")


def ours() -> None:
    for method in ("cem", "edrl-device", "edrl", "ddpg"):
        start = process_time()
        policy = edge.train(SCENARIO, method=method, threads=1).policy
        show(method, decider_of(policy), process_time() - start)


class SavingAsReward(gymnasium.Wrapper):
    """The reward that our actor-critics learn from."""

    def step(self, action: int) -> tuple:
        saving = self.unwrapped.episode.state.options[action, SAVING]
        observation, _, *rest = self.env.step(action)
        return observation, saving, *rest


def as_function(model: object) -> Callable:
    return lambda observation: model.predict(observation, deterministic=True)[0]


def ppo() -> None:
    import torch
    from stable_baselines3 import PPO
    from stable_baselines3.common.env_checker import check_env
    from stable_baselines3.common.env_util import make_vec_env

    torch.set_num_threads(1)
    check_env(edge.Offloading())
    for name, wrapper in {"the environment's reward": None, "the saving": SavingAsReward}.items():
        start, environments = (
            process_time(),
            make_vec_env(edge.Offloading, 16, seed=100, wrapper_class=wrapper),
        )
        model = PPO(
            "MlpPolicy", environments, n_steps=128, batch_size=256, gamma=0.9, learning_rate=1e-3, seed=100
        )
        model.learn(PPO_STEPS)
        took = process_time() - start
        show(f"Stable-Baselines3's PPO on {name}", decider_of(as_function(model)), took)


def elsewhere() -> None:
    for name, scenario in ELSEWHERE.items():
        found = {
            each: scores(decider_of(each), UNSEEN[:3], scenario) for each in ("learned", "rule", "solver")
        }
        figures = (
            f"{policy} {row['late_share']:.2%}, {row['mean_delay_s']:.3g} s" for policy, row in found.items()
        )
        print(f"{name}: {'; '.join(figures)}", flush=True)


if __name__ == "__main__":
    for part in (rules, ours, ppo, elsewhere):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
