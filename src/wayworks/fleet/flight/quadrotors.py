"""RotorPy's Crazyflies, as a plant that owes nothing to our model."""

from typing import Any

import numpy as np

from wayworks.common.errors import InputError

_GRAVITY = 9.81


def hovering(state: np.ndarray, params: dict[str, Any]) -> dict[str, np.ndarray]:
    """RotorPy's state of a level vehicle, with its rotors at a hover."""
    hover = np.full(4, np.sqrt(params["mass"] * _GRAVITY / 4 / params["k_eta"]))
    level = {"q": np.array([0.0, 0, 0, 1]), "w": np.zeros(3), "wind": np.zeros(3), "rotor_speeds": hover}
    return {"x": state[:3].copy(), "v": state[3:].copy(), **level}


def thrusts(commands: np.ndarray) -> np.ndarray:
    """For each unit of mass, from rows of accelerations. Rotors cannot pull down."""
    return np.column_stack([commands[:, :2], np.maximum(commands[:, 2] + _GRAVITY, 0.1)])


class Quadrotors:
    """They start level, with their rotors at a hover, and are commanded by acceleration."""

    def __init__(self, states: np.ndarray) -> None:
        try:
            from rotorpy.vehicles.crazyflie_params import quad_params
            from rotorpy.vehicles.multirotor import Multirotor
        except ImportError as error:
            raise InputError(
                'The quadrotor plant needs RotorPy. Install Wayworks with its "quadrotor" extra.'
            ) from error
        self._states: list[Any] = [hovering(each, quad_params) for each in states]
        self._model: Any = Multirotor(quad_params, control_abstraction="cmd_acc")

    def move(self, states: np.ndarray, commands: np.ndarray, step_s: float) -> None:
        for number, thrust in enumerate(thrusts(commands)):
            self._states[number] = state = self._model.step(self._states[number], {"cmd_acc": thrust}, step_s)
            states[number] = np.concatenate([state["x"], state["v"]])
