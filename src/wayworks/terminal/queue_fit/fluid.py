"""A first-come, first-served fluid queue: the engine's, without its parties, and so quick enough to fit.

Service is followed exactly through every change of pace, so fewer servers can never shorten a wait.
"""

from typing import NamedTuple

import numpy as np

from wayworks.common.compiled import Record, Records, kernel, step

SPEED_STEP_MIN = 6

_NEVER_MIN = 1e15


class Pace(NamedTuple):
    """How fast work is done."""

    ends_min: np.ndarray  # [spell]: rising, and the last is infinite
    servers: np.ndarray  # [spell]: as so many would work at the usual pace
    hours: np.ndarray  # [spell]: its column of `luck`
    luck: np.ndarray  # [draw, hour]: multiplies the pace
    speeds: np.ndarray  # for each `SPEED_STEP_MIN` that people have queued


@kernel
def serve(
    packets: Records, work_min: np.ndarray, head_start_min: np.ndarray, pace: Pace, waits_min: np.ndarray
) -> None:
    """Add up `waits_min`, [draw, period]. `work_min` is the time for one server to pass a whole period."""
    for draw in range(len(packets)):
        free_min, spell = 0.0, 0
        for packet in packets[draw]:
            free_min, spell, mean_start_min = _serve_packet(
                packet, packet.work * work_min[packet.period], pace, draw, free_min, spell
            )
            came_min = packet.start_min + packet.length_min / 2 + head_start_min[packet.period]
            waits_min[draw, packet.period] += packet.share * max(mean_start_min - came_min, 0.0)


@step
def _serve_packet(
    packet: Record, work_min: float, pace: Pace, draw: int, free_min: float, spell: int
) -> tuple[float, int, float]:
    """When its last is served, the spell that this is in, and when its people are served on average."""
    now, left, total, last = max(free_min, packet.start_min), work_min, 0.0, len(pace.speeds) - 1
    waited = min(int((now - packet.start_min) * (1 / SPEED_STEP_MIN)), last)
    while left > 0:
        while pace.ends_min[spell] <= now:
            spell += 1
        speeds_up_min = packet.start_min + SPEED_STEP_MIN * (waited + 1) + _NEVER_MIN * (waited == last)
        rate = pace.servers[spell] * pace.luck[draw, pace.hours[spell]] * pace.speeds[waited]
        changes_min = min(pace.ends_min[spell], speeds_up_min)
        done = min(rate * (changes_min - now), left)
        until = changes_min if done < left else now + left / rate
        total += done * (now + until) / 2
        left -= done
        waited += until >= speeds_up_min
        now = until
    return now, spell, total / work_min
