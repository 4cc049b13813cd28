"""The certificate of mean-square stability, for fixed linear gains.

Followers that cannot influence one another both ways are stable together if each group is stable alone, so
the matrices are only as large as the largest such group.

Where each group is one follower, as under the relay, delay and loss change only what drives a follower, and
not its own loop. That input dies away with the errors upstream, so the proof holds for any bounded delay
and any loss under 100%.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.linalg import block_diag
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from wayworks.fleet.control import Controller
from wayworks.fleet.model import Mission

Finding = Literal["stable", "unstable", "undecided"]

_SOLVED_DIRECTLY = 2000  # unknowns
_MOST_ROUNDS, _ROUNDS_A_CHECK = 50_000, 25


@dataclass(frozen=True)
class Certificate:
    """What is proven of a linear loop."""

    finding: Finding
    decay_per_s: float | None = None  # the expected squared error falls at least this fast, in the long run
    covers_links: bool = False  # whether it holds under delay and loss too, though at a slower decay


def certify_loop(
    mission: Mission, controller: Controller, *, most_states: int, continuous: bool = False
) -> Certificate:
    """Of the loop linearised about the formation, with no bound or filter.

    The vehicle moves in Euler steps, as it is simulated, unless it is `continuous`.
    """
    a, b = mission.dynamics.with_actuator(continuous=continuous)
    links, step_s, (states, inputs) = mission.links, mission.dynamics.step_s, mission.dynamics.b.shape
    unmeasured = ((0, 0), (0, len(a) - states))
    places = mission.leader[0, 0] + mission.offsets[1:]
    drifts = a + step_s * mission.dynamics.sine * np.pad(np.cos(places), unmeasured)[:, None] * np.eye(len(a))
    groups = [] if controller.gains is None else _groups(mission)
    if controller.gains is None:  # news of the leader does not depend on the followers, so each is alone
        loops = np.unique(drifts, axis=0) - b @ np.pad(
            controller.policy.law["gain"][0, 1, :inputs, :states], unmeasured
        )
        found = [certify_modes(each[None], np.ones((1, 1))) for each in loops]
    else:
        modes, known = links.modes_after(links.first_mode), {}
        for group in groups:
            if len(group) * len(a) > most_states:
                known[b""] = Certificate("undecided")
                continue
            laplacians = links.laplacians(group)
            loops = block_diag(*drifts[group]) - np.array(
                [np.kron(laplacians[mode], b @ np.pad(controller.gains[mode], unmeasured)) for mode in modes]
            )
            if loops.tobytes() not in known:
                known[loops.tobytes()] = certify_modes(loops, links.transitions[np.ix_(modes, modes)])
        found = list(known.values())
    for finding in ("unstable", "undecided"):
        if any(each.finding == finding for each in found):
            return Certificate(finding)
    decay_per_s = min(each.decay_per_s or 0 for each in found) / step_s
    return Certificate("stable", decay_per_s, covers_links=all(len(group) == 1 for group in groups))


def certify_modes(loops: np.ndarray, transitions: np.ndarray) -> Certificate:
    """Seek matrices P with P and P - Fᵀ·E[P]·F positive definite in every mode.

    The decay is for each step.
    """
    modes, size, _ = loops.shape
    identity = np.tile(np.eye(size), (modes, 1, 1))

    def stepped(matrices: np.ndarray) -> np.ndarray:
        return loops.swapaxes(1, 2) @ np.tensordot(transitions, matrices, 1) @ loops

    # The iteration's limit, which is positive definite if and only if it is stable.
    if identity.size <= _SOLVED_DIRECTLY:
        operator = np.block(
            [
                [chance * np.kron(loop.T, loop.T) for chance in row]
                for loop, row in zip(loops, transitions, strict=True)
            ]
        )
        try:
            limit = np.linalg.solve(np.eye(len(operator)) - operator, identity.ravel()).reshape(
                identity.shape
            )
        except np.linalg.LinAlgError:
            return Certificate("unstable")
        return _confirmed(limit, stepped) or Certificate(
            "undecided" if _is_definite(limit) or not _is_definite(limit - stepped(limit)) else "unstable"
        )
    total = identity
    for done in range(min(_MOST_ROUNDS, int(2e12 / loops.size / size))):
        total = identity + stepped(total)
        if not np.abs(total).max() < 1e14:
            break
        if done % _ROUNDS_A_CHECK == 0 and (certificate := _confirmed(total, stepped)):
            return certificate
    # One mode alone can prove it.
    lasting = np.diag(transitions) ** 0.5 * np.abs(np.linalg.eigvals(loops)).max(axis=1)
    return Certificate("unstable" if lasting.max() > 1 + 1e-4 else "undecided")


def _confirmed(matrices: np.ndarray, stepped: Callable[[np.ndarray], np.ndarray]) -> Certificate | None:
    matrices = (matrices + matrices.swapaxes(1, 2)) / 2
    rounding = 1e-15 * matrices.shape[1] * np.abs(matrices).max() * np.eye(matrices.shape[1])
    drop = matrices - stepped(matrices)
    if not (_is_definite(matrices - rounding) and _is_definite(drop - rounding)):
        return None
    whitening = np.linalg.inv(np.linalg.cholesky(matrices))
    return Certificate("stable", float(np.linalg.eigvalsh(whitening @ drop @ whitening.swapaxes(1, 2)).min()))


def _is_definite(matrices: np.ndarray) -> bool:
    try:
        return bool(np.isfinite(np.linalg.cholesky(matrices)).all())
    except np.linalg.LinAlgError:
        return False


def _groups(mission: Mission) -> list[np.ndarray]:
    """The strongly connected components of all the graphs together, as followers from 0."""
    pairs, agents = np.concatenate(mission.links.graphs)[:, :2].astype(np.int32), mission.links.followers + 1
    labels = connected_components(
        coo_array((np.ones(len(pairs)), tuple(pairs.T)), (agents, agents)), connection="strong"
    )[1][1:]
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
