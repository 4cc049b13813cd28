"""A day's queues as problems for the search, and their losses as the engine measures them."""

import datetime as dt
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from wayworks.terminal.engine import Day, Model, Outcome, Staffing, simulate_with_log
from wayworks.terminal.engine.day import minute_of_day
from wayworks.terminal.layout import Place
from wayworks.terminal.options import PlanTarget
from wayworks.terminal.planning import STEP_MIN, Allowance, Losses, Problem
from wayworks.terminal.workflow.forecast.tables import security_totals
from wayworks.terminal.workflow.plan.periods import Periods
from wayworks.terminal.workflow.shared.days import draws_of, ready_days
from wayworks.terminal.workflow.shared.runs import run_day
from wayworks.terminal.workflow.shared.study import Study

MISSED_SHARE = 1e-4  # of passengers, who may miss a flight beyond those who would with everything open

_FEWEST_PEOPLE = 0.5
_NEAR_BEST = 0.05  # where the target is out of reach, a plan may make this share more late than it must
_LONGEST_WAIT_MIN = 180
_MOST_DRAWS = 200


@dataclass(frozen=True)
class Measured:
    """What the engine found at one place, by the hour, with any fast track included."""

    people: np.ndarray
    losses: Losses  # its missed flights are estimated from its waits


@dataclass(frozen=True, kw_only=True)
class Queue:
    """One place on one day."""

    periods: Periods
    problem: Problem
    all_open: Measured
    workload: np.ndarray  # [period]: the mean number of servers that would keep up


@dataclass(frozen=True, kw_only=True)
class QueueDay:
    """All of a day's queues."""

    date: dt.date
    queues: list[Queue]
    missed_all_open: np.ndarray  # as `count_missed` gives them
    missed_allowed: float  # beyond those


@dataclass(frozen=True)
class DayServers:
    """A plan: servers for each of a day's queues."""

    day: QueueDay
    servers: list[np.ndarray]

    @property
    def staffing(self) -> list[Staffing]:
        pairs = zip(self.day.queues, self.servers, strict=True)
        return [shift for queue, servers in pairs for shift in queue.periods.staffing(servers)]


def find_queues(all_open: Study, date: dt.date, places: list[Periods], target: PlanTarget) -> QueueDay:
    """Runs with every server open give their arrivals, and the best service that there can be."""
    study = replace(all_open, options=replace(all_open.options, interval=STEP_MIN))
    day, runs = run_day(study, date)
    chances = _miss_chances(study, date)
    queues = [_queue(study, day, runs, periods, chances[periods.process.name], target) for periods in places]
    flying = runs.boardings["passengers"].mean(axis=0) * day.plan.flights["of_the_day"]
    departing, arriving = (
        flying[: day.flights.height] @ day.flights["listed"].to_numpy(),
        flying[day.flights.height :].sum(),
    )
    screened = security_totals(study.model, runs).mean()
    return QueueDay(
        date=date,
        queues=queues,
        missed_all_open=count_missed(day, runs),
        missed_allowed=MISSED_SHARE * (min(departing, screened or departing) + arriving),
    )


def count_missed(day: Day, runs: Outcome) -> np.ndarray:
    """Those who miss the day's flights: the schedule's, and then all, with stand-ins and the stranded."""
    missed = runs.boardings["missed"].mean(axis=0) * day.plan.flights["of_the_day"]
    return np.array([missed[: day.flights.height] @ day.flights["listed"].to_numpy(), missed.sum()])


def too_many_missed(queues: QueueDay, day: Day, runs: Outcome) -> float:
    """How many more miss their flight in some runs than may."""
    return float(max(count_missed(day, runs) - queues.missed_all_open)) - queues.missed_allowed


def excess(
    queue: Queue, model: Model, day: Day, runs: Outcome, target: PlanTarget
) -> tuple[Losses, Allowance]:
    """A queue's losses in some runs beyond those with everything open, and what is allowed of them."""
    measured = measure(model, day, runs, queue.periods, queue.problem.miss_chances)
    late, missed = np.subtract(measured.losses, queue.all_open.losses)
    losses = Losses(late * has_target(queue.periods, measured.people), missed)
    return losses, allowance(queue.periods, measured.people, queue.all_open, target)


def measure(model: Model, day: Day, runs: Outcome, periods: Periods, miss_chances: np.ndarray) -> Measured:
    """One place's share of some runs."""
    members = [
        number for number in model.places_of(periods.process) if model.places[number].name == periods.name
    ]
    hours, waits = np.arange(len(day.times)) * day.interval_s // 3600, runs.waits[:, members].sum(axis=1)
    waits_min = (np.arange(waits.shape[1]) + 0.5) ** 2 // 60
    people, late, missed = (
        np.bincount(hours, each) / len(runs.arrived)
        for each in (
            runs.arrived[..., members].sum(axis=(0, 2)),
            runs.over_limit[..., members].sum(axis=(0, 2)),
            waits @ miss_chances.take(waits_min.astype(int), mode="clip"),
        )
    )
    return Measured(people, Losses(late, missed))


def has_target(periods: Periods, people: np.ndarray) -> np.ndarray:
    """[hour]: whether it is still to come, the place may open, and anyone is expected."""
    return periods.to_plan & (people >= _FEWEST_PEOPLE)


def allowance(periods: Periods, people: np.ndarray, all_open: Measured, target: PlanTarget) -> Allowance:
    """How many more may be late than with all open, if so many `people` come in each hour."""
    counts, least = has_target(periods, people), all_open.losses.late

    def beyond(least: np.ndarray, people: np.ndarray) -> np.ndarray:
        spare = (1 - target.share) * people - least
        return np.where(spare >= 0, spare, _NEAR_BEST * least)

    if target.per == "hour":
        return Allowance(np.where(counts, beyond(least, people), np.inf), np.inf)
    return Allowance(np.full(len(people), np.inf), float(beyond(least @ counts, people @ counts)))


def _queue(
    study: Study, day: Day, runs: Outcome, periods: Periods, miss_chances: np.ndarray, target: PlanTarget
) -> Queue:
    model = study.model
    draws = np.linspace(0, len(runs.arrived) - 1, min(len(runs.arrived), _MOST_DRAWS)).astype(int)
    arrivals = runs.arrived[draws, :, periods.place].astype(float)
    place = model.places[periods.place]
    service_min = place.service_s / 60
    most = periods.most
    if study.assumed_layout:  # it has as many as could ever be of use
        most = np.where(
            periods.begun, most, most.clip(0, int(2 * arrivals.max() * service_min / STEP_MIN) + 2)
        )
    all_open = measure(model, day, runs, periods, miss_chances)
    problem = Problem(
        arrivals=_still_to_serve(runs, periods)[draws],
        edges_min=periods.edges_min,
        fewest=most * periods.begun,
        most=most,
        service_min=service_min,
        wait_min=np.maximum(place.wait_min - place.delay_min(minute_of_day(day.times)), 0),
        worth=_worth(place, periods, most) if place.is_fitted else None,
        miss_chances=miss_chances,
        allowance=allowance(periods, all_open.people, all_open, target),
        least_open_min=target.min_open,
        opening_cost_min=target.opening_cost,
    )
    arrived = np.append(0, arrivals.mean(axis=0).cumsum())
    people = np.diff(np.interp(periods.edges_min, STEP_MIN * np.arange(len(arrived)), arrived))
    return Queue(periods=periods, problem=problem, all_open=all_open, workload=problem.servers_for(people))


def _worth(place: Place, periods: Periods, most: np.ndarray) -> np.ndarray:
    """[period, servers]: a fitted place's capacity, in servers of its plain service time."""
    servers, minutes = np.arange(max(most.max(), 1) + 1), minute_of_day(periods.times[:-1])
    return place.capacity_per_min(servers, minutes[:, None]) * place.service_s / 60


def _still_to_serve(runs: Outcome, periods: Periods) -> np.ndarray:
    """[run, step]: of those who came before the plan can change, only the queue that they leave."""
    arrived, served, queues = (each[..., periods.place] for each in (runs.arrived, runs.served, runs.queue))
    first = periods.edges_min[periods.begun.sum()] // STEP_MIN
    later = arrived * (np.arange(arrived.shape[1]) >= first).astype(float)
    if 0 < first < arrived.shape[1]:
        unserved = (arrived.astype(float) - served)[:, :first].sum(axis=1)  # with any who gave up
        later[:, first] += np.clip(unserved, 0, queues[:, first - 1 : first + 1].max(axis=1))
    return later


def _miss_chances(study: Study, date: dt.date) -> dict[str, np.ndarray]:
    """For each process, the share whom a wait of so many minutes would cost their flight.

    One run shows how long parties have to spare as they join, if they then go straight on, and wait half the
    limit at each later process. The longest wait of all strands everyone, even those who only arrive.
    """
    model, ready, draws = study.model, next(ready_days(study, [date])), draws_of(study)
    parties = ready.traffic.parties(draws[len(draws) // 2])
    _, log = simulate_with_log(model, ready.day, parties)
    log = log[(log["place"] < model.site.processes) & (log["arrived_s"] >= 0)]
    log = log[np.argsort(log["party"], kind="stable")]
    parties, places = parties[log["party"]], model.stations[log["place"]]
    flights, is_last = ready.day.plan.flights[parties["flight"]], np.diff(log["party"], append=-1) != 0
    following = np.where(is_last, flights["gate"], np.roll(log["place"], -1))
    walk_s = np.nan_to_num(model.site.metres[log["place"], following] * parties["pace_s_m"], posinf=0)
    leg_s = parties["size"] * places["service_s"] + walk_s + model.stations["wait_limit_s"][following] / 2
    leg_s += 60 * np.array([each.delay_min() for each in model.places[: model.site.processes]])[log["place"]]
    legs = pl.DataFrame({"party": log["party"], "leg_s": leg_s})
    left_s = legs.select(pl.col("leg_s").cum_sum(reverse=True).over("party"))
    spare_min = (flights["closes_s"] - log["arrived_s"] - left_s.to_series().to_numpy()) / 60

    def chances(spare_min: np.ndarray) -> np.ndarray:
        out_of_time = np.searchsorted(np.sort(spare_min), np.arange(_LONGEST_WAIT_MIN))
        return np.append((out_of_time - out_of_time[0]) / max(len(spare_min), 1), 1)

    processes = model.terminal.processes
    return {each.name: chances(spare_min[np.isin(log["place"], model.places_of(each))]) for each in processes}
