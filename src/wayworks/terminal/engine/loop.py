"""The event loop. Two calendars hold a linked list of agents for each second, so no event is ever sorted."""

import numpy as np

from wayworks.common.compiled import kernel
from wayworks.terminal.engine.crowds import count_zones
from wayworks.terminal.engine.journey import admit, arrive, finish
from wayworks.terminal.engine.queues import change_conditions, change_rosters, review_queues
from wayworks.terminal.engine.recording import count_queues
from wayworks.terminal.engine.records import CENSUS_S, NOBODY, Run, take


@kernel
def play(run: Run, parties: np.ndarray) -> None:
    """Take every party from its entry to its flight, or the way out."""
    for who in range(len(parties)):
        admit(run, who, parties[who])
    changes_made = 0
    for now in range(len(run.finishes)):
        if now % 60 == 0:  # rosters and deadlines are whole minutes
            change_conditions(run, now)
            changes_made = change_rosters(run, changes_made, now)
            review_queues(run, now)
        if now % CENSUS_S == CENSUS_S // 2:
            count_queues(run, now)
            count_zones(run, now)
        while run.finishes[now] != NOBODY:
            finish(run, take(run, run.finishes, now), now)
        while run.arrivals[now] != NOBODY:
            arrive(run, take(run, run.arrivals, now), now)
