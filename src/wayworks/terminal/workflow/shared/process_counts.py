"""Counts at processes other than security. They set flights' passengers or, if those are settled, a share.

Each is fitted as security's are. The simulation then times the passengers, since a process that is fed by
another, or by an aircraft, has no show-up of its own.
"""

import datetime as dt
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from wayworks.common.days import midnight
from wayworks.common.errors import counted
from wayworks.terminal.demand import Draw
from wayworks.terminal.layout import Terminal
from wayworks.terminal.observations.counts import by_hour
from wayworks.terminal.workflow.shared.demand_fit import FittedDemand
from wayworks.terminal.workflow.shared.process_flights import Passage

_ROUNDS = 20
_EPOCH = dt.datetime(1970, 1, 1)
_TOO_FAR = 0.1
_EFFECTS = {
    "passengers": "set its flights' passengers",
    "share": "set the share of passengers who go there",
    "weights": "weigh its flights against the others at security",
    "nothing": "serve only as a check, since they have no flight that other counts have not set",
}


@dataclass(frozen=True)
class CountedProcess:
    """What one process's counts came to."""

    passage: Passage
    fitted: FittedDemand
    sets: str  # a key of `_EFFECTS`
    by_day: dict[dt.date, float]  # the passengers expected there, from each forecast day's flights
    reached: float = 1  # the share of them that the runs send there

    @property
    def passengers(self) -> float:
        return sum(self.by_day.values())

    @property
    def sentence(self) -> str:
        history = self.fitted.fit.history
        conflict = (
            f" The other counts and the journeys send {self.reached:.0%} of that number there. Check them."
        )
        return (
            f"At {self.passage.process}, {counted(history.counted_days, 'day')} of counts up to "
            f"{history.counts.rows['end'][-1]:%Y-%m-%d %H:%M} give about {self.passengers:,.0f} passengers, "
            f"and {_EFFECTS[self.sets]}.{conflict * self.conflicts}"
        )

    @property
    def conflicts(self) -> bool:
        return abs(self.reached - 1) > _TOO_FAR


def share_among(fitted: FittedDemand, flights: pl.DataFrame) -> np.ndarray:
    """[flight]: its part of the fitted flow, by Richardson-Lucy. `flights` are as `Passage.loads` gives them.

    One whose passengers pass outside the flow's days takes the others' mean factor.
    """
    loads, flow = flights["load"].to_numpy(), by_hour(fitted.flow).ravel()
    leaves_min = (flights["departure"] - midnight(fitted.first)).dt.total_minutes().to_numpy()[:, None]
    edges = leaves_min // 60 + np.arange(-5, 2)
    weights = np.diff(fitted.fit.curve.share_earlier(leaves_min, leaves_min - 60 * edges), axis=1)
    hours = edges[:, :-1].clip(0, len(flow) - 1)
    weights *= hours == edges[:, :-1]
    inside = weights.sum(axis=1) > 0.5
    factors = np.ones(len(loads))
    for _ in range(_ROUNDS):
        brought = np.bincount(hours.ravel(), (weights * (loads * factors)[:, None]).ravel(), len(flow))
        factors *= (weights * (flow / (brought + 1e-9))[hours]).sum(axis=1) / (weights.sum(axis=1) + 1e-9)
        factors[~inside] = (loads * factors)[inside].sum() / max(loads[inside].sum(), 1e-9)
    return loads * factors


def with_passengers(
    flights: pl.DataFrame, passage: Passage, loads: pl.Series, wanted: np.ndarray, number: int
) -> pl.DataFrame:
    """The flights that feed a process, scaled to bring those `wanted`, and marked as `counted` there."""
    fed = pl.lit(loads > 0)
    return flights.with_columns(
        pl.col(passage.people) * pl.when(fed).then(pl.lit(wanted) / pl.lit(loads)).otherwise(1),
        known=pl.col("known") | fed,
        counted=pl.when(fed).then(number).otherwise("counted"),
    )


def is_optional(terminal: Terminal, process: str) -> bool:
    """Whether only a share of the passengers take its step, in every journey that has it."""
    return all(step.share < 1 for each in terminal.journeys for step in each.steps if step.process == process)


def with_share(terminal: Terminal, process: str, factor: float) -> Terminal:
    """With so many times the share of passengers taking a step, up to all of them."""

    def scaled(name: str, share: float) -> float:
        return min(share * factor, 1) if name == process else share

    journeys = tuple(
        each.model_copy(
            update={
                "steps": tuple(
                    step.model_copy(update={"share": scaled(step.process, step.share)}) for step in each.steps
                )
            }
        )
        for each in terminal.journeys
    )
    groups = tuple(
        each.model_copy(update={"shares": {name: scaled(name, share) for name, share in each.shares.items()}})
        if each.shares
        else each
        for each in terminal.passengers.groups
    )
    habits = terminal.passengers.model_copy(update={"groups": groups})
    return terminal.model_copy(update={"journeys": journeys, "passengers": habits})


def with_errors(draws: list[Draw], processes: tuple[CountedProcess, ...]) -> list[Draw]:
    """Each run with its own draw of every fit's errors, by the hour of a flight's scheduled time."""
    if not processes:
        return draws
    first_hour = (midnight(processes[0].fitted.first) - _EPOCH) // dt.timedelta(hours=1)
    # Those who leave in an hour passed in the one before.
    factors = np.stack(
        [
            np.roll(each.fitted.factors, int(each.passage.direction == "departure"), axis=1)
            for each in processes
        ],
        axis=1,
    )
    return [
        replace(draw, by_process=own, first_hour=first_hour) for draw, own in zip(draws, factors, strict=True)
    ]
