"""One follower: ẋ = Ax + Bu + sine · sin(x) + d(t), in Euler steps."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from wayworks.common.errors import InputError
from wayworks.fleet.model.shapes import matrix, vector
from wayworks.fleet.onboard.law import MAX_INPUTS, MAX_STATES
from wayworks.fleet.settings import Scenario, VehicleSettings


@dataclass(frozen=True, kw_only=True, eq=False)
class Dynamics:
    a: np.ndarray
    b: np.ndarray
    step_s: float
    positions: tuple[int, ...]  # which states they are
    velocities: tuple[int, ...]  # of those positions, or none
    is_integrator: bool  # then the input is each position's velocity or acceleration
    bound: np.ndarray
    sine: float
    disturbance: np.ndarray  # the amplitudes of sin and cos, for each state
    disturbance_rad_s: float
    sensor_noise: np.ndarray
    state_weights: np.ndarray
    input_weights: np.ndarray

    @classmethod
    def of(cls, scenario: Scenario) -> Self:
        given = scenario.vehicle
        a, b, positions, velocities = _own_model(given) if given.a or given.b else _integrators(given)
        _check_step(a, scenario.step_s)
        states, inputs = b.shape
        return cls(
            a=a,
            b=b,
            step_s=float(scenario.step_s),
            positions=positions,
            velocities=velocities,
            is_integrator=given.a is None,
            bound=vector(given.input_bound or [np.inf], inputs, "vehicle, input_bound", "input"),
            sine=float(given.sine),
            disturbance=np.array(
                [
                    vector(getattr(given, name), states, f"vehicle, {name}", "state")
                    for name in ("disturbance_sin", "disturbance_cos")
                ]
            ),
            disturbance_rad_s=float(given.disturbance_rad_s),
            sensor_noise=_by_state(given.sensor_noise, states, given, "vehicle, sensor_noise"),
            state_weights=_by_state(scenario.cost.state, states, given, "cost, state"),
            input_weights=vector(scenario.cost.input, inputs, "cost, input", "input"),
        )

    @property
    def stepped(self) -> tuple[np.ndarray, np.ndarray]:
        """A and B of one step of the linear part."""
        return np.eye(len(self.a)) + self.step_s * self.a, self.step_s * self.b

    @property
    def held(self) -> tuple[np.ndarray, np.ndarray]:
        """The same without Euler's error: the continuous vehicle, with its input held through the step."""
        from scipy.linalg import expm

        states, inputs = self.b.shape
        whole = expm(self.step_s * np.pad(np.hstack([self.a, self.b]), ((0, inputs), (0, 0))))
        return whole[:states, :states], whole[:states, states:]

    @cached_property
    def lqr(self) -> tuple[np.ndarray, np.ndarray]:
        """The gain, and the matrix of the cost to go, summed over steps."""
        from scipy.linalg import solve_discrete_are

        (a, b), r = self.stepped, np.diag(self.input_weights)
        try:
            to_go = solve_discrete_are(a, b, np.diag(self.state_weights), r)
        except (np.linalg.LinAlgError, ValueError) as error:
            raise InputError(
                "No gain can stabilise this vehicle: its inputs do not reach a state that drifts or grows. "
                "Check a and b."
            ) from error
        return np.linalg.solve(r + b.T @ to_go @ b, b.T @ to_go @ a), to_go

    @cached_property
    def placing(self) -> np.ndarray:
        """As (3, state, axis): the whole state that goes with a position, a velocity and an acceleration.

        They solve Francis's regulator equations, so a vehicle in that state can keep to the path, if any can.
        """
        (states, inputs), axes = self.b.shape, len(self.positions)
        pick = np.eye(states, states + inputs)
        motion = np.kron(np.eye(3), np.hstack([self.a, self.b])) - np.kron(np.eye(3, k=-1), pick)
        free = np.ones((3, states + inputs), bool)
        free[:, self.positions] = False
        solution = np.zeros((free.size, axes))
        solution[self.positions, range(axes)] = 1
        solution[free.ravel()] = np.linalg.lstsq(motion[:, free.ravel()], -motion @ solution)[0]
        return solution.reshape(3, -1, axes)[:, :states].round(12)

    @property
    def gain_basis(self) -> np.ndarray:
        """The directions in which a gain is tuned. Integrators use one gain on every axis."""
        states, inputs = self.b.shape
        if self.is_integrator:
            return np.array([np.eye(inputs, states, first) for first in range(0, states, inputs)])
        return np.eye(inputs * states).reshape(-1, inputs, states)


_Model = tuple[np.ndarray, np.ndarray, tuple[int, ...], tuple[int, ...]]


def _integrators(given: VehicleSettings) -> _Model:
    if given.dimensions is None or given.positions or given.velocities:
        raise InputError(
            "vehicle needs a and b, or else dimensions. Only with a and b may it name positions and "
            "velocities."
        )
    axes = given.dimensions
    states = axes * (given.order or 2)
    return (
        np.eye(states, k=axes),
        np.eye(states, axes, axes - states),
        tuple(range(axes)),
        tuple(range(axes, states)),
    )


def _own_model(given: VehicleSettings) -> _Model:
    if not (given.a and given.b) or given.dimensions or given.order:
        raise InputError("vehicle needs both a and b, or else dimensions and order, but not a mix of them.")
    states, inputs = len(given.a), len(given.b[0])
    if states > MAX_STATES or not 1 <= inputs <= MAX_INPUTS:
        raise InputError(
            f"vehicle has {states} states and {inputs} inputs. It may have up to {MAX_STATES} and "
            f"{MAX_INPUTS}."
        )
    a = matrix(given.a, states, states, "vehicle, a", "it is square")
    b = matrix(
        given.b, states, inputs, "vehicle, b", "a row for each state of a, with a number for each input"
    )
    if given.positions is None and states > 2:
        raise InputError(
            "vehicle has over two states, so say which are its positions, counting from 0: positions = [0, "
            "1]."
        )
    positions = given.positions or (0,)
    rates = [np.flatnonzero(a[each]) for each in positions if each < states]
    plain = all(
        len(each) == 1 and a[row, each[0]] == 1 and each[0] not in positions
        for row, each in zip(positions, rates, strict=False)
    )
    velocities = (
        given.velocities if given.velocities is not None else tuple(int(each[0]) for each in rates if plain)
    )
    named = (*positions, *velocities)
    if max(named) >= states or len(set(named)) < len(named) or len(velocities) not in (0, len(positions)):
        raise InputError(
            f"vehicle, positions and velocities must be different states from 0 to {states - 1}, with a "
            "velocity for each position or none."
        )
    return a, b, positions, velocities


def _check_step(a: np.ndarray, step_s: float) -> None:
    """In too long a step, Euler makes a fast pole ring, or a damped swing grow."""
    poles = np.linalg.eigvals(a)
    poles = poles[np.abs(poles) * step_s > 0.1]
    longest_s = np.clip(2 * np.abs(poles.real) / np.abs(poles), 0.1, 1) / np.abs(poles)
    if (longest_s < step_s * (1 - 1e-9)).any():
        raise InputError(
            f"vehicle, a has a pole of {abs(poles[longest_s.argmin()]):.4g} rad/s, which steps of {step_s:g} "
            f"s cannot follow. Set step_s to {longest_s.min() / 2:.1g}, or leave that motion out of the "
            "model."
        )


def _by_state(values: tuple[float, ...], states: int, given: VehicleSettings, name: str) -> np.ndarray:
    """For integrators, two numbers stand for the positions and the velocities."""
    if given.dimensions and len(values) == 2 and states == 2 * given.dimensions:
        return np.repeat(np.array(values, float), given.dimensions)
    return vector(values, states, name, "state")
