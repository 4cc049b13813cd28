"""Each day of a study, with the demand and the draws that its runs take."""

import datetime as dt
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from wayworks.terminal.demand import Demand, Draw, draw_levels, draw_parties, prepare_demand, time_flights
from wayworks.terminal.engine import Day, prepare_day, simulate_with_log
from wayworks.terminal.layout.kinds import CHECKIN, SECURITY
from wayworks.terminal.workflow.shared.demand_fit import FittedDemand
from wayworks.terminal.workflow.shared.study import Study


@dataclass(frozen=True)
class ReadyDay:
    """A day and its passengers."""

    day: Day
    demand: Demand


def draws_of(study: Study) -> list[Draw]:
    """A run keeps its draw from day to day, so that its days join up at midnight."""
    draws = draw_levels(study.model.terminal.passengers, runs=study.options.runs, seed=study.options.seed)
    if study.fitted is None:
        return draws
    return [Draw(draw.seed, hourly=hourly) for draw, hourly in zip(draws, study.fitted.factors, strict=True)]


def ready_days(study: Study, dates: Iterable[dt.date] | None = None) -> Iterator[ReadyDay]:
    """One at a time, so that memory does not grow with their number."""
    return (_ready_day(study, date) for date in dates or study.dates)


def _ready_day(study: Study, date: dt.date) -> ReadyDay:
    day = prepare_day(
        study.model,
        study.flights,
        date,
        interval_min=study.options.interval,
        staffing=study.staffing,
        past=study.past,
    )
    demand = prepare_demand(
        day.flights,
        day.plan.flights["departs_s"],
        study.model.terminal.passengers,
        study.allocation and time_flights(study.allocation, day.flights, study.landside_s),
        as_of_s=day.plan.as_of_s,
        earlier_min=study.earlier_min,
    )
    return ReadyDay(day, demand)


def measure_landside_s(study: Study, fitted: FittedDemand) -> np.ndarray:
    """Counts are taken at security, so parties must enter earlier by their stay landside, less its queues.

    One run of the first day measures that stay, for those who need a desk and for those who do not.
    """
    ready = _ready_day(study, study.dates[0])
    parties = draw_parties(ready.demand, Draw(np.uint64(0), hourly=np.ones_like(fitted.factors[0])))
    _, log = simulate_with_log(study.model, ready.day, parties)
    processes = pl.DataFrame(log).filter(
        pl.col("action").is_in([CHECKIN, SECURITY]), pl.col("started_s") >= 0
    )
    screened = (
        processes.group_by("party")
        .agg(
            pl.max("left_s"),
            queued_s=(pl.col("started_s") - pl.col("arrived_s")).sum(),
            last=pl.max("action"),
        )
        .filter(last=SECURITY)
    )
    theirs = parties[screened["party"].to_numpy()]
    stays_s = (screened["left_s"] - screened["queued_s"]).to_numpy() - theirs["enters_s"]
    people = np.bincount(theirs["checked_in"], theirs["size"], 2)
    return np.bincount(theirs["checked_in"], theirs["size"] * stays_s, 2) / np.maximum(people, 1)
