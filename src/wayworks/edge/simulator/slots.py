"""Deciding the tasks that ask together as one slot, which is the paper's problem.

With reserved shares a task's end is known when it starts. So the next task of a device that will be free
within the slot is decided with the others, and is booked until then.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from wayworks.edge.model import LOCAL, Allocation, Slot, outcome, unreserved
from wayworks.edge.simulator import events
from wayworks.edge.simulator.episode import Episode
from wayworks.edge.simulator.records import NONE, RESERVED


def play_slots(episode: Episode, decide: Callable[[Slot], Allocation]) -> Iterator[None]:
    """Yields after each decision."""
    bookings = _Bookings(episode)
    episode.play_until_asked(events.BY_BOOKING)
    while not episode.is_done:
        bookings.decide(decide)
        episode.play_until_asked(events.BY_BOOKING)
        yield


class _Bookings:
    def __init__(self, episode: Episode) -> None:
        self.episode, self.state, self.world, work = episode, episode.state, episode.world, episode.work
        self.reserves = episode.manager["sharing"] == RESERVED
        self.fading, self.period, self.signal = work.fading(), NONE, np.empty(0)
        order, count = np.argsort(work.device, kind="stable"), self.world.device_count
        is_followed = np.diff(work.device[order]) == 0
        self.successor = np.full(len(order), NONE)  # on the same device
        self.successor[order[:-1][is_followed]] = order[1:][is_followed]
        self.newest, self.free_s = np.full(count, NONE), np.zeros(count)  # of each device's booked tasks

    def decide(self, decide: Callable[[Slot], Allocation]) -> None:
        tasks, jobs, now_s = self.state.tasks, self.state.jobs, float(self.episode.manager["now"])
        devices, numbers, start_s = self._due(now_s)
        period = events.price_energy(self.state, devices)
        work, signal = self.episode.work, self._signals(period, devices, now_s)
        slot = replace(
            self.world.slot(
                work.data_mbit[numbers], work.megacycles[numbers], jobs["local_ghz"][devices], signal
            ),
            deadline_s=work.deadline_s[numbers] - (start_s - work.arrival_s[numbers]),
            energy_j=np.maximum(work.energy_j[numbers] - tasks["energy"][numbers], 1e-12),
            energy_price=jobs["energy_price"][devices],
            bandwidth_mhz=self._offered("bandwidth", "sending"),
            cpu_ghz=self._offered("cpu", "members"),
        )
        allocation = decide(slot)
        result, away = outcome(slot, allocation), np.flatnonzero(allocation.node != LOCAL)
        tasks["is_booked"][numbers], tasks["node"][numbers] = True, allocation.node
        tasks["signal"][numbers[away]] = signal[away, allocation.node[away]]
        tasks["booked_energy"][numbers] += result.energy_j
        jobs["spent"][devices] += result.energy_j
        if self.reserves:
            for name, shares in zip(("bandwidth", "cpu"), allocation[1:], strict=True):
                tasks[name][numbers] = shares
                np.add.at(self.state.nodes[f"held_{name}"], allocation.node[away], shares[away])
            self.free_s[devices] = start_s + result.delay_s
            is_newest = numbers >= self.newest[devices]  # and not a lost task, with a later one booked
            self.newest[devices[is_newest]] = numbers[is_newest]

    def _due(self, now_s: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The devices to decide for, their tasks, and when each can start."""
        manager, tasks = self.episode.manager, self.state.tasks
        asking = self.state.asking.take(manager["first_asking"] + np.arange(manager["asking"]), mode="wrap")
        own = self.state.jobs["task"][asking]
        is_open = ~tasks["is_booked"][own] & (tasks["retries"][own] <= manager["most_retries"])
        numbers, start_s = np.full(len(self.free_s), NONE), np.maximum(self.free_s, now_s)
        if self.reserves:
            end_s = (events.price_energy(self.state, asking) + 1) * manager["period"]
            upcoming = np.where(self.newest == NONE, NONE, self.successor[self.newest])
            is_due = (upcoming != NONE) & (upcoming < manager["next_release"]) & (self.free_s < end_s)
            numbers[is_due] = upcoming[is_due]
        numbers[asking[is_open]], start_s[asking[is_open]] = own[is_open], now_s
        devices = np.flatnonzero(numbers != NONE).astype(np.int32)
        return devices, numbers[devices], start_s[devices]

    def _signals(self, period: int, devices: np.ndarray, now_s: float) -> np.ndarray:
        """They hold for a slot if tasks come in slots, and are otherwise drawn for each decision."""
        places_m = self.episode.work.devices.places_m
        if not self.world.scenario.is_synchronised:
            return self.world.signals(places_m(now_s, devices), self.fading)
        if period != self.period:
            self.signal = self.world.signals(places_m(period * self.world.scenario.period_s), self.fading)
            self.period = period
        return self.signal[devices]

    def _offered(self, resource: str, users: str) -> np.ndarray:
        """What is not reserved or, where shares are not kept, an equal share beside the present jobs."""
        nodes = self.state.nodes
        whole = nodes[resource] * (nodes["outages"] == 0)
        if not self.reserves:
            return whole / (1 + nodes[users])
        return unreserved(whole, np.maximum(nodes[f"held_{resource}"], 0))
