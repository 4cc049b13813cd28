"""JAX as the parts use it: weights in plain dictionaries, and compiled code kept between runs."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import jax
import numpy as np

from wayworks.common.files import cache_folder

Array = Any  # of NumPy outside a compiled function, and of JAX inside
Weights = dict[str, Array]

if jax.config.jax_compilation_cache_dir is None:  # pyright: ignore[reportAttributeAccessIssue]
    jax.config.update("jax_compilation_cache_dir", str(cache_folder() / "jax"))
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0.05)


def dense_weights(rng: np.random.Generator, name: str, inputs: int, outputs: int) -> Weights:
    """Glorot's uniform start for one layer."""
    limit = np.sqrt(6 / (inputs + outputs))
    return {
        f"{name}.weight": rng.uniform(-limit, limit, (inputs, outputs)).astype(np.float32),
        f"{name}.bias": np.zeros(outputs, np.float32),
    }


def dense(weights: Mapping[str, Array], name: str, x: Array) -> Array:
    """One layer, over the last axis."""
    return x @ weights[f"{name}.weight"] + weights[f"{name}.bias"]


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
