"""The two steps in which a study takes in the counts at processes other than security."""

import datetime as dt
from dataclasses import replace

import numpy as np
import polars as pl

from wayworks.common.days import midnight
from wayworks.terminal.demand import Draw
from wayworks.terminal.engine import Past
from wayworks.terminal.options import ForecastOptions
from wayworks.terminal.schedule import Schedule
from wayworks.terminal.workflow.shared.dates import choose_as_of
from wayworks.terminal.workflow.shared.days import ready_days
from wayworks.terminal.workflow.shared.demand_fit import fit_demand
from wayworks.terminal.workflow.shared.inputs import Inputs
from wayworks.terminal.workflow.shared.process_counts import (
    CountedProcess,
    is_optional,
    share_among,
    with_passengers,
    with_share,
)
from wayworks.terminal.workflow.shared.process_flights import Passage
from wayworks.terminal.workflow.shared.study import Study, moves_on

_PILOT_DRAWS, _PILOT_DAYS = 8, 7


def fit_processes(
    inputs: Inputs,
    schedule: Schedule,
    dates: list[dt.date],
    options: ForecastOptions,
    departures: pl.DataFrame,
    arrivals: pl.DataFrame,
) -> tuple[pl.DataFrame, pl.DataFrame, tuple[CountedProcess, ...]]:
    """Both with the passengers that the counts give. Steps that everyone takes go first, as they say most."""
    terminal, tables, processes = inputs.terminal, {"departure": departures, "arrival": arrivals}, []
    for name in sorted(inputs.other_counts, key=lambda name: (is_optional(terminal, name), name)):
        passage, as_of = Passage.of(terminal, name), choose_as_of(options, dates)
        counts, flights = inputs.other_counts[name], tables[passage.direction]
        fitted = fit_demand(inputs, counts, schedule, dates, as_of=as_of, runs=options.runs, passage=passage)
        timed = passage.loads(flights, terminal)
        wanted, fed = share_among(fitted, timed), timed["load"] > 0
        sets = _effect(inputs, passage, flights.filter(fed))
        own = moves_on(flights.with_columns(wanted=wanted), dates)
        by_day = own.group_by(pl.col(passage.direction).dt.date(), maintain_order=True).agg(pl.sum("wanted"))
        processes.append(CountedProcess(passage, fitted, sets, dict(by_day.rows())))
        if sets != "share":  # a flight that feeds two processes is left to the first
            free = timed["load"] * (flights["counted"] == 0)
            tables[passage.direction] = with_passengers(flights, passage, free, wanted, len(processes))
    return tables["departure"], tables["arrival"], tuple(processes)


def _effect(inputs: Inputs, passage: Passage, fed: pl.DataFrame) -> str:
    by_security = passage.direction == "departure" and inputs.counts is not None
    if is_optional(inputs.terminal, passage.process) and (by_security or fed["known"].all()):
        return "share"
    return "nothing" if (fed["counted"] > 0).all() else "weights" if by_security else "passengers"


def settle_processes(study: Study, processes: tuple[CountedProcess, ...]) -> Study:
    """Correct each share or load by how many a few draws send to its process, those who connect included."""
    if not processes:
        return study
    settled = []
    for number, each in enumerate(processes, 1):
        factor = 1 / _reached(study, each)
        if each.sets == "share":
            terminal = with_share(study.model.terminal, each.passage.process, factor)
            study = replace(study, model=replace(study.model, terminal=terminal))
        elif each.passage.direction == "arrival":
            study = replace(study, arrivals=_scaled(study.arrivals, each, number, factor))
        else:
            study = replace(study, flights=_scaled(study.flights, each, number, factor))
        settled.append(replace(each, reached=_reached(study, each)))
    fitted, service_s = processes[0].fitted, np.array([place.service_s for place in study.model.places])
    past = study.past or Past(midnight(fitted.first), fitted.as_of, service_s, [])
    return replace(study, counted=tuple(settled), past=past)


def _scaled(flights: pl.DataFrame, process: CountedProcess, number: int, factor: float) -> pl.DataFrame:
    own = pl.when(pl.col("counted") == number).then(factor).otherwise(1)
    return flights.with_columns(pl.col(process.passage.people) * own)


def _reached(study: Study, process: CountedProcess) -> float:
    """Those who are drawn to take its step, over those expected. A long study is judged by its first days."""
    journeys, dates = study.model.terminal.all_journeys, study.dates[:_PILOT_DAYS]
    bits = np.array(
        [
            sum(1 << at for at, step in enumerate(each.steps) if step.process == process.passage.process)
            for each in journeys
        ]
    )
    hourly = np.ones_like(study.fitted.factors[0]) if study.fitted else np.ones(1, np.float32)
    draws, people = -(-_PILOT_DRAWS // len(dates)), 0
    for ready in ready_days(study, dates):
        for seed in range(draws):
            parties = ready.traffic.parties(Draw(np.uint64(seed), hourly=hourly))
            takes = parties["steps"] & bits[parties["journey"]] > 0
            people += parties["size"] @ (
                1.0 * (takes & ready.day.plan.flights["of_the_day"][parties["flight"]])
            )
    expected = sum(process.by_day.get(date, 0) for date in dates)
    return float(people / draws / expected) if people and expected else 1
