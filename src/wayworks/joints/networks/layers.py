"""Layers over arrays of (channel, time, trace).

In that order a channel's values lie together and no layer transposes, which halves the time on a CPU.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from wayworks.common.layers import Array, Weights, dense_weights

_EPSILON = 1e-5
GATES = 4  # input, candidate, output and forget


class Backend(NamedTuple):
    """What runs a network: JAX in training, and afterwards NumPy, which starts far sooner."""

    arrays: Any  # `numpy` or `jax.numpy`
    relu: Callable[[Array], Array]
    sigmoid: Callable[[Array], Array]
    rsqrt: Callable[[Array], Array]
    scan: Callable[..., tuple[Any, Array]]  # as `jax.lax.scan`


def _scan(advance: Callable[[Any, Array], tuple[Any, Array]], state: Any, steps: Array) -> tuple[Any, Array]:
    outputs = []
    for each in steps:
        state, output = advance(state, each)
        outputs.append(output)
    return state, np.stack(outputs)


NUMPY = Backend(
    np,
    relu=lambda x: np.maximum(x, 0),
    sigmoid=lambda x: 0.5 + 0.5 * np.tanh(0.5 * x),
    rsqrt=lambda x: 1 / np.sqrt(x),
    scan=_scan,
)


def mix(weights: Weights, name: str, x: Array) -> Array:
    """A dense layer over the first axis."""
    flat = weights[f"{name}.weight"].T @ x.reshape(len(x), -1)
    flat += weights[f"{name}.bias"][:, None]
    return flat.reshape(-1, *x.shape[1:])


def convolve(on: Backend, weights: Weights, name: str, x: Array, stride: int = 1) -> Array:
    """A padded convolution as one matrix product, which a CPU does far faster than `lax.conv`."""
    length, taps = x.shape[1], len(weights[f"{name}.weight"]) // len(x)
    padded = on.arrays.pad(x, ((0, 0), (taps // 2, taps // 2), (0, 0)))
    windows = [padded[:, tap : tap + length : stride] for tap in range(taps)]
    return mix(weights, name, on.arrays.concatenate(windows))


def max_pool(x: Array, width: int) -> Array:
    steps = x.shape[1] // width
    return x[:, : steps * width].reshape(len(x), steps, width, -1).max(axis=2)


def norm_weights(name: str, channels: int) -> Weights:
    return {f"{name}.gain": np.ones(channels, np.float32), f"{name}.shift": np.zeros(channels, np.float32)}


def batch_norm(on: Backend, weights: Weights, moments: Weights, name: str, x: Array) -> Array:
    """Normalise by the layer's `moments`. In training it has none, and the batch's are added to them."""
    flat = x.reshape(len(x), -1)
    if f"{name}.mean" not in moments:
        mean = flat.mean(axis=1)
        moments |= {
            f"{name}.mean": mean,
            f"{name}.variance": on.arrays.square(flat - mean[:, None]).mean(axis=1),
        }
    scale = weights[f"{name}.gain"] * on.rsqrt(moments[f"{name}.variance"] + _EPSILON)
    centred = flat - moments[f"{name}.mean"][:, None]
    return (centred * scale[:, None] + weights[f"{name}.shift"][:, None]).reshape(x.shape)


def bilstm_weights(rng: np.random.Generator, name: str, inputs: int, units: int) -> Weights:
    """Both directions side by side. The forget gates start open."""
    weights = dense_weights(rng, name, inputs, 2 * GATES * units)
    weights[f"{name}.bias"].reshape(2, GATES, units)[:, -1] = 1
    loops = rng.uniform(-1, 1, (2, GATES * units, units)) / np.sqrt(units)
    return weights | {f"{name}.loop": loops.astype(np.float32)}


def lstm_cell(on: Backend, gates: Array, memory: Array | None = None) -> tuple[Array, Array]:
    """The output and the new memory. With no memory yet, the forget gate has no part."""
    enter, candidate, leave, *forget = on.arrays.split(gates, GATES - (memory is None), axis=-2)
    kept = 0 if memory is None else on.sigmoid(forget[0]) * memory
    held = kept + on.sigmoid(enter) * on.arrays.tanh(candidate)
    return on.sigmoid(leave) * on.arrays.tanh(held), held


def bilstm_mean(on: Backend, weights: Weights, name: str, x: Array) -> Array:
    """Both directions' outputs, averaged over time."""
    loops = weights[f"{name}.loop"]
    forward, backward = on.arrays.split(mix(weights, name, x).swapaxes(0, 1), 2, axis=1)

    def advance(state: tuple[Array, Array], drive: Array) -> tuple[tuple[Array, Array], Array]:
        output, memory = lstm_cell(on, drive + loops @ state[0], state[1])
        return (output, memory), output

    rest = on.arrays.zeros((2, loops.shape[2], x.shape[2]), x.dtype)
    _, outputs = on.scan(advance, (rest, rest), on.arrays.stack([forward, backward[::-1]], axis=1))
    return outputs.mean(axis=0).reshape(-1, x.shape[2])
