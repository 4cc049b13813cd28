"""Training `policy`: gradients of the flight's cost, through the vehicle's dynamics.

What a follower hears of the leader does not depend on how the others steer. So the simulator records each
follower's beliefs once, with its links, delay and loss, and training flies single followers against them.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

import wayworks.common.jax_cache  # noqa: F401
from wayworks.common.errors import InputError
from wayworks.common.layers import Array, Weights
from wayworks.fleet.control import Controller, relay_policy
from wayworks.fleet.flight import fly
from wayworks.fleet.model import Mission
from wayworks.fleet.model.graphs import random_tree
from wayworks.fleet.onboard import Policy
from wayworks.fleet.onboard.law import HIDDEN

_EPISODE_STEPS, _EPISODES, _BATCH = 256, 2048, 256
_LARGEST_FLEET = 64
_ADAM = optax.chain(optax.clip_by_global_norm(1.0), optax.scale_by_adam())


class _Episodes(NamedTuple):
    """Arrays of (step, episode, ...) but for the last two.

    States are from the follower's place at the start.
    """

    wanted: Array  # where the follower should be
    believed: Array  # where it thinks so, with its sensors' noise
    ahead: Array  # the feed-forward
    informed: Array
    outside: Array  # what its own place, and the disturbance, add to the rate of its state
    start: Array
    origin: Array


class _Vehicle(NamedTuple):
    a: Array
    b: Array
    step_s: Array
    sine: Array
    bound: Array
    weights: tuple[Array, Array, Array]  # of the states, of the inputs, and of the last state
    gain: Array


def network_command(weights: Weights, gain: Array, errors: Array, informed: Array) -> Array:
    """The feedback for rows of believed errors. `onboard.law.steer` is its compiled twin."""
    drive = jnp.einsum("khi,bi->kbh", weights["inner"], errors)
    both = jnp.einsum("kjh,kbh->kbj", weights["outer"], drive / (1 + jnp.abs(drive)))
    return jnp.where(
        informed[:, None], both[1] - errors @ gain.T, both[0] - errors @ (gain + weights["guess"]).T
    )


def train_policy(mission: Mission, rounds: int, seed: int) -> Iterator[tuple[Policy, float]]:
    """After each round, the policy and its batch's cost as a multiple of LQR's. It starts as LQR."""
    dynamics, rng = mission.dynamics, np.random.default_rng([seed, 3])
    (states, inputs), (gain, to_go), plain = dynamics.b.shape, dynamics.lqr, relay_policy(mission)
    episodes = jax.tree.map(jnp.asarray, _record(mission, plain, rng))
    vehicle = jax.tree.map(
        jnp.asarray,
        _Vehicle(
            dynamics.a,
            dynamics.b,
            dynamics.step_s,
            dynamics.sine,
            dynamics.bound,
            (dynamics.state_weights, dynamics.input_weights, to_go),
            gain,
        ),
    )
    size = _error_size(mission)
    scales = {"inner": 1 / size, "outer": 0.1 * size * np.abs(gain).max(), "guess": np.abs(gain).max()}
    weights = {
        "inner": rng.normal(size=(2, HIDDEN, states)) / size,
        "outer": np.zeros((2, inputs, HIDDEN)),
        "guess": np.zeros_like(gain),
    }
    weights = jax.tree.map(jnp.asarray, weights)
    usual, adam = jax.jit(_costs)(weights, vehicle, episodes), _ADAM.init(weights)
    for rate in np.geomspace(0.03, 0.001, rounds):
        rates, rows = (
            {name: np.float32(rate * scale) for name, scale in scales.items()},
            rng.integers(len(usual), size=_BATCH),
        )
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
    episodes: _Episodes,
    usual: Array,
    rows: Array,
) -> tuple[Weights, Array, Array]:
    batch = _Episodes(*(each[:, rows] for each in episodes[:-2]), *(each[rows] for each in episodes[-2:]))
    emphasis = 1 / (
        usual[rows] + 0.1 * usual.mean() + 1e-20
    )  # small errors count too, since every flight ends in them
    ratio, slopes = jax.value_and_grad(
        lambda each: emphasis @ _costs(each, vehicle, batch) / (emphasis @ usual[rows])
    )(weights)
    moves, adam = _ADAM.update(jax.tree.map(jnp.nan_to_num, slopes), adam)
    return jax.tree.map(lambda weight, move, rate: weight - rate * move, weights, moves, rates), adam, ratio


def _costs(weights: Weights, vehicle: _Vehicle, episodes: _Episodes) -> Array:
    def advance(state: Array, now: tuple[Array, ...]) -> tuple[Array, Array]:
        wanted, believed, ahead, informed, outside = now
        command = jnp.clip(
            ahead + network_command(weights, vehicle.gain, state - believed, informed),
            -vehicle.bound,
            vehicle.bound,
        )
        rate = (
            state @ vehicle.a.T
            + command @ vehicle.b.T
            + vehicle.sine * jnp.sin(state + episodes.origin)
            + outside
        )
        return state + vehicle.step_s * rate, jnp.square(state - wanted) @ vehicle.weights[0] + jnp.square(
            command
        ) @ vehicle.weights[1]

    last, costs = jax.lax.scan(advance, episodes.start, tuple(each[:-1] for each in episodes[:-2]))
    error = last - episodes.wanted[-1]
    return costs.sum(axis=0) + (error @ vehicle.weights[2] * error).sum(axis=1)


def _error_size(mission: Mission) -> float:
    errors = (mission.start - mission.offsets - mission.start[0])[1:]
    return float(
        max(np.abs(errors).max(), mission.scenario.followers.start_spread, 10 * mission.scenario.tolerance)
    )


def _record(mission: Mission, plain: Policy, rng: np.random.Generator) -> _Episodes:
    """On new graphs, from new starts, at any point of the leader's path."""
    dynamics, (states, inputs), parts = mission.dynamics, mission.dynamics.b.shape, []
    count, law = min(max(mission.links.followers, 4), _LARGEST_FLEET), plain.law[0]
    leader = np.pad(mission.leader, ((0, _EPISODE_STEPS), (0, 0), (0, 0)), "edge")
    ideal = mission.scenario.changed("vehicle", plant="model").changed("followers", start_spread=0)
    unfiltered = plain.law.copy()
    unfiltered["sensing_m"] = 0
    controller = Controller(name="lqr", policy=replace(plain, law=unfiltered))
    for number in range(_EPISODES // count):
        first = rng.integers(max(mission.steps - _EPISODE_STEPS, 0) + 1)
        path = leader[first : first + _EPISODE_STEPS + 1]
        offsets = mission.offsets[np.append(0, rng.integers(1, len(mission.offsets), size=count))]
        errors = _error_size(mission) * np.exp(rng.uniform(-2.5, 0.5)) * rng.uniform(-1, 1, offsets.shape)
        errors[0] = 0
        links = replace(
            mission.links,
            followers=count,
            graphs=tuple(random_tree(count, rng) for _ in mission.links.graphs),
        )
        origin = path[0, 0] + offsets
        trial = replace(
            mission, scenario=ideal, links=links, leader=path, offsets=offsets, start=origin + errors
        )
        log = fly(trial, controller, int(rng.integers(2**31)), number, logged=4 * states + inputs + 2).log[
            :, 1:
        ]
        if len(log) <= _EPISODE_STEPS:
            continue
        state, _, sensed, belief, rate, age = np.split(
            log, np.cumsum([states, inputs, states, states, states]), axis=2
        )
        informed, phase = (
            np.isfinite(age[..., 1:]),
            dynamics.disturbance_rad_s * dynamics.step_s * np.arange(first, first + len(log)),
        )
        ahead = informed * (
            rate @ law["inverse_b"][:inputs, :states].T
            + (belief + offsets[1:]) @ law["holding"][:inputs, :states].T
        )
        outside = (np.column_stack([np.sin(phase), np.cos(phase)]) @ dynamics.disturbance)[:, None] + origin[
            1:
        ] @ dynamics.a.T
        wanted = np.broadcast_to(path[:, :1] - path[0, 0], state.shape)
        parts.append(
            _Episodes(
                wanted,
                state - origin[1:] - (sensed - belief),
                ahead,
                informed[..., 0],
                outside,
                errors[1:],
                origin[1:],
            )
        )
    if not parts:
        raise InputError(
            "Even LQR diverges on this scenario, so there is nothing to train from. Raise input_bound, or "
            "start nearer."
        )
    return _Episodes(
        *(
            np.concatenate(each, axis=int(each[0].ndim > 2 or each[0].dtype == bool))
            for each in zip(*parts, strict=True)
        )
    )
