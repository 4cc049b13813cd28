"""Dense layers with their weights in plain dictionaries. They run on NumPy's arrays and on JAX's alike."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

Array = Any  # of NumPy outside a compiled function, and of JAX inside
Weights = dict[str, Array]


def dense_weights(rng: np.random.Generator, name: str, inputs: int, outputs: int) -> Weights:
    """Glorot's uniform start for one layer."""
    limit = np.sqrt(6 / (inputs + outputs))
    return {
        f"{name}.weight": rng.uniform(-limit, limit, (inputs, outputs)).astype(np.float32),
        f"{name}.bias": np.zeros(outputs, np.float32),
    }


def dense(weights: Mapping[str, Array], name: str, x: Array) -> Array:
    """One layer, over the last axis."""
    flat = x.reshape(-1, x.shape[-1]) @ weights[f"{name}.weight"] + weights[f"{name}.bias"]
    return flat.reshape(*x.shape[:-1], flat.shape[-1])


def relu(x: Array) -> Array:
    return x * (x > 0)


def perceptron_weights(rng: np.random.Generator, sizes: Sequence[int]) -> Weights:
    """Layers of these widths. The last starts small, so that the first outputs are near zero."""
    weights: Weights = {}
    for layer, (inputs, outputs) in enumerate(pairwise(sizes)):
        weights |= dense_weights(rng, str(layer), inputs, outputs)
    weights[f"{len(sizes) - 2}.weight"] *= np.float32(0.1)
    return weights


def perceptron(weights: Mapping[str, Array], x: Array, activation: Callable[[Array], Array]) -> Array:
    """Hidden layers, then a linear one."""
    last = len(weights) // 2 - 1
    for layer in range(last):
        x = activation(dense(weights, str(layer), x))
    return dense(weights, str(last), x)
