"""The loop of the paper's Algorithm 1: act, store, sample and update."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import jax
import numpy as np

from wayworks.common.parallel import stop_if_abandoned
from wayworks.edge import simulator
from wayworks.edge.learning.actor_critic import AGENTS, Experience, Networks, explore, learn
from wayworks.edge.learning.joint import STATE_FEATURES, allocation_of, state_of
from wayworks.edge.learning.realtime import Rollouts
from wayworks.edge.learning.sequential import FEATURES, Turns
from wayworks.edge.model import outcome
from wayworks.edge.network.world import World

BATCH = 256
UPDATES_A_ROUND = 20

Act = Callable[[np.ndarray], np.ndarray]
Play = Callable[[Act, np.random.Generator], Experience]


@dataclass(frozen=True)
class Regime:
    """How a learner is trained."""

    buffer: int
    discount: float
    temperatures: tuple[float, float]  # at the start and the end
    rates: tuple[float, float] = (1e-3, 1e-3)


def _play_slots(world: World, act: Act, rng: np.random.Generator) -> Experience:
    """An episode of 50 slots. The reward is minus the total delay, counted from all-local's."""
    slots = world.draw_slots(rng, 51)
    states, slots = state_of(slots), slots[:-1]
    actions = act(states[:-1])
    saved_s = slots.local_s - outcome(slots, allocation_of(slots, actions)).delay_s
    rewards = np.maximum(saved_s, -2 * slots.local_s).sum(axis=1)  # one hopeless link can cost minutes
    return Experience(states[:-1], actions, rewards, states[1:], np.ones(len(rewards)))


def _play_turns(world: World, act: Act, rng: np.random.Generator) -> Experience:
    """Some slots, each an episode of one turn for each device."""
    turns = Turns(world.draw_slots(rng, max(2, 1200 // world.device_count)))
    states, actions, rewards = [turns.state()], [], []
    while not (actions and turns.done):
        actions.append(act(states[-1]))
        turns.take(actions[-1])
        rewards.append(turns.saved())
        states.append(turns.state())
    goes_on = np.ones(np.shape(rewards))
    goes_on[-1] = 0
    return Experience(*map(np.concatenate, (states[:-1], actions, rewards, states[1:], goes_on)))


REGIMES = {
    "edrl-device": Regime(buffer=50_000, discount=1.0, temperatures=(0.05, 0.008), rates=(5e-3, 2e-4)),
    "edrl": Regime(buffer=5000, discount=0.9, temperatures=(0.2, 0.02)),
    "ddpg": Regime(buffer=5000, discount=0.9, temperatures=(0.2, 0.02)),
}
_IN_REAL_TIME = REGIMES | {
    "edrl-device": Regime(buffer=100_000, discount=0.9, temperatures=(0.05, 0.005), rates=(2e-3, 1e-4))
}


def train_on(world: World, name: str, rounds: int, seed: int) -> Iterator[Networks]:
    """The networks after each round."""
    play, features = (_play_turns, FEATURES) if name == "edrl-device" else (_play_slots, STATE_FEATURES)
    return train_agent(name, REGIMES[name], partial(play, world), features, rounds, seed)


def train_in_real_time(world: World, name: str, rounds: int, seed: int) -> Iterator[Networks]:
    """The same learners on the simulator. Its first two features are a turn's: the saving, and if allowed."""
    rollouts = Rollouts(world, is_joint=name != "edrl-device")

    def play(act: Act, rng: np.random.Generator) -> Experience:
        return Experience(*rollouts.play(act, rng))

    agent = "dueling" if name == "edrl-device" else name
    return train_agent(agent, _IN_REAL_TIME[name], play, len(simulator.FEATURES), rounds, seed)


def train_agent(
    name: str, regime: Regime, play: Play, features: int, rounds: int, seed: int
) -> Iterator[Networks]:
    """In each round, gather experience with `play` and learn from it. Yields the networks after each."""
    rng = np.random.default_rng([seed, 0])
    progress, memory = AGENTS[name].start(rng, features), _Memory(regime.buffer)
    schedules = (
        np.geomspace(*ends, rounds, dtype=np.float32) for ends in (regime.temperatures, regime.rates)
    )
    for temperature, rate in zip(*schedules, strict=True):
        stop_if_abandoned()

        def act(
            state: np.ndarray, actor: object = progress.networks["actor"], temperature: object = temperature
        ) -> np.ndarray:
            return np.asarray(explore(name, actor, state, temperature, rng.integers(2**31, dtype=np.int32)))

        memory.add(play(act, rng))
        progress = learn(
            name,
            progress,
            memory.sample(rng),
            np.float32(regime.discount),
            temperature,
            rate,
            rng.integers(2**31, dtype=np.int32),
        )
        yield jax.device_get(progress.networks)


class _Memory:
    """The replay buffer. The newest experience replaces the oldest."""

    def __init__(self, size: int) -> None:
        self.size, self.seen, self.parts = size, 0, []

    def add(self, new: Experience) -> None:
        if not self.parts:
            self.parts = [
                np.zeros((self.size, *each.shape[1:]), np.int32 if each.dtype.kind == "i" else np.float32)
                for each in new
            ]
        for part, each in zip(self.parts, new, strict=True):
            part[(self.seen + np.arange(len(each))) % self.size] = each
        self.seen += len(new.reward)

    def sample(self, rng: np.random.Generator) -> Experience:
        rows = rng.integers(min(self.seen, self.size), size=(UPDATES_A_ROUND, BATCH))
        return Experience(*(part[rows] for part in self.parts))
