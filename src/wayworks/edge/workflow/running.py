"""Slot after slot. Unfinished work keeps its share of the node, and holds up its device's next task."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl

from wayworks.common.errors import InputError, quoted, suggestion
from wayworks.common.parallel import stop_if_abandoned
from wayworks.edge.model import LOCAL, exceeds, outcome
from wayworks.edge.network.columns import row_finder
from wayworks.edge.network.tables import check_pairs
from wayworks.edge.network.world import World
from wayworks.edge.policies import Decider
from wayworks.edge.settings import MAX_SIMULATED

USUAL_SLOTS = 200
ENERGY_PRICE = 0.1  # seconds for a joule, for each joule that a device is over its budget
_SCRAPS = 0.01  # of a node: less than this is not offered
_FIGURES = (
    "node",
    "wait_s",
    "upload_s",
    "delay_s",
    "bandwidth_mhz",
    "cpu_ghz",
    "energy_j",
    "total_energy_j",
    "over_energy",
)


class Workload(NamedTuple):
    """Every task, by device and then by slot."""

    slots: int
    slot: np.ndarray
    device: np.ndarray
    data_mbit: np.ndarray
    megacycles: np.ndarray


@dataclass(frozen=True, eq=False)
class Run:
    tasks: pl.DataFrame
    device_rows: np.ndarray
    down_share: np.ndarray  # of the slots, for each node
    shown_slot: int
    shown_m: np.ndarray  # where the devices were in that slot


def draw_workload(world: World, arrivals: tuple[np.ndarray, np.ndarray | None] | None, seed: int) -> Workload:
    """A replayed task goes to a random device, and counts from the start of its slot."""
    scenario, count, rng = world.scenario, world.device_count, np.random.default_rng([seed, 0])
    check_pairs(count, world.nodes.height)
    if arrivals is None:
        slots, sizes = scenario.slots or USUAL_SLOTS, None
        if slots * count > MAX_SIMULATED:
            raise InputError(
                f"{slots:,} slots of {count:,} devices are over the limit of {MAX_SIMULATED:,} tasks. "
                "Simulate fewer slots."
            )
        slot, device = np.nonzero(rng.random((slots, count)) < scenario.tasks.chance)
    else:
        slot, sizes = np.floor(arrivals[0] / scenario.slot_s + 1e-9), arrivals[1]
        slots = scenario.slots or int(slot[-1]) + 1
        if slots > 1_000_000:
            raise InputError(
                f"The trace lasts {slots:,} slots, over the limit of 1,000,000. Check its times' unit, or "
                "set slots."
            )
        slot = slot[slot < slots].astype(int)
        device = rng.integers(count, size=len(slot))
    if not len(slot):
        raise InputError("No task arrives in these slots. Raise slots, or chance under [tasks].")
    data, cycles = world.draw_sizes(rng, slot.shape)
    if sizes is not None:
        data = sizes[: len(slot)] * np.mean(scenario.tasks.data_mbit)
        cycles = sizes[: len(slot)] * np.mean(scenario.tasks.megacycles)
    order = np.lexsort((slot, device))
    return Workload(slots, slot[order], device[order], data[order], cycles[order])


def run_slots(world: World, work: Workload, decider: Decider, seed: int) -> Iterator[Run | None]:
    """None after each of the scenario's slots, and at last the run. It goes on until every task is done."""
    state, slot_s = _State(world, work, seed), world.scenario.slot_s
    shown_slot, shown_m = int(np.bincount(work.slot).argmax()), state.devices_m
    down_slots, slot = np.zeros(world.nodes.height), 0
    while slot < work.slots or state.has_tasks():
        stop_if_abandoned()
        down = state.outages(slot * slot_s)
        state.serve(slot, down, decider)
        shown_m = state.devices_m if slot == shown_slot else shown_m
        state.move()
        if slot < work.slots:
            down_slots += down
            yield None
        slot = slot + 1 if slot + 1 < work.slots else max(slot + 1, int(state.next_start_s() // slot_s))
    tasks = pl.DataFrame(
        {"slot": work.slot, "device": work.device, "data_mbit": work.data_mbit, "megacycles": work.megacycles}
        | state.figures
    )
    late = exceeds(state.figures["delay_s"], np.array(world.scenario.tasks.deadline_s or np.inf))
    tasks = tasks.with_columns(
        pl.col("node").cast(pl.Int64), pl.col("over_energy").cast(pl.Boolean), late=late
    )
    yield Run(
        tasks.sort("slot", "device", maintain_order=True),
        state.rows,
        down_slots / work.slots,
        shown_slot,
        shown_m,
    )


class _State:
    def __init__(self, world: World, work: Workload, seed: int) -> None:
        self.world, self.work, count = world, work, world.device_count
        placing, self.fading, self.failing = (np.random.default_rng([seed, stream]) for stream in (1, 2, 3))
        self.rows, self.devices_m, self.local_ghz = world.draw_devices(placing, (count,))
        heading = placing.uniform(0, 2 * np.pi, count)
        self.stride_m = (
            world.scenario.devices.speed_mps
            * world.scenario.slot_s
            * np.column_stack([np.cos(heading), np.sin(heading)])
        )
        self.unfolded_m = self.devices_m[:, :2]
        self.next_task, self.end = (
            np.searchsorted(work.device, np.arange(count), side) for side in ("left", "right")
        )
        self.free_s, self.overspent_j = np.zeros(count), np.zeros(count)
        self.held = np.empty((0, 5))  # node, bandwidth, CPU, and when the upload and the task end
        self.failed = self.failing.random(world.nodes.height) < world.scenario.outages.share
        self.planned = _planned_outages(world)
        self.figures = {name: np.zeros(len(work.slot)) for name in _FIGURES}

    def has_tasks(self) -> bool:
        return bool((self.next_task < self.end).any())

    def next_start_s(self) -> float:
        return float(self.free_s[self.next_task < self.end].min()) if self.has_tasks() else 0.0

    def outages(self, now_s: float) -> np.ndarray:
        """Which nodes take no new tasks in this slot.

        Each fails and recovers as a two-state Markov process.
        """
        outages, slot_s = self.world.scenario.outages, self.world.scenario.slot_s
        kept = np.exp(-slot_s / outages.mean_s / (1 - outages.share))
        self.failed = self.failing.random(len(self.failed)) < outages.share + kept * (
            self.failed - outages.share
        )
        down = self.failed.copy()
        down[
            [node for node, start_s, end_s in self.planned if start_s < now_s + slot_s and now_s < end_s]
        ] = True
        return down

    def move(self) -> None:
        """In straight lines that bounce off the edges of the area."""
        if self.stride_m.any():
            self.unfolded_m = self.unfolded_m + self.stride_m
            low = self.world.corners_m[0, :2]
            span = np.maximum(np.ptp(self.world.corners_m[:, :2], axis=0), 1)
            folded = low + span - np.abs((self.unfolded_m - low) % (2 * span) - span)
            self.devices_m = np.column_stack([folded, self.devices_m[:, 2]])

    def serve(self, slot: int, down: np.ndarray, decider: Decider) -> None:
        """Decide, in rounds, every task that can start in this slot."""
        scenario, signal = self.world.scenario, None
        now_s, spent_j = slot * scenario.slot_s, np.zeros(len(self.end))
        self.held = self.held[self.held[:, 4] > now_s]
        while True:
            devices = np.flatnonzero((self.next_task < self.end) & (self.free_s < now_s + scenario.slot_s))
            devices = devices[self.work.slot[self.next_task[devices]] <= slot]
            if not len(devices):
                break
            signal = self.world.signals(self.devices_m, self.fading) if signal is None else signal
            spent_j[devices] += self._start(devices, now_s, signal[devices], down, decider)
        if scenario.devices.energy_budget_j:
            self.overspent_j = np.maximum(0, self.overspent_j + spent_j - scenario.devices.energy_budget_j)

    def _start(
        self, devices: np.ndarray, now_s: float, signal: np.ndarray, down: np.ndarray, decider: Decider
    ) -> np.ndarray:
        tasks, start_s = self.next_task[devices], np.maximum(self.free_s[devices], now_s)
        wait_s = start_s - self.work.slot[tasks] * self.world.scenario.slot_s
        slot = self.world.slot(
            self.work.data_mbit[tasks], self.work.megacycles[tasks], self.local_ghz[devices], signal
        )
        slot = replace(
            slot,
            deadline_s=slot.deadline_s - wait_s,
            energy_price=ENERGY_PRICE * self.overspent_j[devices],
            bandwidth_mhz=self._left(slot.bandwidth_mhz * ~down, 1, start_s.min()),
            cpu_ghz=self._left(slot.cpu_ghz * ~down, 2, start_s.min()),
        )
        allocation = decider.decide(slot)
        result = outcome(slot, allocation)
        self.free_s[devices] = start_s + result.delay_s
        self.next_task[devices] += 1
        taken = np.column_stack([*allocation, start_s + result.upload_s, self.free_s[devices]])
        self.held = np.concatenate(
            [self.held[self.held[:, 4] > start_s.min()], taken[allocation.node != LOCAL]]
        )
        found = (
            allocation._asdict() | result._asdict() | {"wait_s": wait_s, "delay_s": wait_s + result.delay_s}
        )
        for name, column in self.figures.items():
            column[tasks] = found[name]
        return result.energy_j

    def _left(self, capacity: np.ndarray, resource: int, from_s: float) -> np.ndarray:
        held = self.held[self.held[:, resource + 2] > from_s]
        left = capacity - np.bincount(held[:, 0].astype(int), held[:, resource], len(capacity))
        return np.where(left > _SCRAPS * capacity, left, 0.0)


def _planned_outages(world: World) -> list[tuple[int, float, float]]:
    """Of the nodes that are in use: a sweep may have left some out."""
    find = row_finder(world.nodes["id"])
    planned = world.scenario.outages.planned
    return [(row, each.start_s, each.end_s) for each in planned if (row := find(each.node)) is not None]


def check_outages(world: World) -> None:
    find = row_finder(world.nodes["id"])
    for outage in world.scenario.outages.planned:
        if find(outage.node) is None:
            raise InputError(
                f"An outage is planned for {quoted(outage.node)}, which is no node. "
                f"{suggestion(outage.node, world.nodes['id'])}"
            )
