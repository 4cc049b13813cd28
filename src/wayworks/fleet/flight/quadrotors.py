"""RotorPy's Crazyflies, as a plant that owes nothing to our model."""

from typing import Any

import numpy as np

from wayworks.common.errors import InputError

_GRAVITY = 9.81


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
        hover = np.full(4, np.sqrt(quad_params["mass"] * _GRAVITY / 4 / quad_params["k_eta"]))
        level = {"q": np.array([0.0, 0, 0, 1]), "w": np.zeros(3), "wind": np.zeros(3), "rotor_speeds": hover}
        self._states: list[Any] = [{"x": each[:3].copy(), "v": each[3:].copy(), **level} for each in states]
        self._model: Any = Multirotor(quad_params, control_abstraction="cmd_acc")

    def move(self, states: np.ndarray, commands: np.ndarray, step_s: float) -> None:
        for number, command in enumerate(commands):
            # Rotors cannot pull down.
            thrust = np.array([command[0], command[1], max(command[2] + _GRAVITY, 0.1)])
            self._states[number] = state = self._model.step(self._states[number], {"cmd_acc": thrust}, step_s)
            states[number] = np.concatenate([state["x"], state["v"]])
