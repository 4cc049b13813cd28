"""The actors and critics. Each scores one option at a time with shared weights, so any size of network fits.

Actors use only what NumPy has too, so that a trained policy decides without JAX.
"""

from typing import Any

import numpy as np

from wayworks.common.layers import Array, Weights, perceptron, relu
from wayworks.edge.learning.sequential import ALLOWED, SAVING

_NEVER = -1e4


def option_scores(actor: Weights, state: Array) -> Array:
    """For one device's turn. Divided by the temperature, they are the logits of its options."""
    return state[..., SAVING] + perceptron(actor, state, relu)[..., 0] + _NEVER * (1 - state[..., ALLOWED])


def joint_outputs(actor: Weights, state: Array, xp: Any = np) -> tuple[Array, Array]:
    """For a whole slot, the mean and the log spread of each number of the action, before it is squashed."""
    crowd = xp.broadcast_to(relu(-state[..., 1:2]).mean(axis=-3, keepdims=True), state[..., :1].shape)
    outputs = perceptron(actor, xp.concatenate([state, crowd], axis=-1), relu)
    mean, log_spread = (
        xp.concatenate([outputs[..., k], outputs[..., 0, k + 1 : k + 3]], axis=-1) for k in (0, 3)
    )
    return mean, xp.clip(log_spread - 0.7, -4, 1)
