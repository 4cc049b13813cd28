"""Adam on batches of 32, as the paper has it."""

from collections.abc import Iterator
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import optax

import wayworks.common.jax_cache  # noqa: F401
from wayworks.common.layers import Array, Weights
from wayworks.common.parallel import stop_if_abandoned
from wayworks.joints.networks.architectures import ARCHITECTURES
from wayworks.joints.networks.layers import Backend

BATCH = 32
L2 = 1e-4
JAX = Backend(jnp, jax.nn.relu, jax.nn.sigmoid, jax.lax.rsqrt, jax.lax.scan)

_State = tuple[Weights, optax.OptState]
_ADAM = optax.scale_by_adam()
_STEPS_A_CALL = 16  # of one shape whatever the data, so that it compiles once
_SHIFT_SHARE, _GAIN_SD, _NOISE_SD = 12 / 512, 0.1, 0.05


def train_network(
    name: str, traces: np.ndarray, labels: np.ndarray, *, epochs: int | None, rng: np.random.Generator
) -> Weights:
    """The weights, with the moments that batch normalisation needs afterwards."""
    design, counts = ARCHITECTURES[name], np.bincount(labels)
    scaled, per_epoch = design.scale(traces), -(-len(labels) // BATCH)
    steps = epochs * per_epoch if epochs else max(design.epochs * per_epoch, design.least_steps)
    emphasis = (counts.mean() / counts if design.balanced else np.ones(len(counts))).astype(np.float32)

    def batches() -> Iterator[np.ndarray]:
        while True:
            yield from np.resize(rng.permutation(len(labels)), (per_epoch, BATCH))

    # The last call learns nothing. It gives the final weights' own moments, which a running mean lags behind.
    rates = np.zeros((-(-steps // _STEPS_A_CALL) + 1, _STEPS_A_CALL), np.float32)
    rates.flat[:steps] = [design.learning_rate(step / steps) for step in range(steps)]
    weights, moments, order = design.start(rng, traces.shape[1], len(counts)), {}, batches()
    state = weights, jax.jit(_ADAM.init)(weights)
    for call in rates:
        stop_if_abandoned()
        rows = np.array([next(order) for _ in call])
        seen = _augmented(scaled[rows], rng) if design.augmented else scaled[rows]
        jax.block_until_ready(state)  # or the whole training would queue up, out of reach of Ctrl-C
        state, moments = _learn(
            name, state, (call, seen, labels[rows].astype(np.int32), emphasis[labels[rows]])
        )
    return jax.device_get(state[0] | moments)


def _augmented(traces: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """As if struck again: a little earlier or later, harder or softer, and with other noise."""
    each, length = (*traces.shape[:-1], 1), traces.shape[-1]
    most = round(_SHIFT_SHARE * length)
    times = np.clip(np.arange(length) + rng.integers(-most, most + 1, each), 0, length - 1)
    gain = rng.lognormal(0, _GAIN_SD, each).astype(np.float32)
    noise = _NOISE_SD * rng.standard_normal(traces.shape, np.float32)
    return gain * np.take_along_axis(traces, times, axis=-1) + noise


@partial(jax.jit, static_argnums=0, donate_argnums=1)
def _learn(name: str, state: _State, batches: tuple[Array, ...]) -> tuple[_State, Weights]:
    state, moments = jax.lax.scan(partial(_step, name), state, batches)
    return state, {key: each.mean(axis=0) for key, each in moments.items()}


def _step(name: str, state: _State, batch: tuple[Array, ...]) -> tuple[_State, Weights]:
    (weights, adam), (rate, traces, labels, emphasis) = state, batch

    def loss(weights: Weights) -> tuple[Array, Weights]:
        moments: Weights = {}
        logits = ARCHITECTURES[name].forward(JAX, weights, moments, traces)
        return (emphasis * optax.softmax_cross_entropy_with_integer_labels(logits, labels)).mean(), moments

    slopes, moments = jax.grad(loss, has_aux=True)(weights)
    slopes = {key: slope + L2 * weights[key] if slope.ndim > 1 else slope for key, slope in slopes.items()}
    moves, adam = _ADAM.update(slopes, adam)
    return (jax.tree.map(lambda weight, move: weight - rate * move, weights, moves), adam), moments
