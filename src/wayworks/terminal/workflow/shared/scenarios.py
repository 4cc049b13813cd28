"""A scenario, applied to a study that is ready to run. All else stays, down to each party's luck."""

import datetime as dt
from dataclasses import replace

import numpy as np
import polars as pl

from wayworks.common.days import DAY, midnight
from wayworks.common.errors import InputError, counted
from wayworks.common.tables.headers import squashed
from wayworks.terminal.demand.filters import airport_column, between_clock_times, time_column
from wayworks.terminal.engine import Model, Staffing, build_model
from wayworks.terminal.layout import Scenario
from wayworks.terminal.layout.facilities import UNLIMITED
from wayworks.terminal.layout.scenario import Closure, Flights
from wayworks.terminal.observations.counts import SLOT_MIN, by_hour
from wayworks.terminal.schedule.airlines import airline_code
from wayworks.terminal.schedule.identity import designator
from wayworks.terminal.workflow.shared.demand_fit import FittedDemand
from wayworks.terminal.workflow.shared.growth import with_growth
from wayworks.terminal.workflow.shared.rosters import find_place, find_process
from wayworks.terminal.workflow.shared.study import Study, check_size, moves_on

_NOUNS = {"departure": "flight", "arrival": "arrival"}


def with_scenario(study: Study, scenario: Scenario) -> Study:
    """Its `changes` say in words what was changed."""
    study = with_growth(study, scenario.growth, scenario.load_limit)
    flights, arrivals, notes = _change_flights(study, scenario)
    check_size(flights)
    check_size(arrivals)
    closures = [
        each
        for number, closure in enumerate(scenario.closures, 1)
        for each in _closed(study, closure, number)
    ]
    changed = replace(
        study,
        flights=flights,
        arrivals=arrivals,
        earlier_min=study.earlier_min + (scenario.show_up_earlier_min if study.fitted else 0),
        model=_change_service(study, scenario),
        staffing=(*study.staffing, *closures),
        changes=(*study.changes, *_describe(scenario), *notes, *_describe_past(study)),
    )
    return replace(changed, fitted=_change_outlook(changed))


def _change_flights(study: Study, scenario: Scenario) -> tuple[pl.DataFrame, pl.DataFrame, list[str]]:
    """A cancelled flight stays, unlisted, for the sake of its passengers who have already come."""
    habits, notes = study.model.terminal.passengers, []
    flights = study.flights.with_columns(pl.col("growth") * scenario.demand)
    if not study.fitted:
        show_up_min = pl.col("show_up_min") + scenario.show_up_earlier_min
        flights = flights.with_columns(
            show_up_min.clip(habits.latest_show_up_min, habits.earliest_show_up_min)
        )
    to_come = pl.col("arrival") >= (study.past.end if study.past else dt.datetime.min)
    growth = pl.col("growth") * pl.when(to_come).then(scenario.demand).otherwise(1)
    tables = {"departure": flights, "arrival": study.arrivals.with_columns(growth)}
    for number, delay in enumerate(scenario.delays, 1):
        chosen, count = _matching(study, delay, f"delays entry {number}")
        extra_min = pl.col("extra_delay_min") + delay.minutes * chosen
        most_min = (1440 - pl.col("delay_min").fill_null(0)).clip(0)
        tables[delay.direction] = tables[delay.direction].with_columns(extra_min.clip(0, most_min))
        notes.append(f"Delayed by {delay.minutes} minutes: {counted(count, _NOUNS[delay.direction])}.")
    for number, cancellation in enumerate(scenario.cancellations, 1):
        chosen, count = _matching(study, cancellation, f"cancellations entry {number}")
        cancelled = (pl.col("growth") * ~chosen, pl.col("listed") & ~chosen)
        tables[cancellation.direction] = tables[cancellation.direction].with_columns(cancelled)
        notes.append(f"Cancelled: {counted(count, _NOUNS[cancellation.direction])}.")
    if not any(moves_on(each, study.dates)["listed"].any() for each in tables.values()):
        raise InputError("The scenario cancels every flight. Cancel fewer.")
    return tables["departure"], tables["arrival"], notes


def _change_outlook(study: Study) -> FittedDemand | None:
    """The hourly demand that a result reports, with the scenario's growth, cancellations and earliness."""
    fitted, allocation = study.fitted, study.allocation
    if not (fitted and allocation):
        return None
    rows, size = study.flights["row"].to_numpy(), fitted.flow.size
    slots = allocation.last_slots[rows, None] - np.arange(allocation.expected.shape[1])
    since_min = SLOT_MIN * (slots + 0.5) - (fitted.as_of - midnight(fitted.first)) / dt.timedelta(minutes=1)
    growth = np.where(since_min > 0, study.flights["growth"].to_numpy()[:, None], 1)
    most_min = since_min.clip(0) / 2  # as the parties do
    shifted = np.rint(slots - np.clip(study.earlier_min, -most_min, most_min) / SLOT_MIN).astype(int)
    before, after = (
        np.bincount(at.clip(0, size - 1).ravel(), (allocation.expected[rows] * factor).ravel(), size)
        for at, factor in ((slots, 1), (shifted, growth))
    )
    expected = by_hour(fitted.flow + (after - before).reshape(fitted.flow.shape)).clip(0)
    return replace(fitted, outlook=replace(fitted.outlook, expected=expected))


def _matching(study: Study, wanted: Flights, place: str) -> tuple[pl.Expr, int]:
    """A rule that matches no flight is a slip, and would silently change nothing."""
    prefix, number = designator(wanted.flight or "")
    arrives = wanted.direction == "arrival"
    flights, todays = (study.arrivals, study.arriving) if arrives else (study.flights, study.departing)
    time = pl.col(time_column(flights))
    chosen = pl.col("listed") & between_clock_times(time, wanted.start, wanted.end)
    for column, text, key in (
        ("carrier", wanted.airline, airline_code),
        ("carrier", prefix, airline_code),
        ("flight", number or wanted.flight, squashed),
        (airport_column(flights), wanted.destination or wanted.origin, squashed),
    ):
        if text:
            spellings = [each for each in flights[column].drop_nulls().unique() if key(each) == key(text)]
            chosen &= pl.col(column).is_in(spellings).fill_null(False)
    if not (count := todays.filter(chosen).height):
        raise InputError(
            f"The scenario, {place}: no flight on the forecast days matches it. Check its names and times."
        )
    if study.past:
        open_min = (
            pl.col("delay_min").fill_null(0) - (not arrives) * study.model.terminal.passengers.gate_closes_min
        )
        chosen &= time + pl.duration(minutes=open_min) >= study.past.end
        if not (count := todays.filter(chosen).height):
            raise InputError(
                f"The scenario, {place}: its flights have all {'landed' if arrives else 'closed'} by "
                f"{study.past.end:%Y-%m-%d %H:%M}, "
                "and the past is fixed. Leave it out, or give an earlier --as-of."
            )
    return chosen, count


def _length_min(start: int, end: int) -> int:
    """It may run past midnight."""
    return (end - start - 1) % 1440 + 1


def _closed(study: Study, closure: Closure, number: int) -> list[Staffing]:
    model, place, servers = (
        study.model,
        f"The scenario, closures entry {number}",
        closure.servers or closure.lanes,
    )
    process, name = find_process(model.terminal, place, closure.process), closure.place or closure.checkpoint
    name = name and model.places[find_place(model, [process], name, place)].name
    starts = [
        midnight(date) + dt.timedelta(minutes=closure.start)
        for date in (study.dates[0] - DAY, *study.dates, study.dates[-1] + DAY)
    ]
    length = dt.timedelta(minutes=_length_min(closure.start, closure.end))
    since = study.past.end if study.past else dt.datetime.min
    if starts[-2] + length <= since:
        raise InputError(
            f"The scenario, closures entry {number}: it is over by {since:%Y-%m-%d %H:%M}, "
            "and the past is fixed. Leave it out, or give an earlier --as-of."
        )
    return [
        Staffing(each, max(start, since), start + length, servers or UNLIMITED, effect="closes")
        for each in model.places_of(process, fast_track=not servers)
        if name in (None, model.places[each].name)
        for start in starts
        if start + length > since
    ]


def _change_service(study: Study, scenario: Scenario) -> Model:
    terminal, changes = study.model.terminal, list(scenario.service_s.items())
    if rate := scenario.passengers_per_lane_hour:
        changes.append((find_process(terminal, "The scenario's passengers_per_lane_hour").name, 3600 / rate))
    if service_s := scenario.checkin_service_s:
        changes.append((terminal.check_in.name if terminal.check_in else "check-in", service_s))
    for name, service_s in changes:
        process = find_process(terminal, "The scenario", name)
        facilities = tuple(each.model_copy(update={"service_s": service_s}) for each in process.facilities)
        terminal = terminal.with_process(process, facilities=facilities)
    return build_model(terminal, study.behaviour) if changes else study.model


def _describe_past(study: Study) -> list[str]:
    if not study.past or study.past.end <= midnight(study.dates[0]):
        return []
    day = f" on {study.past.end:%Y-%m-%d}" if len(study.dates) > 1 else ""
    return [f"What happened before {study.past.end:%H:%M}{day} stays as it was."]


def _describe(scenario: Scenario) -> list[str]:
    earlier, notes = scenario.show_up_earlier_min, []
    if scenario.demand != 1:
        notes.append(
            f"There are {abs(scenario.demand - 1):.0%} {'more' if scenario.demand > 1 else 'fewer'} "
            "passengers."
        )
    if earlier:
        notes.append(f"They come {abs(earlier):g} minutes {'earlier' if earlier > 0 else 'later'}.")
    if scenario.passengers_per_lane_hour:
        notes.append(f"A lane screens {scenario.passengers_per_lane_hour:g} an hour.")
    if scenario.checkin_service_s:
        notes.append(f"Check-in takes {scenario.checkin_service_s:g} seconds.")
    notes += [
        f"At {name}, a passenger takes {seconds:g} seconds." for name, seconds in scenario.service_s.items()
    ]
    for closure in scenario.closures:
        start, end = ("{:02}:{:02}".format(*divmod(minute, 60)) for minute in (closure.start, closure.end))
        count, noun = closure.servers or closure.lanes, "server" if closure.process else "lane"
        place = (
            closure.place
            or closure.checkpoint
            or f"each {'place for ' + closure.process if closure.process else 'checkpoint'}"
        )
        notes.append(
            f"Closed at {place} from {start} to {end}: {counted(count, noun) if count else f'all {noun}s'}."
        )
    return notes
