"""A fluid queue for every draw of demand at once: quick enough to try a million blocks of a plan."""

from typing import NamedTuple

import numpy as np

from wayworks.common.compiled import kernel, step

STEP_MIN = 2.5


class Inflow(NamedTuple):
    """[step, draw], in people. Someone is late if still queueing when the limit has passed."""

    arriving: np.ndarray
    recent: np.ndarray  # those who came within the limit, at each step's start and at the last one's end
    due: np.ndarray  # those whose limit passes during the step

    def during(self, first: int, last: int) -> "Inflow":
        return Inflow(self.arriving[first:last], self.recent[first : last + 1], self.due[first:last])


def make_inflow(
    arrivals: np.ndarray, interval_min: float, wait_min: float, counted_from_min: float
) -> Inflow:
    """`arrivals` is [draw, interval], even within each. Those before `counted_from_min` are never late."""
    totals = np.pad(arrivals.cumsum(axis=1), ((0, 0), (1, 0)))
    edges_min = interval_min * np.arange(totals.shape[1])
    steps_min = np.arange(0, edges_min[-1] + 1, STEP_MIN)

    def arrived_by(minutes: np.ndarray) -> np.ndarray:
        return np.column_stack([np.interp(minutes, edges_min, draw) for draw in totals])

    now, counted = arrived_by(steps_min), arrived_by(np.maximum(steps_min - wait_min, counted_from_min))
    parts = np.diff(now, axis=0), now - arrived_by(steps_min - wait_min), np.diff(counted, axis=0)
    return Inflow(*(np.ascontiguousarray(part, np.float32) for part in parts))


@kernel
def serve_block(inflow: Inflow, capacities: np.ndarray, queues: np.ndarray, late: np.ndarray) -> None:
    """Move each plan's `queues`, [plan, draw], through a block, and add to its `late`, of the same shape."""
    for plan in range(len(capacities)):
        queue, overdue, capacity = queues[plan], late[plan], capacities[plan]
        for index in range(len(inflow.arriving)):
            arriving, due = inflow.arriving[index], inflow.due[index]
            recent_before, recent_after = inflow.recent[index], inflow.recent[index + 1]
            for draw in range(len(queue)):
                after = max(queue[draw] + arriving[draw] - capacity, np.float32(0))
                overdue[draw] += due[draw] * _share_above_zero(
                    queue[draw] - recent_before[draw], after - recent_after[draw]
                )
                queue[draw] = after


@step
def _share_above_zero(start: np.float32, end: np.float32) -> np.float32:
    """Of a straight line. A hundredth of a person is rounding."""
    slack = np.float32(0.01)
    return min(
        max((max(start, end) - slack) / (abs(end - start) + np.float32(1e-6)), np.float32(0)), np.float32(1)
    )
