"""Every way to decide, behind one call."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from wayworks.common.errors import InputError, chosen
from wayworks.common.files import PathLike
from wayworks.edge.learning.trained import LEARNERS, Policy
from wayworks.edge.model import LOCAL, Allocation, Slot, within_capacity
from wayworks.edge.network.workload import Workload
from wayworks.edge.network.world import World
from wayworks.edge.settings import Scenario
from wayworks.edge.simulator import Episode, play_slots, weights_of
from wayworks.edge.solver import allocate, solve, solve_exhaustively, solve_greedily

RULE_TOLLS = (1.3, 0.2)  # as `benchmarks.edge.realtime` tunes them
PRETRAINED = Path(__file__).with_name("learning") / "pretrained.safetensors"

Function = Callable[[np.ndarray], Any]  # from the environment's observation to its action


@dataclass(frozen=True, eq=False)
class Decider:
    """It decides a whole slot, or one task at a time, or both. None of them depends on the clock."""

    name: str
    decide: Callable[[Slot], Allocation] | None = None
    weights: np.ndarray | None = None  # of an option's features
    choose: Callable[[np.ndarray], tuple[Any, ...]] | None = None  # an option, and perhaps claims on shares

    def play(self, world: World, work: Workload) -> tuple[Episode, Iterator[None]]:
        """An episode, and the steps that play it. The paper's slots are decided whole."""
        scenario = world.scenario
        is_papers, sharing = scenario.is_synchronised and not scenario.cloud, scenario.nodes.sharing
        if self.decide and (is_papers or self.weights is None):
            if scenario.cloud:
                raise InputError(
                    f"This {self.name} policy was trained on slots, so it cannot use the cloud. Train it "
                    "again on this scenario."
                )
            episode = Episode(world, work, sharing or ("reserved" if is_papers else "solved"), links=False)
            return episode, play_slots(episode, self.decide)
        if sharing == "reserved":
            raise InputError(
                f"{self.name} decides one task at a time, so it cannot reserve shares. Remove sharing "
                "under [nodes]."
            )
        episode = Episode(world, work, sharing or "solved")
        if self.choose:
            return episode, episode.play_function(self.choose)
        assert self.weights is not None
        return episode, episode.play_weights(self.weights)

    def played(self, world: World, work: Workload) -> Episode:
        episode, steps = self.play(world, work)
        for _ in steps:
            pass
        return episode


def _solver(slot: Slot) -> Allocation:
    return solve(slot, thorough=False).allocation


def _local(slot: Slot) -> Allocation:
    return within_capacity(slot, np.full(len(slot.local_s), LOCAL), slot.local_s, slot.local_s)


def _edge(slot: Slot) -> Allocation:
    """Every task goes to its strongest node that is up."""
    signal = slot.signal_mhz * slot.is_up
    return allocate(slot, np.column_stack([np.zeros(len(signal)), signal]).argmax(axis=1) - 1)


def toll_rule(on_airtime: float, on_delay: float) -> Decider:
    """The solver's choice, but a task pays for the airtime and the delay that those to come will feel."""
    return Decider("rule", weights=weights_of(saving=1, airtime=-on_airtime, delay=-on_delay))


_FOR_THE_MOMENT = weights_of(late=-1e10, others_late=-1e10, over_energy=-1e5, delay=-1)
DECIDERS = {
    each.name: each
    for each in (
        Decider("solver", _solver, _FOR_THE_MOMENT),
        Decider("exhaustive", solve_exhaustively, _FOR_THE_MOMENT),
        Decider("greedy", solve_greedily, weights_of(guess=-1)),
        Decider("local", _local, weights_of(is_local=1)),
        Decider("edge", _edge, weights_of(is_strongest=1)),
        toll_rule(*RULE_TOLLS),
    )
}
RULES = {name: each.decide for name, each in DECIDERS.items() if each.decide}


def usual_decider(scenario: Scenario, work: Workload) -> Decider:
    """The learned policy where it is at home, and otherwise the solver.

    It keeps room for tasks that would be late on their devices, which only costs delay if there are none. It
    has never met a price or an energy budget.
    """
    can_be_late = work.megacycles.max() / 1000 / work.devices.local_ghz.min() > work.deadline_s.min()
    is_priced = scenario.cost_weight_s or scenario.devices.energy_budget_j
    return decider_of("learned" if can_be_late and not (scenario.is_synchronised or is_priced) else "solver")


def decider_of(policy: PathLike | Policy | Function) -> Decider:
    """From a name, a trained policy, its file, or a function."""
    if isinstance(policy, Policy):
        if not policy.in_real_time:
            return Decider(policy.method, policy.allocation)
        if policy.method == "cem":
            return Decider(policy.method, weights=policy.actor["weights"])
        return Decider(policy.method, choose=policy.choice)
    if callable(policy):
        return Decider(getattr(policy, "__name__", "a function"), choose=lambda seen: (policy(seen.ravel()),))
    name = str(policy).strip().lower()
    if name == "learned":
        return replace(decider_of(Policy.load(PRETRAINED)), name=name)
    if name not in DECIDERS and (Path(policy).suffix or Path(policy).is_file()):
        return decider_of(Policy.load(policy))
    if name in LEARNERS:
        raise InputError(
            f"{name} must be trained first. Run: wayworks edge train --method {name}, and give its file to "
            "--policy."
        )
    return chosen(DECIDERS | {"learned": DECIDERS["solver"]}, name, "--policy")
