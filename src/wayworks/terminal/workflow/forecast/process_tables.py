"""One day's runs as rows for each process's places, and the tables that are views of those."""

from collections import defaultdict

import numpy as np
import polars as pl

from wayworks.terminal.engine import Day, Model, Outcome
from wayworks.terminal.layout import Process
from wayworks.terminal.layout.kinds import BELT
from wayworks.terminal.metrics.statistics import SERVED_SHARE, band_of_waits, wait_percentile_s, with_band
from wayworks.terminal.workflow.forecast.frames import Columns, long_frame, rounded_frame

_AS_LANES = {"open": "lanes_open", **{f"needed{end}": f"lanes_needed{end}" for end in ("", "_p10", "_p90")}}


def process_tables(model: Model, day: Day, runs: Outcome) -> dict[str, pl.DataFrame]:
    """A facility's regular and fast-track servers are taken together."""
    members, terminal = defaultdict(list), model.terminal
    for number, place in enumerate(model.places[: model.site.processes]):
        members[place.process, place.name].append(number)
    places = [
        {
            **_queues(model, day, runs, own),
            "wait_limit_min": np.full(len(day.times), model.places[own[0]].wait_min),
        }
        for own in members.values()
    ]
    labels = {"process": [process for process, _ in members], "place": [name for _, name in members]}
    if not places:
        places, labels = (
            [{**_queues(model, day, runs, []), "wait_limit_min": np.zeros(len(day.times))}],
            {name: [""] for name in labels},
        )
    processes = long_frame(day, labels, places).filter(bool(members))
    security = rounded_frame(
        {"time": day.times, **_queues(model, day, runs, model.places_of(terminal.security))}
    )
    return {
        "processes": processes,
        "security": security.rename(_AS_LANES),
        "checkpoints": _view(processes, terminal.security).rename({"place": "checkpoint", **_AS_LANES}),
        "checkin": _view(processes, terminal.check_in)
        .rename({"place": "checkin", "open": "desks_open"})
        .drop(pl.selectors.starts_with("needed")),
    }


def _view(processes: pl.DataFrame, process: Process | None) -> pl.DataFrame:
    return processes.filter(process=process.name if process else "").drop("process", "wait_limit_min")


def _queues(model: Model, day: Day, runs: Outcome, members: list[int]) -> Columns:
    """Flow and waits at some places, taken together. With nobody arriving, the wait is 0.

    The servers needed are those that would serve people as fast as they arrive. A belt is one server.
    """
    arrived, served, waited_s, over_limit, queue = (
        measure[..., members].sum(axis=-1)
        for measure in (runs.arrived, runs.served, runs.waited_s, runs.over_limit, runs.queue)
    )
    mean_wait = waited_s.sum(axis=0) / np.maximum(arrived.sum(axis=0), 1) / 60
    short_wait, long_wait = band_of_waits(waited_s / 60, arrived, around=mean_wait)
    work_s = (runs.arrived[..., members] * day.service_s[:, members]).sum(axis=-1)
    opened = np.where(model.stations["kind"][members] == BELT, 1, day.opened[:, members])
    return {
        **with_band("passengers", served),
        "queue": queue.mean(axis=0),
        "wait_mean_min": mean_wait,
        "wait_p95_min": wait_percentile_s(runs.waits[:, members].sum(axis=1)) / 60,
        "wait_mean_p10_min": short_wait,
        "wait_mean_p90_min": long_wait,
        **with_band("arrivals", arrived),
        "over_limit": over_limit.mean(axis=0),
        "chance_of_failing": (over_limit > (1 - SERVED_SHARE) * arrived).mean(axis=0),
        "open": opened.sum(axis=1),
        **with_band("needed", work_s / day.interval_s),
    }
