"""What each controller is made of. The simulator knows only `Controller`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

import numpy as np

from wayworks.common.errors import InputError
from wayworks.fleet.control.gradient import GradientTuner
from wayworks.fleet.control.prediction import Prediction
from wayworks.fleet.control.surrogate import SurrogateTuner
from wayworks.fleet.model import Mission
from wayworks.fleet.model.shapes import matrix
from wayworks.fleet.onboard import Policy
from wayworks.fleet.onboard.law import LAW
from wayworks.fleet.settings import Matrix

_AIMED_SPEED = 0.97  # of the limit, which leaves room for noise


class Tuner(Protocol):
    """Changes the shared gain in flight, from the whole fleet's errors."""

    gain: np.ndarray

    def predicted_cost(self, errors: np.ndarray, mode: int) -> float:
        """Under the present gain. It is quick."""
        ...

    def tune(self, errors: np.ndarray, mode: int) -> None: ...


@dataclass(frozen=True, kw_only=True, eq=False)
class Controller:
    """With `gains`, the feedback is the paper's u = -(L ⊗ K)x.

    Without, it is the policy's, on the relayed error.
    """

    name: str
    policy: Policy
    gains: np.ndarray | None = None  # K for each mode
    event_threshold: float | None = None
    make_tuner: Callable[[np.random.Generator], Tuner] | None = None

    @property
    def is_fixed_linear(self) -> bool:
        return self.make_tuner is None and self.event_threshold is None and not self.policy.law["hidden"][0]


def controller_for(mission: Mission, trained: Policy | None = None) -> Controller:
    """The one that the scenario names. `policy` needs its trained network."""
    settings, modes = mission.scenario.controller, len(mission.links.graphs)
    plain = Controller(name=settings.name, policy=relay_policy(mission, trained))
    if mission.formation.headway_s:
        return _in_platoon(mission, plain)
    if settings.name == "policy" or (settings.name == "lqr" and settings.relay):
        return plain
    if settings.name == "lqr":
        return replace(plain, gains=np.array([mission.dynamics.lqr[0]] * modes))
    if settings.name in ("gains", "event"):
        return replace(
            plain,
            gains=_given_gains(mission),
            event_threshold=settings.event_threshold if settings.name == "event" else None,
        )
    prediction = Prediction.of(mission, laplacian_cost=settings.laplacian_cost and settings.name == "nn-mpc")
    make_tuner = (
        partial(SurrogateTuner, prediction, settings.network)
        if settings.name == "nn-mpc"
        else partial(GradientTuner, prediction, mission.dynamics.lqr[0])
    )
    return replace(plain, gains=np.zeros((modes, *mission.dynamics.b.T.shape)), make_tuner=make_tuner)


def _in_platoon(mission: Mission, plain: Controller) -> Controller:
    """Each follower tracks the one before it, by LQR or by one given gain."""
    settings, (states, inputs) = mission.scenario.controller, mission.dynamics.b.shape
    if settings.name not in ("lqr", "gains", "policy") or not settings.relay:
        raise InputError(
            "A platoon with headway_s is driven by lqr or gains, with relay. Choose one of them."
        )
    if settings.name == "gains":
        gains = _given_gains(mission)
        if (gains != gains[0]).any():
            raise InputError("A platoon with headway_s takes one gain for all its graphs.")
        plain.policy.law["gain"][0, :, :inputs, :states] = gains[0]
    return plain


def relay_policy(mission: Mission, trained: Policy | None = None) -> Policy:
    """LQR on the relayed error, or a trained policy, under this mission's bounds, links and limits."""
    dynamics, settings, law = mission.dynamics, mission.scenario.controller, np.zeros(1, LAW)
    (states, inputs), own = dynamics.b.shape, law[0]
    _set_vehicle(own, mission)
    _set_links(own, mission)
    _set_limits(own, mission)
    if settings.relay or settings.name == "policy":
        inverse_b = np.linalg.pinv(dynamics.b)
        own["inverse_b"][:inputs, :states], own["holding"][:inputs, :states] = (
            inverse_b,
            -inverse_b @ dynamics.a,
        )
    if trained:
        _check_fits(trained, mission)
        for name in ("hidden", "gain", "inner", "outer"):
            law[name] = trained.law[name]
    elif settings.name in ("lqr", "policy"):
        own["gain"][:, :inputs, :states] = dynamics.lqr[0]
    return Policy(law, mission.offsets, dynamics.placing[0], dynamics.a, dynamics.b)


def _set_vehicle(law: np.ndarray, mission: Mission) -> None:
    dynamics = mission.dynamics
    (states, inputs), axes = dynamics.b.shape, len(dynamics.positions)
    law["states"], law["inputs"], law["axes"] = states, inputs, axes
    for name in ("order", "step_s", "lag_s", "braking", "look_ahead_m"):
        law[name] = getattr(dynamics, name)
    law["positions"][:axes] = dynamics.positions
    law["velocities"][:axes] = dynamics.velocities if dynamics.order == 2 else -1
    law["responses"][:axes] = dynamics.responses or -1
    law["bound"][:inputs], law["resting"][:states, :axes] = dynamics.bound, dynamics.placing[0]
    law["headway_s"], law["direction"] = mission.formation.headway_s, mission.formation.direction


def _set_links(law: np.ndarray, mission: Mission) -> None:
    links, step_s = mission.links, mission.dynamics.step_s
    law["delay_s"], law["timeout_s"] = links.delay_steps * step_s, links.timeout_s
    law["detour_s"] = links.most_hops * (links.delay_steps + links.period_steps) * step_s


def _set_limits(law: np.ndarray, mission: Mission) -> None:
    limits = mission.limits
    law["fence"][:, : limits.fence.shape[1]] = limits.fence
    law["obstacle_count"], law["obstacles"][: len(limits.obstacles)] = len(limits.obstacles), limits.obstacles
    law["margin_m"], law["speed_limit"] = limits.margin_m, _AIMED_SPEED * limits.speed_limit
    if mission.separation:
        law["distance_m"], law["sensing_m"], law["aimed_m"] = mission.separation


def _check_fits(trained: Policy, mission: Mission) -> None:
    dynamics = mission.dynamics
    same = np.array_equal(trained.a, dynamics.a) and np.array_equal(trained.b, dynamics.b)
    if not same or trained.law["step_s"][0] != dynamics.step_s:
        raise InputError("This policy was trained for another vehicle or step_s. Train one on this scenario.")


def _given_gains(mission: Mission) -> np.ndarray:
    settings, modes = mission.scenario.controller, len(mission.links.graphs)
    states, inputs = mission.dynamics.b.shape
    if settings.gains is None:
        if settings.name == "event":
            return np.array([mission.dynamics.lqr[0]] * modes)
        raise InputError(
            "The gains controller needs gains under [controller]: one for each graph, or one for all."
        )
    given = _bracketed(settings.gains, inputs, states)
    if len(given) not in (1, modes):
        raise InputError(
            f"controller, gains has {len(given)} gains for {modes} graphs. Give one for each, or one for all."
        )
    why = "a row for each input, with a number for each state"
    gains = [matrix(gain, inputs, states, f"controller, gain {n}", why) for n, gain in enumerate(given, 1)]
    return np.resize(gains, (modes, inputs, states))


def _bracketed(gains: tuple[Matrix, ...], inputs: int, states: int) -> tuple[Matrix, ...]:
    """A list of matrices, also where a lone gain or a lone row was written without its own brackets."""
    if any(len(row) != 1 for gain in gains for row in gain):
        return gains
    rows = tuple(sum(gain, ()) for gain in gains)
    if inputs > 1:
        return gains if states == 1 and len(rows[0]) > 1 else (rows,)
    is_one_row = states > 1 and all(len(row) == 1 for row in rows)
    return ((sum(rows, ()),),) if is_one_row else tuple((row,) for row in rows)
