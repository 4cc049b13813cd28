"""One update for all three learners: an actor, Q and V critics, and a target (equations 25 to 35)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

import wayworks.common.jax_cache  # noqa: F401
from wayworks.common.layers import Array, Weights, perceptron, perceptron_weights, relu
from wayworks.edge.learning.actors import joint_outputs, option_scores
from wayworks.edge.learning.sequential import ALLOWED, SAVING

_HIDDEN = (32, 32)
_TARGET_PACE = 0.02
_SHARPNESS = 6.0  # of the soft choice through which the joint critic sees the best score
_DDPG_NOISE = 0.3
_ADAM = optax.scale_by_adam()

Networks = dict[str, Weights]  # "actor", "q" and "v"


class Experience(NamedTuple):
    """A batch of transitions."""

    state: Array
    action: Array
    reward: Array
    next_state: Array
    goes_on: Array  # 0 where the episode ended


@dataclass(frozen=True)
class Agent:
    """What differs between the learners."""

    sizes: dict[str, tuple[int, int]]  # of each network: its inputs besides an option's features, and outputs
    explore: Callable[[Weights, Array, Array, Array], Array]  # from actor, state, temperature and key
    q: Callable[[Weights, Array, Array], Array]
    v: Callable[[Weights, Array], Array]
    soft_value: Callable[[Weights, Weights, Array, Array, Array], Array]  # E[Q - temperature · log π]
    lagging_actor: bool = False  # whether Q's target uses a target actor too

    def start(self, rng: np.random.Generator, features: int) -> "Progress":
        networks = {
            name: perceptron_weights(rng, (features + first, *_HIDDEN, last))
            for name, (first, last) in self.sizes.items()
        }
        return Progress(networks, networks, jax.jit(_ADAM.init)(networks))


class Progress(NamedTuple):
    """The state of a training: the networks, their slow copies, and the optimiser's."""

    networks: Networks
    targets: Networks
    adam: optax.OptState


@partial(jax.jit, static_argnums=0)
def explore(name: str, actor: Weights, state: Array, temperature: Array, seed: Array) -> Array:
    """An action drawn from the policy."""
    return AGENTS[name].explore(actor, state, temperature, jax.random.key(seed))


@partial(jax.jit, static_argnums=0)
def learn(
    name: str,
    progress: Progress,
    batches: Experience,
    discount: Array,
    temperature: Array,
    rate: Array,
    seed: Array,
) -> Progress:
    """One update for each of the stacked batches."""
    agent = AGENTS[name]

    def update(progress: Progress, each: tuple[Experience, Array]) -> tuple[Progress, None]:
        slopes = jax.grad(_loss)(progress.networks, agent, progress.targets, *each, discount, temperature)
        moves, adam = _ADAM.update(slopes, progress.adam)
        networks = jax.tree.map(lambda weight, move: weight - rate * move, progress.networks, moves)
        targets: Any = optax.incremental_update(networks, progress.targets, _TARGET_PACE)
        return Progress(networks, targets, adam), None

    return jax.lax.scan(
        update, progress, (batches, jax.random.split(jax.random.key(seed), len(batches.reward)))
    )[0]


def _loss(
    networks: Networks,
    agent: Agent,
    targets: Networks,
    batch: Experience,
    key: Array,
    discount: Array,
    temperature: Array,
) -> Array:
    """The three losses, each reaching only its own network."""
    fixed, (now, later) = jax.lax.stop_gradient(networks), jax.random.split(key)
    next_actor = (targets if agent.lagging_actor else fixed)["actor"]
    ahead = agent.soft_value(next_actor, targets["q"], batch.next_state, temperature, later)
    q_error = (
        agent.q(networks["q"], batch.state, batch.action) - batch.reward - discount * batch.goes_on * ahead
    )
    value = agent.soft_value(networks["actor"], fixed["q"], batch.state, temperature, now)
    v_error = agent.v(networks["v"], batch.state) - jax.lax.stop_gradient(value)
    return jnp.mean(jnp.square(q_error) / 2 + jnp.square(v_error) / 2 - value)


def _option_values(q: Weights, state: Array) -> Array:
    """The estimated saving, and a learned remainder.

    A dueling critic's second output is the state's own value, which its options need not then explain.
    """
    outputs = perceptron(q, state, relu)
    return state[..., SAVING] + outputs[..., 0] + outputs[..., 1:].sum(axis=-1).mean(axis=-1, keepdims=True)


def _option_soft_value(actor: Weights, q: Weights, state: Array, temperature: Array, key: Array) -> Array:
    logs = jax.nn.log_softmax(option_scores(actor, state) / temperature)
    return (jnp.exp(logs) * state[..., ALLOWED] * (_option_values(q, state) - temperature * logs)).sum(
        axis=-1
    )


def _joint_q(q: Weights, state: Array, action: Array) -> Array:
    """A sum over the devices, each seen with its chosen option and with the others that chose it."""
    choice = jax.nn.softmax(_SHARPNESS * action[..., :-2])
    choice += jax.lax.stop_gradient(
        jax.nn.one_hot(action[..., :-2].argmax(axis=-1), choice.shape[-1]) - choice
    )
    claims = jnp.concatenate([jnp.ones_like(action[..., :1]), jnp.exp(action[..., -2:]) / 2], axis=-1)
    on_nodes = choice.at[..., 0].set(0)[..., None] * claims[..., None, :]
    others = on_nodes.sum(axis=-3, keepdims=True) - on_nodes
    seen = (choice[..., None] * jnp.concatenate([state, others / 2], axis=-1)).sum(axis=-2)
    return perceptron(q, jnp.concatenate([seen, action[..., -2:]], axis=-1), relu).sum(axis=(-2, -1))


def _joint_v(v: Weights, state: Array) -> Array:
    return perceptron(v, state.mean(axis=-2), relu).sum(axis=(-2, -1))


def _gaussian(actor: Weights, state: Array, key: Array) -> tuple[Array, Array]:
    """A squashed draw, and its log density as a mean over each device's numbers."""
    mean, log_spread = joint_outputs(actor, state, jnp)
    noise = jax.random.normal(key, mean.shape)
    raw = mean + jnp.exp(log_spread) * noise
    density = (
        -jnp.square(noise) / 2
        - log_spread
        - np.log(2 * np.pi) / 2
        - 2 * (np.log(2) - raw - jax.nn.softplus(-2 * raw))
    )
    return jnp.tanh(raw), density.mean(axis=-1).sum(axis=-1)


def _gaussian_soft_value(actor: Weights, q: Weights, state: Array, temperature: Array, key: Array) -> Array:
    action, log_density = _gaussian(actor, state, key)
    return _joint_q(q, state, action) - temperature * log_density


def _plain_value(actor: Weights, q: Weights, state: Array, temperature: Array, key: Array) -> Array:
    """DDPG's. Without the penalty its actor runs to where tanh is flat, and never comes back."""
    raw = joint_outputs(actor, state, jnp)[0]
    return _joint_q(q, state, jnp.tanh(raw)) - jnp.square(relu(jnp.abs(raw) - 1.5)).mean(axis=-1).sum(axis=-1)


def _noisy(actor: Weights, state: Array, temperature: Array, key: Array) -> Array:
    action = jnp.tanh(joint_outputs(actor, state, jnp)[0])
    return jnp.clip(action + _DDPG_NOISE * jax.random.normal(key, action.shape), -1, 1)


_JOINT_SIZES = {"actor": (1, 6), "q": (5, 1), "v": (0, 1)}
AGENTS = {
    "edrl": Agent(
        _JOINT_SIZES,
        explore=lambda actor, state, _, key: _gaussian(actor, state, key)[0],
        q=_joint_q,
        v=_joint_v,
        soft_value=_gaussian_soft_value,
    ),
    "ddpg": Agent(
        _JOINT_SIZES,
        explore=_noisy,
        q=_joint_q,
        v=_joint_v,
        soft_value=_plain_value,
        lagging_actor=True,
    ),
    "edrl-device": Agent(
        dict.fromkeys(("actor", "q", "v"), (0, 1)),
        explore=lambda actor, state, temperature, key: jax.random.categorical(
            key, option_scores(actor, state) / temperature
        ),
        q=lambda q, state, action: jnp.take_along_axis(_option_values(q, state), action[:, None], axis=1)[
            :, 0
        ],
        v=lambda v, state: perceptron(v, state.mean(axis=-2), relu)[..., 0],
        soft_value=_option_soft_value,
    ),
}
AGENTS["dueling"] = replace(AGENTS["edrl-device"], sizes={"actor": (0, 1), "q": (0, 2), "v": (0, 1)})
