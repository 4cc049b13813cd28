"""The event calendar: a tournament tree, whose root names the timer that is due first."""

import numpy as np

from wayworks.common.compiled import step


def empty_calendar(timers: int) -> tuple[np.ndarray, np.ndarray]:
    """The times, and the tree. Its leaves are its second half."""
    leaves = 1 << max(timers - 1, 1).bit_length()
    soonest = np.zeros(2 * leaves, np.int32)
    width = leaves
    while width:
        soonest[width : 2 * width] = np.arange(0, leaves, leaves // width)
        width //= 2
    return np.full(leaves, np.inf), soonest


@step
def schedule(times: np.ndarray, soonest: np.ndarray, timer: int, time: float) -> None:
    """Set a timer, and bring the tournament tree of the soonest ones up to date."""
    times[timer], place = time, (len(times) + timer) >> 1
    while place:
        left, right = soonest[2 * place], soonest[2 * place + 1]
        winner = left if times[left] <= times[right] else right
        if winner == soonest[place] and winner != timer:
            break
        soonest[place], place = winner, place >> 1
