"""Whether a disturbance grows along a platoon, from the frequency response of one follower to the next."""

from dataclasses import dataclass

import numpy as np

from wayworks.fleet.control import Controller
from wayworks.fleet.model import Mission

_FREQUENCIES, _ROUNDING, _LONGEST_HEADWAY_S = 3000, 1e-6, 100.0


@dataclass(frozen=True)
class StringStability:
    """Of the linear loop, with the lag and the delay, and with every message arriving."""

    peak_gain: float  # from a vehicle's motion to its follower's, at the worst frequency
    peak_rad_s: float
    least_headway_s: float | None  # at which the gain is nowhere above 1

    @property
    def is_stable(self) -> bool:
        return self.peak_gain <= 1 + _ROUNDING


def string_stability(mission: Mission, controller: Controller) -> StringStability:
    """The worst gain at the platoon's own headway, and the least headway that is stable."""
    step_s = mission.dynamics.step_s
    rad_s = np.geomspace(1e-3, np.pi / step_s, _FREQUENCIES)
    tracking = np.abs(_tracking(mission, controller, rad_s))
    change = (np.exp(1j * rad_s * step_s) - 1) / step_s

    def gains(headway_s: float) -> np.ndarray:
        return tracking / np.abs(1 + headway_s * change)

    headways_s = np.geomspace(2 * step_s, _LONGEST_HEADWAY_S, 1500)
    least_s = next((float(each) for each in headways_s if gains(each).max() <= 1 + _ROUNDING), None)
    own = gains(mission.formation.headway_s)
    return StringStability(float(own.max()), float(rad_s[own.argmax()]), least_s)


def _tracking(mission: Mission, controller: Controller, rad_s: np.ndarray) -> np.ndarray:
    """A follower's input over its predecessor's, before the headway's filter.

    Between messages, the age of the last one runs through a whole period. The response is the mean over that.
    """
    dynamics, links, law = mission.dynamics, mission.links, controller.policy.law[0]
    (a, b), states, step_s = dynamics.with_actuator(), len(dynamics.a), dynamics.step_s
    z = np.exp(1j * rad_s * step_s)
    response = np.linalg.solve(z[:, None, None] * np.eye(len(a)) - a, b[None])[:, :states, 0]
    ages = links.delay_steps + np.arange(links.period_steps)
    delays = z[:, None] ** -ages.astype(float)
    belief = response * delays.mean(axis=1, keepdims=True)
    belief[:, dynamics.positions[0]] += response[:, dynamics.velocities[0]] * (delays * ages).mean(1) * step_s
    gain, inverse_b, holding = (
        law["gain"][1, 0, :states],
        law["inverse_b"][0, :states],
        law["holding"][0, :states],
    )
    return (belief @ (gain + holding) + (z - 1) / step_s * (belief @ inverse_b)) / (1 + response @ gain)
