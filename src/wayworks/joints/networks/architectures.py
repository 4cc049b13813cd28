"""The paper's network, and a pooled one whose BiLSTM runs along the trace."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wayworks.common.layers import Array, Weights, dense_weights
from wayworks.joints.networks.layers import (
    GATES,
    NUMPY,
    Backend,
    batch_norm,
    bilstm_mean,
    bilstm_weights,
    convolve,
    lstm_cell,
    max_pool,
    mix,
    norm_weights,
)
from wayworks.joints.traces import z_scores

_CHUNK = 128  # traces a call: always as many, so that a trace's result never depends on the others
_MOST_LSTM_STEPS = 32


@dataclass(frozen=True)
class Architecture:
    """A network, and how it is trained."""

    scale: Callable[[np.ndarray], np.ndarray]
    start: Callable[[np.random.Generator, int, int], Weights]  # from a trace's length and the class count
    forward: Callable[[Backend, Weights, Weights, Array], Array]  # from weights, moments and scaled traces
    epochs: int
    learning_rate: Callable[[float], float]  # by the share of training that is done
    least_steps: int = 0  # a few cores make an epoch of one batch
    balanced: bool = False
    augmented: bool = False


def _min_max(traces: np.ndarray) -> np.ndarray:
    lowest = traces.min(axis=1, keepdims=True)
    return (traces - lowest) / np.maximum(np.ptp(traces, axis=1, keepdims=True), np.finfo(np.float32).tiny)


def _paper_start(rng: np.random.Generator, length: int, classes: int) -> Weights:
    """The BiLSTM sees one time step, so its recurrent weights and forget gates are left out."""
    return (
        dense_weights(rng, "conv1", 3, 16)
        | norm_weights("norm1", 16)
        | dense_weights(rng, "conv2", 3 * 16, 32)
        | norm_weights("norm2", 32)
        | dense_weights(rng, "lstm", 32 * length, (GATES - 1) * 10)
        | norm_weights("norm3", 10)
        | dense_weights(rng, "head", 10, classes)
    )


def _paper_forward(on: Backend, weights: Weights, moments: Weights, traces: Array) -> Array:
    x = on.relu(batch_norm(on, weights, moments, "norm1", convolve(on, weights, "conv1", traces.T[None])))
    x = on.relu(batch_norm(on, weights, moments, "norm2", convolve(on, weights, "conv2", x)))
    x, _ = lstm_cell(on, mix(weights, "lstm", x.reshape(-1, len(traces))))
    return mix(weights, "head", batch_norm(on, weights, moments, "norm3", x)).T


def _pooled_start(rng: np.random.Generator, length: int, classes: int) -> Weights:
    return (
        dense_weights(rng, "conv1", 15, 16)
        | norm_weights("norm1", 16)
        | dense_weights(rng, "conv2", 7 * 16, 32)
        | norm_weights("norm2", 32)
        | bilstm_weights(rng, "lstm", 32, 16)
        | dense_weights(rng, "head", 32, classes)
    )


def _pooled_forward(on: Backend, weights: Weights, moments: Weights, traces: Array) -> Array:
    x = max_pool(convolve(on, weights, "conv1", traces.T[None], stride=2), 4)
    x = convolve(on, weights, "conv2", on.relu(batch_norm(on, weights, moments, "norm1", x)))
    x = max_pool(x, max(4, x.shape[1] // _MOST_LSTM_STEPS))
    x = on.relu(batch_norm(on, weights, moments, "norm2", x))
    return mix(weights, "head", bilstm_mean(on, weights, "lstm", x)).T


ARCHITECTURES = {
    "paper": Architecture(
        _min_max,
        _paper_start,
        _paper_forward,
        epochs=500,
        learning_rate=lambda done: 1e-3 if done < 0.8 else 1e-4,
    ),
    "pooled": Architecture(
        z_scores,
        _pooled_start,
        _pooled_forward,
        epochs=30,
        learning_rate=lambda done: 6e-3 * min(done / 0.1 + 0.01, (1 - done) / 0.9),
        least_steps=400,
        balanced=True,
        augmented=True,
    ),
}


def network_outputs(name: str, weights: Weights, traces: np.ndarray) -> np.ndarray:
    """A trained network's output for each trace and class."""
    scaled = np.pad(ARCHITECTURES[name].scale(traces), ((0, -len(traces) % _CHUNK), (0, 0)))
    forward = ARCHITECTURES[name].forward
    chunks = [
        forward(NUMPY, weights, weights, chunk) for chunk in scaled.reshape(-1, _CHUNK, scaled.shape[1])
    ]
    return np.concatenate(chunks, dtype=np.float64)[: len(traces)]
