"""A gain's exact expected cost over the horizon in the linear loop, and its slope (equations 5 and 6)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from wayworks.common.errors import InputError
from wayworks.fleet.control.moments import cost_slopes, costs_to_go
from wayworks.fleet.model import Mission

_MOST_NUMBERS = 20_000_000  # horizon times graphs times the square of the fleet's states
_HUGE = 1e200


def kron(laplacians: np.ndarray, block: np.ndarray) -> np.ndarray:
    """L ⊗ block for each mode."""
    modes, size = laplacians.shape[:2]
    return (laplacians[:, :, None, :, None] * block[:, None]).reshape(
        modes, size * block.shape[0], size * block.shape[1]
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class Prediction:
    """The whole fleet's errors as one Markov jump linear system. Its matrices have a leading mode."""

    laplacians: np.ndarray
    transitions: np.ndarray
    drift: np.ndarray  # I ⊗ A, of one step
    b: np.ndarray
    stage: np.ndarray  # the errors' weights in each mode
    terminal: np.ndarray
    input_weights: np.ndarray
    basis: np.ndarray  # a gain is some amount of each
    horizon: int

    @classmethod
    def of(cls, mission: Mission, *, laplacian_cost: bool) -> Self:
        """The paper's cost is ½(L + Lᵀ) ⊗ I. Ours is Q and R, with LQR's cost to go at the horizon."""
        dynamics, links, horizon = mission.dynamics, mission.links, mission.scenario.controller.horizon
        (a, b), modes = dynamics.stepped, len(links.graphs)
        if horizon * modes * (links.followers * len(a)) ** 2 > _MOST_NUMBERS:
            most = int((_MOST_NUMBERS / horizon / modes) ** 0.5 / len(a))
            raise InputError(
                f"mpc and nn-mpc predict the whole fleet at once, so here they take at most {most} "
                "followers. Use lqr or policy."
            )
        laplacians = np.ascontiguousarray(links.laplacians())
        each = np.tile(np.eye(links.followers), (modes, 1, 1))
        symmetric = (laplacians + laplacians.swapaxes(1, 2)) / 2
        if laplacian_cost and np.linalg.eigvalsh(symmetric).min() < 1e-9:
            raise InputError(
                "On these graphs ½(L + Lᵀ) is not positive definite, so the paper's cost would reward "
                "divergence. Remove laplacian_cost."
            )
        stage = (
            kron(symmetric, np.eye(len(a))) if laplacian_cost else kron(each, np.diag(dynamics.state_weights))
        )
        return cls(
            laplacians=laplacians,
            transitions=links.transitions,
            drift=kron(each, a),
            b=b,
            stage=stage,
            terminal=np.zeros_like(stage) if laplacian_cost else kron(each, dynamics.lqr[1]),
            input_weights=dynamics.input_weights * (not laplacian_cost),
            basis=dynamics.gain_basis,
            horizon=horizon,
        )

    @cached_property
    def _squared(self) -> np.ndarray:
        """LᵀL in each mode, which weighs the inputs."""
        return self.laplacians.swapaxes(1, 2) @ self.laplacians

    @cached_property
    def _is_linked(self) -> np.ndarray:
        """The entries of the closed loop that depend on the gain."""
        return kron(self.laplacians, np.ones((len(self.b),) * 2)) != 0

    def gain(self, amounts: np.ndarray) -> np.ndarray:
        return (amounts[:, None, None] * self.basis).sum(axis=0)

    def to_go(self, amounts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """P for each mode, such that the expected cost from errors e is eᵀPe; and what `slope` needs."""
        gain, now = self.gain(amounts), self.terminal.copy()
        effort = kron(self._squared, gain.T @ (self.input_weights[:, None] * gain))
        ahead = np.empty((self.horizon, *now.shape))
        turned = np.ascontiguousarray(self._loops(gain).swapaxes(1, 2))
        costs_to_go(turned, self.stage + effort, self.transitions, ahead, now, np.empty((2, *now.shape[1:])))
        return now if np.abs(now).max() < _HUGE else _HUGE * np.ones_like(now) * np.eye(now.shape[1]), ahead

    def slope(self, amounts: np.ndarray, ahead: np.ndarray, moment: np.ndarray, mode: int) -> np.ndarray:
        """Of the expected cost in the amounts, from errors with this second moment."""
        gain, (modes, followers, _), states = self.gain(amounts), self.laplacians.shape, len(self.b)
        moments, sums = np.zeros_like(self.stage), np.zeros((3, *self.stage.shape))
        moments[mode] = moment
        cost_slopes(
            self._loops(gain),
            np.ascontiguousarray(self.transitions.T),
            ahead,
            moments,
            self._is_linked,
            sums,
            np.empty((2, *moment.shape)),
        )
        visited, pulled = sums[:2].reshape(2, modes, followers, states, followers, states)
        through_loop = self.b.T @ np.einsum("mij,miajb->ab", self.laplacians, pulled)
        spread = np.einsum("mij,miajb->ab", self._squared, visited)
        return 2 * (self.basis * (self.input_weights[:, None] * gain @ spread - through_loop)).sum(
            axis=(1, 2)
        )

    def _loops(self, gain: np.ndarray) -> np.ndarray:
        return self.drift - kron(self.laplacians, self.b @ gain)
