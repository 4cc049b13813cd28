"""One run of one day, from Python."""

from dataclasses import dataclass, replace

import numpy as np

from wayworks.terminal.behaviour.states import ACTIONS
from wayworks.terminal.engine.conditions import with_luck
from wayworks.terminal.engine.day import Day
from wayworks.terminal.engine.loop import play
from wayworks.terminal.engine.model import Model
from wayworks.terminal.engine.records import (
    AGENT,
    BOARDING,
    CENSUS_S,
    DECISION,
    JOURNEY,
    JOURNEY_MIN,
    NOBODY,
    TALLY,
    WAIT_BINS,
    Log,
    Measures,
    Run,
    Training,
)

_USUAL_DECISIONS = 12  # for each party; a run that needs more is played again


@dataclass(frozen=True)
class Outcome:
    """A run's measures. A process here is one of the processes' places, as in `Model.places`."""

    arrived: np.ndarray  # [interval, process]: people who joined the queue
    served: np.ndarray  # people whose service ended
    waited_s: np.ndarray  # the total wait of those who joined
    over_limit: np.ndarray  # those of them who waited longer than the service level
    queue: np.ndarray  # the mean number queueing
    waits: np.ndarray  # [interval, process, bin]
    people: np.ndarray  # [interval, zone]: the mean number present
    boardings: np.ndarray  # [flight]: see `BOARDING`. Those who get out of the building count as boarded.
    journeys: np.ndarray  # [journey]: see `JOURNEY`
    journey_times: np.ndarray  # [journey, minutes]: people


def simulate(
    model: Model,
    day: Day,
    parties: np.ndarray,
    training: Training | None = None,
    *,
    seed: int | np.uint64 | None = None,
) -> Outcome:
    """Run a day with the given parties. With `training`, they choose by its tables, and change them.

    With the run's `seed`, fitted places have good and bad days and hours. With none, they keep their means.
    """
    if seed is not None:
        conditions = with_luck(model, day.plan.conditions, day.hours, int(seed))
        day = replace(day, plan=day.plan._replace(conditions=conditions))
    return _simulate(model, day, parties, Log(np.empty(0, DECISION), np.empty(0, np.int32)), training)


def simulate_with_log(model: Model, day: Day, parties: np.ndarray) -> tuple[Outcome, np.ndarray]:
    """The same run, with a row for every decision in the order made: see `DECISION`."""
    room = _USUAL_DECISIONS * len(parties) + 1
    while True:
        log = Log(np.empty(room, DECISION), np.append(np.full(len(parties), NOBODY), 0).astype(np.int32))
        outcome = _simulate(model, day, parties, log, None)
        if log.latest[-1] < room:
            return outcome, log.decisions[: log.latest[-1]]
        room = log.latest[-1] + 1


def _simulate(model: Model, day: Day, parties: np.ndarray, log: Log, training: Training | None) -> Outcome:
    seconds, slots = 60 * len(day.plan.slots), len(day.times) + 1
    processes, zones = model.site.processes, len(model.terminal.zones)
    measures = Measures(
        tallies=np.zeros((slots, processes), TALLY),
        waits=np.zeros((slots, processes, WAIT_BINS), np.int32),
        moves=np.zeros((seconds // CENSUS_S + 1, zones), np.int32),
        census=np.zeros((slots, zones), np.int64),
        boardings=np.zeros(len(day.plan.flights), BOARDING),
        journeys=np.zeros(len(model.routes), JOURNEY),
        journey_times=np.zeros((len(model.routes), JOURNEY_MIN + 1), np.int32),
    )
    run = Run(
        site=model.site,
        plan=day.plan,
        agents=np.empty(len(parties), AGENT),
        stations=model.stations.copy(),
        zones=model.zones.copy(),
        links=np.empty(len(parties), np.int32),
        arrivals=np.full(seconds, NOBODY, np.int32),
        finishes=np.full(seconds, NOBODY, np.int32),
        measures=measures,
        log=log,
        crowds=np.zeros(
            (max(model.site.policy.groups.shape[1], len(training.shared) if training else 0), 1 + ACTIONS),
            np.int64,
        ),
        training=training,
    )
    play(run, parties)
    tallies, censuses = measures.tallies[:-1], day.interval_s / CENSUS_S
    return Outcome(
        arrived=tallies["arrived"],
        served=tallies["served"],
        waited_s=tallies["waited_s"],
        over_limit=tallies["over_limit"],
        queue=tallies["queue_census"] / censuses,
        waits=measures.waits[:-1],
        people=measures.census[:-1] / censuses,
        boardings=measures.boardings,
        journeys=measures.journeys,
        journey_times=measures.journey_times,
    )
