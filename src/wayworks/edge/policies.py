"""Every way to decide a slot, behind one call."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wayworks.common.errors import InputError, chosen
from wayworks.common.files import PathLike
from wayworks.edge.learning.trained import LEARNERS, Policy
from wayworks.edge.model import LOCAL, Allocation, Slot, within_capacity
from wayworks.edge.solver import allocate, solve, solve_exhaustively


@dataclass(frozen=True)
class Decider:
    """Its `decide` never depends on the clock, so a seed always gives the same result."""

    name: str
    decide: Callable[[Slot], Allocation]


def _solver(slot: Slot) -> Allocation:
    return solve(slot, thorough=False).allocation


def _local(slot: Slot) -> Allocation:
    return within_capacity(slot, np.full(len(slot.local_s), LOCAL), slot.local_s, slot.local_s)


def _edge(slot: Slot) -> Allocation:
    """Every task goes to its strongest node that is up."""
    signal = slot.signal_mhz * slot.is_up
    return allocate(slot, np.column_stack([np.zeros(len(signal)), signal]).argmax(axis=1) - 1)


RULES = {"solver": _solver, "local": _local, "edge": _edge, "exhaustive": solve_exhaustively}


def decider_of(policy: PathLike | Policy) -> Decider:
    """From a name, a trained policy, or its file."""
    if isinstance(policy, Policy):
        return Decider(policy.method, policy.allocation)
    name = str(policy).strip().lower()
    if name not in RULES and (Path(policy).suffix or Path(policy).is_file()):
        return decider_of(Policy.load(policy))
    if name in LEARNERS:
        raise InputError(
            f"{name} must be trained first. Run: wayworks edge train --method {name}, and give its file to "
            "--policy."
        )
    return Decider(name, chosen(RULES, name, "--policy"))
