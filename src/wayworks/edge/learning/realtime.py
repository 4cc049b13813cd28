"""Learning on the simulator, one task at a time: experience for the actor-critics, and a policy search."""

from collections.abc import Callable, Iterator

import numpy as np

from wayworks.common.layers import Weights
from wayworks.common.parallel import Workers, parallel_map
from wayworks.edge.network.workload import Workload, draw_workload
from wayworks.edge.network.world import World
from wayworks.edge.simulator import FEATURES, SAVING, Episode, weights_of

_EPISODES, _STEPS = 16, 60  # side by side, and in a round
_POPULATION, _ELITE, _TASKS_A_TRIAL, _ROUNDS_A_GENERATION = 16, 4, 6000, 4
_MOST_EPISODES_A_TRIAL = 50
_FIRST_SPREAD, _PACE = 0.3, 0.3
_FIXED = ("saving", "allowed", "guess", "links_down")  # the scale, and what cannot rank options better


def joint_choice(action: np.ndarray) -> tuple[int, tuple[float, float]]:
    """From the paper's action: a score for each option, then claims on bandwidth and CPU."""
    return int(action[:-2].argmax()), (float(np.exp(action[-2])), float(np.exp(action[-1])))


def _fresh_work(world: World, rng: np.random.Generator) -> Workload:
    """With a seed that no one would choose to score by."""
    return draw_workload(world, int(rng.integers(2**32, 2**62)))


def _episode(world: World, work: Workload) -> Episode:
    return Episode(world, work, world.scenario.nodes.sharing or "solved")


class Rollouts:
    """Episodes that go on from round to round. A joint learner sees each task as a slot of one device.

    The reward is the cost that a choice is projected to save over the device. The cost itself comes later,
    mixed with other tasks', and these learners diverge on it.
    """

    def __init__(self, world: World, *, is_joint: bool) -> None:
        self.world, self.is_joint = world, is_joint
        self.episodes: list[Episode] = []

    def play(self, act: Callable[[np.ndarray], np.ndarray], rng: np.random.Generator) -> list[np.ndarray]:
        """States, actions, rewards, next states, and whether the episode goes on."""
        if not self.episodes:
            self.episodes = [_episode(self.world, _fresh_work(self.world, rng)) for _ in range(_EPISODES)]
            self.seen = np.stack([each.ask() for each in self.episodes])
        steps = []
        for _ in range(_STEPS):
            states = self.seen[:, None].copy() if self.is_joint else self.seen.copy()
            actions = act(states)
            rewards, goes_on = np.transpose([self._step(*each, rng) for each in enumerate(actions)])
            steps.append((states, actions, rewards, self.seen.reshape(states.shape).copy(), goes_on))
        return [np.concatenate(each) for each in zip(*steps, strict=True)]

    def _step(self, number: int, action: np.ndarray, rng: np.random.Generator) -> tuple[float, bool]:
        episode = self.episodes[number]
        option, claims = joint_choice(action[0]) if self.is_joint else (int(action), (1.0, 1.0))
        saving = float(self.seen[number, option, SAVING])
        episode.answer(option, claims)
        self.seen[number] = episode.ask()
        if episode.is_done:
            self.episodes[number] = _episode(self.world, _fresh_work(self.world, rng))
            self.seen[number] = self.episodes[number].ask()
        return saving, not episode.is_done


def cross_entropy(world: World, rounds: int, seed: int, workers: Workers) -> Iterator[Weights]:
    """The cross-entropy method on a linear score, from the solver's choice. Yields after each round.

    A generation's candidates meet the same fresh tasks, so that luck does not rank them.
    """
    rng, mean = np.random.default_rng([seed, 0]), weights_of(saving=1)
    fixed = _FIXED if world.scenario.cloud else (*_FIXED, "is_cloud")
    spread = _FIRST_SPREAD * ~np.isin(FEATURES, fixed)
    for done in range(rounds):
        if done % _ROUNDS_A_GENERATION == 0:
            works = [_fresh_work(world, rng)]
            more = min(_TASKS_A_TRIAL // len(works[0].device), _MOST_EPISODES_A_TRIAL)
            works += [_fresh_work(world, rng) for _ in range(more)]
            noise = spread * rng.standard_normal((_POPULATION // 2, len(mean)))
            noise = np.concatenate([noise, -noise])
            costs = list(parallel_map(_cost, [(world, works, mean + each) for each in noise], workers))
            best = noise[np.argsort(costs)[:_ELITE]]
            mean = mean + best.mean(axis=0)
            spread = (1 - _PACE) * spread + _PACE * np.sqrt(np.square(best).mean(axis=0))
        yield {"weights": mean}


def _cost(job: tuple[World, list[Workload], np.ndarray]) -> float:
    """Of one candidate's weights, over all the workloads."""
    (world, works, weights), total = job, 0.0
    for work in works:
        episode = _episode(world, work)
        for _ in episode.play_weights(weights):
            pass
        total += episode.cost
    return total
