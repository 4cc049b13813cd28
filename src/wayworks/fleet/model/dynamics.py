"""One follower: ẋ = Ax + Bu + sine · sin(x) + d(t), in Euler steps."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from wayworks.common.errors import InputError
from wayworks.fleet.model.shapes import matrix, vector
from wayworks.fleet.onboard.law import MAX_INPUTS, MAX_STATES
from wayworks.fleet.onboard.rules import BRAKING_SHARE
from wayworks.fleet.settings import Scenario, VehicleSettings

_USUAL_LOOK_AHEAD_M = 0.1
_CRAZYFLIE_LAG_S, _CRAZYFLIE_BOUND = (
    0.18,
    4.0,
)  # of its tilt; and the most, in m/s², that the filter counts on


@dataclass(frozen=True, kw_only=True, eq=False)
class Dynamics:
    """A vehicle's model, bounds, noise and costs, which all followers share."""

    a: np.ndarray
    b: np.ndarray
    step_s: float
    positions: tuple[int, ...]  # which states they are
    velocities: tuple[int, ...]  # of those positions, or none
    is_integrator: bool  # then the input is each position's velocity or acceleration
    order: int  # 1 or 2 if it is so but for a lag, whatever the order of the states; else 0
    responses: tuple[int, ...]  # the states that follow the input with that lag, if there are such
    lag_s: float
    braking: float  # the deceleration that the safety filter counts on
    look_ahead_m: float  # above 0 for a unicycle, whose state is the point so far ahead of its axle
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
        given, look_ahead_m = _as_integrator(given)
        a, b, positions, velocities = _own_model(given) if given.a or given.b else _integrators(given)
        _check_step(a, scenario.step_s)
        states, inputs = b.shape
        order, responses, lag_s = _input_chain(a, b, positions, velocities)
        bound = vector(given.input_bound or [np.inf], inputs, "vehicle, input_bound", "input")
        bound[-1] *= look_ahead_m or 1
        is_quadrotor = given.plant == "quadrotor"
        if is_quadrotor:
            _check_quadrotor(given)
        return cls(
            a=a,
            b=b,
            step_s=float(scenario.step_s),
            positions=positions,
            velocities=velocities,
            is_integrator=given.a is None,
            order=order,
            responses=responses,
            lag_s=lag_s or _unmeasured_lag_s(given, scenario.step_s),
            braking=BRAKING_SHARE * float(min(*bound, _CRAZYFLIE_BOUND if is_quadrotor else np.inf)),
            look_ahead_m=look_ahead_m,
            bound=bound,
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

    def with_actuator(self, *, continuous: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """A and B of one step, with a state after the others for each input's unmeasured lag.

        If `continuous`, without Euler's error: the true vehicle, with its input held through the step.
        """
        from scipy.linalg import expm

        inputs, rates = self.b.shape[1], np.hstack([self.a, self.b])
        if self.lag_s and not self.responses:
            closing = np.hstack([np.zeros_like(self.b.T), -np.eye(inputs), np.eye(inputs)]) / self.lag_s
            rates = np.vstack([np.pad(rates, ((0, 0), (0, inputs))), closing])
        change, size = self.step_s * np.pad(rates, ((0, inputs), (0, 0))), len(rates)
        whole = expm(change) if continuous else np.eye(len(change)) + change
        return whole[:size, :size], whole[:size, size:]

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


def _as_integrator(given: VehicleSettings) -> tuple[VehicleSettings, float]:
    """The point ahead of a unicycle's axle is an integrator in the plane. Returns how far ahead, or 0."""
    if not given.unicycle:
        if given.look_ahead_m:
            raise InputError("vehicle, look_ahead_m is for a unicycle. Set unicycle = true, or remove it.")
        return given, 0.0
    if given.a or given.b or given.lag_s or given.dimensions not in (None, 2) or given.order == 2:
        raise InputError(
            "A unicycle moves in the plane at the speed that it is given. Remove a, b, dimensions, order and "
            "lag_s."
        )
    return given.model_copy(update={"dimensions": 2, "order": 1}), given.look_ahead_m or _USUAL_LOOK_AHEAD_M


def _check_quadrotor(given: VehicleSettings) -> None:
    if given.dimensions != 3 or given.order == 1:
        raise InputError(
            "A quadrotor is commanded by acceleration. Under [vehicle], set dimensions = 3, with no a or b."
        )
    if given.sine or any(given.disturbance_sin) or any(given.disturbance_cos):
        raise InputError("RotorPy's quadrotors take no sine or disturbance. Remove those, or fly the model.")


def _unmeasured_lag_s(given: VehicleSettings, step_s: float) -> float:
    if given.lag_s is None:
        return max(_CRAZYFLIE_LAG_S, step_s) * (given.plant == "quadrotor")
    if 0 < given.lag_s < step_s:
        raise InputError("vehicle, lag_s is shorter than a step. Shorten step_s, or remove the lag.")
    return float(given.lag_s)


def _input_chain(
    a: np.ndarray, b: np.ndarray, positions: tuple[int, ...], velocities: tuple[int, ...]
) -> tuple[int, tuple[int, ...], float]:
    """Whether each input is one position's velocity or acceleration, perhaps through a state that lags it.

    Returns the order, or 0; the states that lag; and their time constant.
    """
    axes = len(positions)
    responses = tuple(int(np.abs(a[each]).argmax()) for each in velocities if a[each].any())
    chain = [*positions, *velocities, *responses]
    if sorted(chain) != list(range(len(a))) or len(chain) % axes or b.shape[1] != axes:
        return 0, (), 0.0
    rate = float(b[responses[0], 0]) if responses else 1.0
    plain_a, plain_b = np.eye(len(a), k=axes), rate * np.eye(len(a), axes, axes - len(a))
    plain_a[-axes:, -axes:] -= rate * np.eye(axes) * bool(responses)
    if rate > 0 and np.allclose(a[np.ix_(chain, chain)], plain_a) and np.allclose(b[chain], plain_b):
        return 1 + bool(velocities), responses, bool(responses) / rate
    return 0, (), 0.0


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
    if given.lag_s:
        raise InputError("vehicle, lag_s is for integrators. With a and b, make the lag a state of theirs.")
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
