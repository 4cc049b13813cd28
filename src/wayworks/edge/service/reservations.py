"""Shares that earlier answers still hold: bandwidth until the upload ends, and CPU until the task does."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from threading import Lock
from time import monotonic

import numpy as np

from wayworks.edge.model import LOCAL, Allocation, Slot, outcome, unreserved


class Reservations:
    """The shares that earlier decisions still hold. Threads may share it."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock, self._lock = clock, Lock()
        self._held: dict[str, np.ndarray] = {}  # rows of node, bandwidth, CPU, and when each of the two ends

    def __len__(self) -> int:
        return len(self._current())

    def offered(self, slot: Slot) -> Slot:
        """The slot with only what is not held."""
        if not (current := self._current()):
            return slot
        node, *held = np.concatenate(current).T
        now, left = self._clock(), {}
        for name, shares, ends in zip(("bandwidth_mhz", "cpu_ghz"), held[:2], held[2:], strict=True):
            whole = getattr(slot, name)
            left[name] = unreserved(whole, np.bincount(node.astype(int), shares * (ends > now), len(whole)))
        return replace(slot, **left)

    def keep(self, slot: Slot, allocation: Allocation) -> str:
        """Hold a decision's shares from now, and return the name that releases them."""
        result, name, now = outcome(slot, allocation), secrets.token_hex(8), self._clock()
        rows = np.column_stack([*allocation, now + result.upload_s, now + result.delay_s])
        with self._lock:
            self._held[name] = rows[allocation.node != LOCAL]
        return name

    def release(self, name: str) -> None:
        with self._lock:
            self._held.pop(name, None)

    def _current(self) -> list[np.ndarray]:
        with self._lock:
            now = self._clock()
            self._held = {name: rows for name, rows in self._held.items() if (rows[:, 4] > now).any()}
            return list(self._held.values())
