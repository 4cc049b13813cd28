"""Listing the ways to run each task that could be part of a best decision."""

from math import inf, log
from typing import NamedTuple

import numpy as np

from wayworks.common.compiled import Record, Records, kernel, step
from wayworks.common.errors import InputError
from wayworks.edge.model import Slot, exceeds
from wayworks.edge.solver.demand import keeps_limits, touch, upload_s
from wayworks.edge.solver.records import DEVICE, MARKET, NONE, OFFER, Problem

MAX_OFFERS = 3_000_000
_MARGIN = 1 - 1e-8  # limits are aimed at from just inside, so that rounding never breaks one


class Penalties(NamedTuple):
    """What breaking each limit costs, in seconds of delay."""

    late: float
    over_energy: float
    most_besides_late: float  # that all the rest of a best decision can cost


def penalties(slot: Slot) -> Penalties:
    """Each is more than everything that ranks below it can add up to, in a decision that wastes nothing."""
    needs_help = exceeds(slot.local_j, slot.energy_j)
    slowest_s = np.maximum(slot.local_s, np.where(needs_help, slot.energy_j / min(slot.powers[:2]), 0))
    delay = 1 + float(
        np.sum(slowest_s + slot.energy_price * (slot.local_j + slot.powers.sending * slowest_s))
    )
    delay += slot.toll_s.max(initial=0) * float(slot.gigacycles.sum())
    rest = delay * (1 + np.isfinite(slot.energy_j).sum())
    return Penalties(16 * rest, delay, rest)


def build_problem(slot: Slot, only: np.ndarray | None = None, penalty: Penalties | None = None) -> Problem:
    """The slot as offers, with every task on its device.

    Given `only`, each task may use that node alone, at any cost.
    """
    count, nodes, penalty = len(slot.data_mbit), len(slot.cpu_ghz), penalty or penalties(slot)
    tasks, markets = np.zeros(count, OFFER), np.zeros(nodes + 2, MARKET)
    tasks["device"], tasks["node"] = np.arange(count), nodes
    tasks["data"], tasks["cycles"] = slot.data_mbit, slot.gigacycles
    tasks["send_w"], tasks["wait_w"] = slot.powers.sending, slot.powers.waiting + slot.powers.capped_server
    tasks["send_weight"], tasks["run_weight"] = (1 + slot.energy_price * watts for watts in slot.powers[:2])
    tasks["deadline"], tasks["energy"] = slot.deadline_s * _MARGIN, slot.energy_j * _MARGIN
    local = slot.local_s + slot.energy_price * slot.local_j
    local += penalty.late * exceeds(slot.local_s, slot.deadline_s) + penalty.over_energy * exceeds(
        slot.local_j, slot.energy_j
    )
    tasks["penalty"] = tasks["priced"] = local
    markets["bandwidth"][:nodes], markets["cpu"][:nodes], markets["first_member"] = (
        slot.bandwidth_mhz,
        slot.cpu_ghz,
        NONE,
    )
    markets["latency"][:nodes], markets["toll"][:nodes] = slot.latency_s, slot.toll_s
    markets["latency_j"] = markets["latency"] * slot.powers.waiting

    devices, signal = np.zeros(count, DEVICE), np.ascontiguousarray(slot.signal_mhz)
    forced = np.empty(0, np.int64) if only is None else only.astype(np.int64)
    # What stays unwritten takes no memory.
    offers = np.empty(min(count * (4 * nodes + 1), MAX_OFFERS) + 5, OFFER)
    written = _list_offers(
        tasks, signal, markets, forced, (penalty.late, penalty.over_energy), offers, devices
    )
    if written > MAX_OFFERS:
        raise InputError(
            f"There are over {MAX_OFFERS:,} useful pairs of a task and a node. Split the network into "
            "neighbourhoods."
        )
    return Problem(offers[:written], devices, markets, np.zeros(count + 1, np.int64))


@kernel
def _list_offers(
    tasks: Records,
    signal: np.ndarray,
    markets: Records,
    forced: np.ndarray,
    penalty: tuple[float, float],
    offers: Records,
    devices: Records,
) -> int:
    written = 0
    for device in range(len(tasks)):
        devices[device].first = devices[device].choice = written
        offers[written] = tasks[device]
        written += 1
        worst = inf if len(forced) else tasks[device].penalty
        weakest = tasks[device].data * log(2.0) / worst  # no bandwidth makes up for less signal
        for node in range(signal.shape[1]):
            if written > MAX_OFFERS:
                return written
            if signal[device, node] > weakest and (not len(forced) or forced[device] == node):
                written = _add_offers(
                    tasks[device], node, signal[device, node], markets[node], penalty, worst, offers, written
                )
        devices[device].end = written
    return written


@step
def _add_offers(
    task: Record,
    node: int,
    signal: float,
    market: Record,
    penalty: tuple[float, float],
    worst: float,
    offers: Records,
    written: int,
) -> int:
    """Those that beat the worst cost with the node to themselves, for each choice of limits to waive."""
    if market.bandwidth <= 0 or market.cpu <= 0:
        return written
    sent_s, run_s = upload_s(task.data, market.bandwidth, signal), task.cycles / market.cpu
    for late in range(1 + (task.deadline < inf)):
        for over in range(1 + (task.energy < inf)):
            offers[written] = task
            offer = offers[written]
            offer.node, offer.signal, offer.penalty = node, signal, late * penalty[0] + over * penalty[1]
            offer.penalty += offer.run_weight * market.latency + market.toll * task.cycles
            offer.deadline = inf if late else task.deadline - market.latency
            offer.energy = inf if over else task.energy - market.latency_j
            offer.priced = offer.penalty + offer.send_weight * sent_s + offer.run_weight * run_s
            if offer.priced < worst and keeps_limits(offer, sent_s, run_s):
                offer.bandwidth, offer.cpu = market.bandwidth, market.cpu
                touch(offer, market.bandwidth)
                written += 1
    return written
