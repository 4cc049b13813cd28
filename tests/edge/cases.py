"""Random slots, and the model's answer worked out again with SciPy and itertools."""

from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
from scipy.optimize import minimize

from wayworks.edge.network.world import World
from wayworks.edge.settings import Scenario


def random_slot(
    seed, devices, nodes, *, deadline=None, energy=None, priced=False, twins=False, far=False, total=False
):
    rng = np.random.default_rng(seed)
    slot = World.of(
        Scenario.of(
            {
                "area_m": 350,
                "nodes": {"count": nodes},
                "devices": {"count": devices},
                "tasks": {"energy_of": "total" if total else "device"},
            }
        )
    ).draw_slots(rng, 1)[0]
    for name, span in {"deadline_s": deadline, "energy_j": energy, "energy_price": priced and (0, 1)}.items():
        slot = replace(slot, **{name: rng.uniform(*span, devices)}) if span else slot
    if far:
        slot = replace(slot, latency_s=rng.uniform(0, 0.8, nodes), toll_s=rng.uniform(0, 0.2, nodes))
    if twins:
        return slot.part(np.arange(devices), np.zeros(nodes, int))
    return replace(slot, bandwidth_mhz=rng.uniform(4, 12, nodes), cpu_ghz=rng.uniform(2, 12, nodes))


def times_and_energy(slot, tasks, node, bandwidth, cpu):
    sent = slot.data_mbit[tasks] / (bandwidth * np.log2(1 + slot.signal_mhz[tasks, node] / bandwidth))
    run = slot.megacycles[tasks] / 1000 / cpu
    idle = run + slot.latency_s[node]
    return sent + idle, 10**2.5 / 1000 * sent + 0.02 * idle + slot.powers.capped_server * run


def scipy_shares(slot, tasks, node, on_time, capped):
    """The least cost of these tasks on a node with those limits kept, or infinity."""
    tasks, count = np.array(tasks), len(tasks)
    kept = np.concatenate([np.array(on_time), np.array(capped)])
    limits = np.concatenate([slot.deadline_s[tasks], slot.energy_j[tasks]])[kept]

    def used(logs):
        shares = np.exp(logs).reshape(2, count)
        return times_and_energy(
            slot, tasks, node, shares[0] * slot.bandwidth_mhz[node], shares[1] * slot.cpu_ghz[node]
        )

    def room(logs):
        return np.concatenate(
            [
                -np.log(np.exp(logs).reshape(2, count).sum(axis=1)),
                np.log(limits / np.concatenate(used(logs))[kept]),
            ]
        )

    if room(np.zeros(2 * count))[2:].min(initial=0) < 0:
        return np.inf
    found = minimize(
        lambda logs: np.log(used(logs)[0].sum() + slot.energy_price[tasks] @ used(logs)[1]),
        np.full(2 * count, -np.log(count)),
        bounds=[(-9, 0)] * (2 * count),
        constraints={"type": "ineq", "fun": room},
        options={"ftol": 1e-12, "maxiter": 40},
    )
    toll = slot.toll_s[node] * slot.megacycles[tasks].sum() / 1000
    return np.exp(found.fun) + toll if room(found.x).min() > -1e-7 else np.inf


def brute_force(slot):
    """The least (late, over the cap, cost) of every assignment, and of every choice of limits to give up."""

    @cache
    def on_node(node, tasks):
        if not tasks:
            return 0, 0, 0.0
        finite = np.isfinite([slot.deadline_s[list(tasks)], slot.energy_j[list(tasks)]])
        choices = [
            np.reshape(each, finite.shape)
            for each in product(*[(True, False) if f else (False,) for f in finite.flat])
        ]
        best = (np.inf,)
        for broken, kept in sorted(
            ((tuple((finite & ~each).sum(axis=1)), each) for each in choices), key=lambda each: each[0]
        ):
            if broken <= best[:2] and (cost := scipy_shares(slot, tasks, node, *kept)) < np.inf:
                best = min(best, (*broken, cost))
        return best

    local_s = slot.megacycles / 1000 / slot.local_ghz
    local_j = slot.local_ghz**2 * slot.megacycles / 1000
    local = np.column_stack(
        [local_s > slot.deadline_s, local_j > slot.energy_j, local_s + slot.energy_price * local_j]
    )
    nodes = range(len(slot.cpu_ghz))
    return min(
        tuple(
            local[each == -1].sum(axis=0)
            + np.sum([on_node(node, tuple(np.flatnonzero(each == node))) for node in nodes], axis=0)
        )
        for each in map(np.array, product([-1, *nodes], repeat=len(local_s)))
    )
