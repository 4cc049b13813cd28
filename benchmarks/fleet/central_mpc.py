"""Centralised MPC with OSQP: it knows every error at once, and plans every input within its bound."""

from time import perf_counter

import numpy as np
import osqp
from scipy import sparse

from wayworks.fleet.model import Mission


def fly_centrally(mission: Mission, horizon: int = 100) -> tuple[float, list[float]]:
    """The flight's cost behind a leader at rest, and the seconds of each warm-started step."""
    dynamics, count = mission.dynamics, mission.links.followers
    a, b = (sparse.kron(sparse.eye(count), each) for each in dynamics.stepped)
    stage, last = (
        sparse.kron(sparse.eye(count), each) for each in (np.diag(dynamics.state_weights), dynamics.lqr[1])
    )
    (states, inputs), effort = b.shape, sparse.diags(np.tile(dynamics.input_weights, count * horizon))
    motion = sparse.hstack(
        [
            sparse.kron(sparse.eye(horizon + 1, k=-1), a) - sparse.eye(states * (horizon + 1)),
            sparse.kron(sparse.eye(horizon + 1, horizon, k=-1), b),
        ]
    )
    rules = sparse.vstack([motion, sparse.eye(inputs * horizon, motion.shape[1], k=motion.shape[0])], "csc")
    upper = np.append(np.zeros(motion.shape[0]), np.tile(dynamics.bound, count * horizon))
    lower, solver = -upper, osqp.OSQP()
    solver.setup(
        sparse.block_diag([*[stage] * horizon, last, effort], "csc"),
        np.zeros(rules.shape[1]),
        rules,
        lower,
        upper,
        verbose=False,
        eps_abs=1e-4,
        eps_rel=1e-4,
    )

    x, cost, took = mission.start[1:].copy(), 0.0, []
    for now in range(mission.steps + 1):
        start = perf_counter()
        lower[:states] = upper[:states] = -x.ravel()
        solver.update(l=lower, u=upper)
        planned = solver.solve(raise_error=True).x[motion.shape[0] :][:inputs]
        took.append(perf_counter() - start)
        u = planned.reshape(count, -1).clip(-dynamics.bound, dynamics.bound)
        phase = dynamics.disturbance_rad_s * now * dynamics.step_s
        cost += dynamics.step_s * (
            np.sum(x**2 @ dynamics.state_weights) + np.sum(u**2 @ dynamics.input_weights)
        )
        x += dynamics.step_s * (
            x @ dynamics.a.T
            + u @ dynamics.b.T
            + dynamics.sine * np.sin(x)
            + [np.sin(phase), np.cos(phase)] @ dynamics.disturbance
        )
    return cost, took
