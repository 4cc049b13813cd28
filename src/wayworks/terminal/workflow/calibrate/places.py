"""Which of the terminal's facilities each place of a log is, and its rows as the fit takes them."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from wayworks.common.errors import Choice, InputError, listed, quoted, suggestion
from wayworks.common.tables.headers import squashed
from wayworks.terminal.layout import Fitted, Process, Terminal
from wayworks.terminal.layout.facilities import plain_name
from wayworks.terminal.layout.places import usual_mix
from wayworks.terminal.layout.processes import ServicePoint
from wayworks.terminal.queue_fit.log import CLASS, QueueLog
from wayworks.terminal.queue_fit.periods import Periods, Queue

BORDER = "immigration|passport|border|booth|cbp"

Match = tuple[Process, ServicePoint]


@dataclass(frozen=True)
class LoggedPlace:
    """One queue of the log."""

    name: str  # as the results call it
    place: str | None  # as the log does
    process: str | None
    rows: pl.DataFrame  # one for each period, in order of time


@dataclass(frozen=True)
class Subject:
    """A place of the log, ready to fit."""

    name: str
    process: Process
    facility: ServicePoint
    periods: Periods
    prior: Queue
    has_classes: bool  # whether the log counts any that the terminal knows
    cautions: tuple[str, ...]


def split_places(log: QueueLog, only: str | None) -> list[LoggedPlace]:
    """In the order in which the log first has them. A name that two processes share gets its process's."""
    parts = log.rows.partition_by("process", "place", maintain_order=True, as_dict=True)
    names, places = [place for _, place in parts], []
    for (process, place), rows in parts.items():
        name = " ".join(filter(None, [process if names.count(place) > 1 else None, place])) or process or ""
        places.append(LoggedPlace(name, place, process, rows.unique("start", keep="first").sort("start")))
    if only is None:
        return places
    if not (
        chosen := [each for each in places if squashed(only) in map(squashed, (each.name, each.place or ""))]
    ):
        known = [each.name for each in places if each.name]
        remedy = suggestion(only, known) if known else "It names none, so leave --place out."
        raise InputError(f"--place: {log.name} has no {quoted(only)}.", remedy=remedy)
    return chosen


def find_facilities(
    terminal: Terminal, log: QueueLog, places: list[LoggedPlace], facility: str | None
) -> list[Match]:
    """By name. A log of one place may also be the only facility of its kind."""
    queues = [(each, own) for each in terminal.processes if each.kind == "queue" for own in each.facilities]
    names = tuple(own.name for _, own in queues)
    if not queues:
        raise InputError(
            "--terminal: it has no facility with a queue.", remedy="Add its layout, or leave it out."
        )
    if facility and len(places) > 1:
        choice = Choice("place", tuple(each.name for each in places), example=quoted(places[0].name))
        raise InputError(
            f"--facility is for one place, and {log.name} has {len(places)}.",
            remedy="Choose one.",
            choices=[choice],
        )
    matches = []
    for place in places:
        found = _named(queues, facility or place.place, None if facility else place.process)
        if not found and not facility and len(places) == 1:
            found = _of_its_kind(terminal, queues, log.server_noun)
        if len(found) != 1 and facility:
            remedy = "Give the log a process column." if found else suggestion(facility, names)
            raise InputError(
                f"--facility: the terminal has no one queue called {quoted(facility)}.", remedy=remedy
            )
        if len(found) != 1 or found[0] in matches:
            choices = [Choice("place", example=quoted(place.name))] * (len(places) > 1)
            raise InputError(
                f"it is not clear which facility {quoted(place.name) if place.name else 'it'} is about. "
                f"The terminal has {listed(map(quoted, names), 12)}.",
                place=log.name,
                remedy="Rename it in the log, or choose.",
                choices=[*choices, Choice("facility", names, example=quoted((found or queues)[0][1].name))],
            )
        matches.append(found[0])
    return matches


def _named(queues: list[Match], place: str | None, process: str | None) -> list[Match]:
    own = [each for each in queues if squashed(each[0].name) == squashed(process or "")]
    for key in (squashed, plain_name) if place else ():
        if found := [each for each in own or queues if key(each[1].name) == key(place or "") != ""]:
            return found
    return [each for each in queues if squashed(each[0].name) == squashed(place or process or "")] or own


def _of_its_kind(terminal: Terminal, queues: list[Match], noun: str) -> list[Match]:
    if noun == "booth":
        return [
            (process, own)
            for process, own in queues
            if lands_at(terminal, process)
            and own.staffed
            and re.search(BORDER, f"{process.name} {own.name}".lower())
        ] or queues
    kind = {"lane": terminal.security, "desk": terminal.check_in, "counter": terminal.check_in}.get(noun)
    return [each for each in queues if each[0] is kind] or queues


def lands_at(terminal: Terminal, process: Process) -> bool:
    """Whether its passengers all come off aircraft."""
    directions = {
        journey.direction
        for journey in terminal.journeys
        if any(process.name in (step.process, step.on_fail) for step in journey.steps)
    }
    return "departure" not in directions and bool(directions)


def prepare_subject(
    terminal: Terminal, log: QueueLog, place: LoggedPlace, match: Match, *, is_users: bool
) -> Subject:
    """Classes that the terminal lacks cannot be fitted, since no forecast could use them."""
    (process, facility), rows, cautions = match, place.rows, []
    classes = [name for name in log.classes if rows[CLASS + name].sum()]
    if unknown := [name for name in classes if name not in terminal.passengers.classes]:
        cautions.append(
            f"The terminal file has no class {listed(map(quoted, unknown))}, so the log's classes are not "
            "used. Add them to the classes in [passengers], in format 2, or rename the log's."
        )
    mix = usual_mix(terminal, process, facility)
    if has_classes := bool(classes) and not unknown:
        counts = rows.select(CLASS + name for name in classes).to_numpy()
        counts = np.where(counts.any(axis=1, keepdims=True), counts, counts.sum(axis=0))
    else:
        classes, counts = list(mix), np.tile(list(mix.values()) or [1.0], (rows.height, 1))

    passengers, flights = rows["passengers"].to_numpy(), rows["flights"].fill_null(0).to_numpy()
    by_flight = lands_at(terminal, process) and bool(flights.any())
    start_min, end_min = (rows[each].dt.epoch("s").to_numpy() // 60 for each in ("start", "end"))
    if by_flight:
        aboard = max(passengers[flights > 0].sum() / flights.sum(), 50)
        flights = np.where(flights > 0, flights, np.ceil(passengers / aboard))
    elif lands_at(terminal, process):
        cautions.append(
            "Rushes off aircraft pass for slow service, and with no flights column they are a guess."
        )
    periods = Periods(
        start_min=start_min,
        length_min=end_min - start_min,
        passengers=passengers,
        servers=rows["servers"].to_numpy(),
        flights=flights,
        shares=counts / counts.sum(axis=1, keepdims=True),
        wait_min=rows["wait_min"].to_numpy(),
        classes=tuple(classes),
        by_flight=by_flight,
        off_aircraft=is_users and lands_at(terminal, process),
    )
    fitted = terminal.fitted_at(process, facility)
    prior = Queue(
        service_s=facility.service_s,
        variation=facility.variation,
        fitted=fitted if fitted.place else Fitted(place=facility.name, process=process.name),
        party_size_shares=terminal.passengers.party_size_shares,
        arrivals=terminal.arrivals,
    )
    return Subject(
        place.name or facility.name, process, facility, periods, prior, has_classes, tuple(cautions)
    )
