"""Cuts that tell the relaxation that servers are whole. They close about two thirds of its gap.

If m equal periods need q m + r servers between them, with r from 1 to m, then the r fullest have at least
r (q + 1). Whoever works c of the m periods works at most min(c, r) of those.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wayworks.terminal.planning.shifts.needs import Needs
from wayworks.terminal.planning.shifts.programme import Programme


class Cut(NamedTuple):
    """`values` times some columns are at least `least`."""

    least: float
    columns: np.ndarray
    values: np.ndarray


def violated_cuts(programme: Programme, number: int, needs: Needs, solution: np.ndarray) -> Iterator[Cut]:
    """Those of one place's day."""
    rostering, lengths_min = programme.rostering, needs.lengths_min
    place_day, (duties, at_work) = rostering.place_days[number], rostering.at_period_starts[number]
    per_server = rostering.workplace.posts[place_day.place].staff_per_server
    is_free = ~place_day.begun & (needs.most > 0)
    stretch = np.cumsum(np.append(True, np.diff(lengths_min * is_free) != 0))
    last, before = np.nonzero(needs.least > 0)
    usable = (before > 0) & (before <= last) & is_free[last] & (stretch[last] == stretch[last - before])
    last, before = last[usable], before[usable]
    servers = (needs.least[last, before] / lengths_min[last]).round().astype(int)
    fuller = (servers - 1) % (before + 1) + 1
    least = per_server * fuller * -(-servers // (before + 1))
    so_far = np.pad(at_work.cumsum(axis=0), ((1, 0), (0, 0)))
    worked = np.minimum(so_far[last + 1] - so_far[last - before], fuller[:, None])
    values = np.column_stack(
        [worked * rostering.duties["staff"][duties], per_server * 60 / lengths_min[last]]
    )
    shortfall = programme.run_shortfall[number][last]
    found = values[:, :-1] @ solution[duties] + values[:, -1] * solution[shortfall]
    for row in np.flatnonzero(found < least - 1e-4):
        entries = np.flatnonzero(values[row])
        yield Cut(least[row], np.append(duties, shortfall[row])[entries], values[row, entries])
