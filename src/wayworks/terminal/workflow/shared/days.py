"""Each day of a study, with the demand and the draws that its runs take."""

import datetime as dt
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from wayworks.common.days import DAY
from wayworks.terminal.demand import Draw, draw_levels, time_flights
from wayworks.terminal.demand.timing import ITINERARIES
from wayworks.terminal.engine import Day, Traffic, prepare_day, prepare_traffic, simulate, simulate_with_log
from wayworks.terminal.engine.day import minute_of_day
from wayworks.terminal.workflow.shared.demand_fit import FittedDemand
from wayworks.terminal.workflow.shared.process_counts import with_errors
from wayworks.terminal.workflow.shared.study import Study


@dataclass(frozen=True)
class ReadyDay:
    """A day and its passengers."""

    day: Day
    traffic: Traffic


def draws_of(study: Study) -> list[Draw]:
    """A run keeps its draw from day to day, so that its days join up at midnight."""
    draws = draw_levels(study.model.terminal.passengers, runs=study.options.runs, seed=study.options.seed)
    if study.fitted is None:
        return with_errors(draws, study.counted)
    bursts = study.fitted.bursts
    draws = [
        Draw(draw.seed, hourly=hourly, bursts=bursts)
        for draw, hourly in zip(draws, study.fitted.factors, strict=True)
    ]
    return with_errors(draws, study.counted)


def ready_days(study: Study, dates: Iterable[dt.date] | None = None) -> Iterator[ReadyDay]:
    """One at a time, so that memory does not grow with their number."""
    return (_ready_day(study, date) for date in dates or study.dates)


def _ready_day(study: Study, date: dt.date) -> ReadyDay:
    day = prepare_day(
        study.model,
        study.flights,
        date,
        interval_min=study.options.interval,
        arrivals=study.arrivals,
        staffing=study.staffing,
        past=study.past,
    )
    timing = study.allocation and time_flights(study.allocation, day.flights, study.landside_s)
    traffic = prepare_traffic(
        study.model, day, timing=timing, earlier_min=study.earlier_min, delays_s=study.delays_s
    )
    return ReadyDay(day, traffic)


def measure_landside_s(study: Study, fitted: FittedDemand) -> np.ndarray:
    """Counts are taken at security, so parties must enter earlier by their stay before it, less its queues.

    One run of the first day measures that stay for each itinerary. Any that nobody takes gets the mean.
    """
    model, ready = study.model, _ready_day(study, study.dates[0])
    parties = ready.traffic.parties(Draw(np.uint64(0), hourly=np.ones_like(fitted.factors[0])))
    _, log = simulate_with_log(model, ready.day, parties)
    screened = (
        pl.DataFrame(log[~parties["connecting"][log["party"]]])
        .filter(pl.col("place") < model.site.processes, pl.col("started_s") >= 0)
        .with_columns(queued_s=(pl.col("started_s") - pl.col("arrived_s")).cum_sum().over("party"))
        .filter(pl.col("place").is_in(model.places_of(model.terminal.security)))
        .unique("party", keep="first", maintain_order=True)
    )
    theirs = parties[screened["party"].to_numpy()]
    stays_s = (screened["left_s"] - screened["queued_s"]).to_numpy() - theirs["enters_s"]
    cells = theirs["journey"].astype(int) * ITINERARIES + theirs["steps"] % ITINERARIES
    people, totals_s = (
        np.bincount(cells, each * theirs["size"], study.landside_s.size) for each in (1, stays_s)
    )
    means_s = np.where(people > 0, totals_s / np.maximum(people, 1), totals_s.sum() / max(people.sum(), 1))
    return means_s.reshape(study.landside_s.shape)


def measure_rescreened(study: Study, fitted: FittedDemand) -> np.ndarray:
    """[day, hour]: those at security who came by air, and so are in its counts but at no door."""
    model, people = study.model, np.zeros((len(fitted.flow), 24))
    security = model.terminal.security
    steps = (step for each in model.terminal.journeys if each.direction != "departure" for step in each.steps)
    if study.arrivals.height and security and any(step.process == security.name for step in steps):
        dates = [fitted.first + number * DAY for number in range(len(people))]
        for own, ready in zip(people, ready_days(study, dates), strict=True):
            parties = ready.traffic.parties(Draw(np.uint64(0)))
            served = simulate(model, ready.day, parties[parties["inbound"] >= 0]).served
            np.add.at(
                own, minute_of_day(ready.day.times) // 60, served[:, model.places_of(security)].sum(axis=1)
            )
    return people
