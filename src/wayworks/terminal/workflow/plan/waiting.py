"""Queues as someone sees them at `--as-of`. Counts only tell who has passed, and not who still waits."""

import datetime as dt
import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from wayworks.common.errors import InputError, counted, listed, quoted
from wayworks.terminal.engine import Throughput, simulate_with_log
from wayworks.terminal.workflow.shared.days import draws_of, ready_days
from wayworks.terminal.workflow.shared.rosters import find_place, find_process
from wayworks.terminal.workflow.shared.study import Study

_CLEARING_MIN = 3  # just before, the simulated queue is let through
_CLEARING_SERVERS = 500
_JOINING_S = 20  # just after, those who are seen join it
_SINCE_S, _UNTIL_S = 15 * 60, 3 * 3600  # they are like those who join it in this time


def with_queues(study: Study, queues: Mapping[str, int]) -> Study:
    """In every run, so many stand in place of the simulated queue, and are added to those forecast."""
    past, model = study.past, study.model
    if past is None or study.options.as_of is None or past.end.date() not in study.dates:
        problem = "it is the queue at a moment of the forecast."
        raise InputError(problem, place="--queue", remedy="Say which with --as-of, and add --counts.")
    places = {_place(study, name): people for name, people in queues.items()}
    if len(places) < len(queues):
        raise InputError("it names one place twice.", place="--queue", remedy="Keep one.")
    minutes = np.arange((past.end - past.start) // dt.timedelta(minutes=1))
    clearing = _CLEARING_SERVERS * 3600 * (minutes >= len(minutes) - _CLEARING_MIN)
    throughputs = [
        *past.throughputs,
        *(Throughput([each], clearing / past.service_s[each]) for each in places),
    ]
    seen = listed(
        f"{counted(people, 'passenger')} at {model.places[each].name}" for each, people in places.items()
    )
    return replace(
        study,
        past=replace(past, throughputs=throughputs),
        waiting=(past.end.date(), _parties(study, past.end.date(), places)),
        changes=(*study.changes, f"At {past.end:%H:%M}, the queue is {seen}."),
    )


def _place(study: Study, name: str) -> int:
    """`West`, or `West (security)` if two processes have one."""
    model, parts = study.model, re.fullmatch(r"(.+) \((.+)\)", name)
    if parts and name not in (each.name for each in model.places):
        return find_place(model, [find_process(model.terminal, "--queue", parts[2])], parts[1], "--queue")
    return find_place(
        model, [each for each in model.terminal.processes if each.kind == "queue"], name, "--queue"
    )


def _parties(study: Study, date: dt.date, places: Mapping[int, int]) -> np.ndarray:
    """Copies of one run's parties, which enter so as to join their queue just then.

    They are those that come to it most directly, since those stay punctual when their time is moved.
    """
    ready, draws = next(ready_days(study, [date])), draws_of(study)
    parties, now_s = ready.traffic.parties(draws[len(draws) // 2]), ready.day.plan.as_of_s
    _, log = simulate_with_log(study.model, ready.day, parties)
    copies = [parties[:0]]
    for place, people in ((place, people) for place, people in places.items() if people):
        visits = log[(log["place"] == place) & (log["arrived_s"] >= max(now_s - _SINCE_S, 0))]
        visits = visits[np.argsort(abs(visits["arrived_s"] - now_s), kind="stable")]
        visits = visits[visits["arrived_s"] <= now_s + _UNTIL_S][: max(people, 200)]
        if not len(visits):
            problem = f"the forecast has nobody at {quoted(study.model.places[place].name)} around then."
            raise InputError(problem, place="--queue", remedy="Check the place, --as-of and the schedule.")
        way_s = visits["arrived_s"] - parties["enters_s"][visits["party"]]
        chosen = np.resize(np.flatnonzero(way_s <= np.quantile(way_s, 0.25)), people)
        own = parties[visits["party"][chosen]]
        own["enters_s"] = np.maximum(now_s + _JOINING_S - way_s[chosen], 0)
        copies.append(own[: np.searchsorted(own["size"].cumsum(), people) + 1])
    return np.concatenate(copies)
