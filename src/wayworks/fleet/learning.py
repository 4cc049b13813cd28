"""Training `policy`: gradients of the flight's cost, through the vehicle's dynamics."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

import wayworks.common.jax_cache  # noqa: F401
from wayworks.common.layers import Array, Weights
from wayworks.fleet.control import relay_policy
from wayworks.fleet.episodes import Episodes, error_size, record
from wayworks.fleet.model import Mission
from wayworks.fleet.onboard import Policy
from wayworks.fleet.onboard.law import HIDDEN

_BATCH = 256
_ADAM = optax.chain(optax.clip_by_global_norm(1.0), optax.scale_by_adam())


class _Vehicle(NamedTuple):
    a: Array
    b: Array
    step_s: Array
    lag_share: Array  # of the way to the command that the actuators go in a step; 0 if they do not lag
    sine: Array
    bound: Array
    weights: tuple[Array, Array, Array]  # of the states, of the inputs, and of the last state
    gain: Array


def network_command(weights: Weights, gain: Array, errors: Array, informed: Array) -> Array:
    """The feedback for rows of believed errors. `onboard.law.steer` is its compiled twin."""
    feedback = []
    for side, linear in enumerate((gain + weights["guess"], gain)):
        drive = errors @ weights["inner"][side].T
        feedback.append(drive / (1 + jnp.abs(drive)) @ weights["outer"][side].T - errors @ linear.T)
    return jnp.where(informed[:, None], feedback[1], feedback[0])


def train_policy(mission: Mission, rounds: int, seed: int) -> Iterator[tuple[Policy, float]]:
    """After each round, the policy and its batch's cost as a multiple of LQR's. It starts as LQR."""
    dynamics, rng = mission.dynamics, np.random.default_rng([seed, 3])
    (states, inputs), (gain, to_go), plain = dynamics.b.shape, dynamics.lqr, relay_policy(mission)
    episodes = jax.tree.map(jnp.asarray, record(mission, plain, rng))
    vehicle = jax.tree.map(
        jnp.asarray,
        _Vehicle(
            dynamics.a,
            dynamics.b,
            dynamics.step_s,
            dynamics.step_s / dynamics.lag_s if dynamics.lag_s and not dynamics.responses else 0.0,
            dynamics.sine,
            dynamics.bound,
            (dynamics.state_weights, dynamics.input_weights, to_go),
            gain,
        ),
    )
    size = error_size(mission)
    scales = {"inner": 1 / size, "outer": 0.1 * size * np.abs(gain).max(), "guess": np.abs(gain).max()}
    weights = {
        "inner": rng.normal(size=(2, HIDDEN, states)) / size,
        "outer": np.zeros((2, inputs, HIDDEN)),
        "guess": np.zeros_like(gain),
    }
    weights = jax.tree.map(jnp.asarray, weights)
    usual, adam = jax.jit(_costs)(weights, vehicle, episodes), _ADAM.init(weights)
    for rate in np.geomspace(0.03, 0.001, rounds):
        rates = {name: np.float32(rate * scale) for name, scale in scales.items()}
        rows = rng.integers(len(usual), size=_BATCH)
        weights, adam, ratio = _learn(weights, adam, rates, vehicle, episodes, usual, rows)
        law = plain.law.copy()
        law["hidden"], law["inner"][0, :, :, :states], law["outer"][0, :, :inputs] = (
            HIDDEN,
            weights["inner"],
            weights["outer"],
        )
        law["gain"][0, 0, :inputs, :states] += np.asarray(weights["guess"])
        yield replace(plain, law=law), float(ratio)


@jax.jit
def _learn(
    weights: Weights,
    adam: Array,
    rates: Weights,
    vehicle: _Vehicle,
    episodes: Episodes,
    usual: Array,
    rows: Array,
) -> tuple[Weights, Array, Array]:
    batch = Episodes(*(each[:, rows] for each in episodes[:-2]), *(each[rows] for each in episodes[-2:]))
    # Small errors count too, since every flight ends in them.
    emphasis = 1 / (usual[rows] + 0.1 * usual.mean() + 1e-20)
    ratio, slopes = jax.value_and_grad(
        lambda each: emphasis @ _costs(each, vehicle, batch) / (emphasis @ usual[rows])
    )(weights)
    moves, adam = _ADAM.update(jax.tree.map(jnp.nan_to_num, slopes), adam)
    return jax.tree.map(lambda weight, move, rate: weight - rate * move, weights, moves, rates), adam, ratio


def _costs(weights: Weights, vehicle: _Vehicle, episodes: Episodes) -> Array:
    """Of each episode under these weights. The vehicle moves as it does in `flight.steps`."""

    @jax.checkpoint  # recomputing a step is quicker than storing all its parts
    def advance(carried: tuple[Array, Array], now: tuple[Array, ...]) -> tuple[tuple[Array, Array], Array]:
        (state, response), (wanted, believed, ahead, informed, outside) = carried, now
        command = jnp.clip(
            ahead + network_command(weights, vehicle.gain, state - believed, informed),
            -vehicle.bound,
            vehicle.bound,
        )
        rate = (
            state @ vehicle.a.T
            + jnp.where(vehicle.lag_share > 0, response, command) @ vehicle.b.T
            + vehicle.sine * jnp.sin(state + episodes.origin)
            + outside
        )
        cost = jnp.square(state - wanted) @ vehicle.weights[0] + jnp.square(command) @ vehicle.weights[1]
        return (state + vehicle.step_s * rate, response + vehicle.lag_share * (command - response)), cost

    start = episodes.start, jnp.zeros_like(episodes.ahead[0])
    (last, _), costs = jax.lax.scan(advance, start, tuple(each[:-1] for each in episodes[:-2]))
    error = last - episodes.wanted[-1]
    return costs.sum(axis=0) + (error @ vehicle.weights[2] * error).sum(axis=1)
