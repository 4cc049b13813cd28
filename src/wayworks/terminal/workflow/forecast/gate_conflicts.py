"""Gates and airlines on which the schedule and the terminal file disagree, in sentences."""

from collections.abc import Sequence

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.terminal.demand.filters import time_column
from wayworks.terminal.engine.gates import TURN_MIN, gate_name
from wayworks.terminal.layout.facilities import Entrance, Gate
from wayworks.terminal.layout.processes import Process, ServicePoint
from wayworks.terminal.schedule.airlines import airline_code
from wayworks.terminal.workflow.shared.study import Study, flight_name, flight_time

_AIRLINES_NAMED = 20


def describe_shared_gates(study: Study) -> list[str]:
    """By the terminal's gates, or else by the schedule's. One with no number may be a pier, or "TBA"."""
    return [*_shared_gates(study, study.departing, "leaves"), *_shared_gates(study, study.arriving, "lands")]


def _shared_gates(study: Study, flights: pl.DataFrame, verb: str) -> list[str]:
    flights = _with_gate_keys(study, flights)
    given = flights.with_columns(gate="given", scheduled_key="given_key").filter(not study.assumed_layout)
    for rows, remedy in (
        (given, "Check the gates in the schedule and the terminal file."),
        (flights.filter(pl.col("gate").str.contains(r"\d")), "Check that no flight is listed twice."),
    ):
        close = (pl.col(time_column(flights)).diff().dt.total_minutes() < TURN_MIN).fill_null(False)
        sharing = rows.filter((close | close.shift(-1, fill_value=False)).over("scheduled_key"))
        if sharing.height:
            first, second = sharing.filter(scheduled_key=pl.first("scheduled_key")).head(2).rows(named=True)
            day = f" on {flight_time(first):%Y-%m-%d}" if len(study.dates) > 1 else ""
            return [
                f"{counted(sharing.height, 'flight')} share a gate with one that {verb} within {TURN_MIN} "
                f"minutes, such as {flight_name(first)} and {flight_name(second)}{day} at gate "
                f"{first['gate']}. {remedy}"
            ]
    return []


def describe_unknown_gates(study: Study) -> list[str]:
    """Gates that only the schedule has."""
    both = pl.concat(
        _with_gate_keys(study, each).select("gate", "scheduled_key", "given_key")
        for each in (study.departing, study.arriving)
    )
    unknown = both.filter(pl.col("scheduled_key") != pl.col("given_key"))["gate"]
    if unknown.is_empty():
        return []
    flights, names = counted(len(unknown), "flight"), listed(unknown.unique().sort(), 5)
    return [
        f"The terminal file lacks the gates of {flights}, or they do not suit their journey, "
        f"so others are used: {names}."
    ]


def describe_airlines(study: Study) -> list[str]:
    """Airlines that only the terminal file has, and those that it has no desk or gate for."""
    terminal, flights = study.model.terminal, _with_gate_keys(study, study.departing)
    steered = flights.filter(pl.col("scheduled_key").ne_missing(pl.col("given_key")))
    flown = study.schedule.legs.filter(pl.col("left_out").is_null())
    carriers = pl.concat([flown["carrier"], study.arrivals["carrier"]]).drop_nulls().unique().sort().to_list()
    sentences = [
        *(
            sentence
            for each in terminal.processes
            for sentence in _mismatches(
                "desks" if each is terminal.check_in else f"{each.name} places",
                each.facilities,
                _users(study, each),
                carriers,
            )
        ),
        *_mismatches(
            "entrances", [each for each in terminal.entrances if each.share], flights["carrier"], carriers
        ),
        *_mismatches("gates", terminal.gates, steered["carrier"], carriers),
    ]
    there_are = f"has {listed(carriers, _AIRLINES_NAMED)}" if carriers else "names no airlines"
    return [*sentences, f"The schedule {there_are}."] if sentences else []


def _users(study: Study, process: Process) -> pl.Series:
    """The airline of each flight whose journey has a process."""
    journeys = enumerate(study.model.terminal.journeys)
    numbers = [
        number for number, each in journeys if any(step.process == process.name for step in each.steps)
    ]
    return pl.concat(
        each.filter(pl.col("journey").is_in(numbers))["carrier"] for each in (study.departing, study.arriving)
    )


def _mismatches(
    noun: str, facilities: Sequence[ServicePoint | Entrance | Gate], users: pl.Series, carriers: list[str]
) -> list[str]:
    """A list may name an airline that is not flying just now, so long as nothing else is amiss."""
    flying, sentences = set(map(airline_code, carriers)), []
    served = {airline_code(name) for each in facilities for name in each.airlines}
    others = [name for name in users.fill_null("").unique().sort() if airline_code(name) not in served]
    strangers = {
        each.name: unknown
        for each in facilities
        if (unknown := [name for name in each.airlines if airline_code(name) not in flying])
        and (others or len(unknown) == len(each.airlines))
    }
    if strangers and len(users):
        names = listed(dict.fromkeys(name for unknown in strangers.values() for name in unknown))
        sentences.append(f"No flight matches {names}, listed for the {noun} {listed(strangers, 3)}.")
    if others and facilities and all(each.airlines for each in facilities):
        names = listed((name or "flights with no airline" for name in others), _AIRLINES_NAMED)
        sentences.append(f"No {noun} serve {names}, so any are used.")
    return sentences


def _with_gate_keys(study: Study, flights: pl.DataFrame) -> pl.DataFrame:
    """The flights, with the gate that each was `given`, and what that and the schedule's are compared by."""
    given = [study.model.places[number].name for number in flights["gate_place"]]
    keys = {name: gate_name(name) for name in {*given, *flights["gate"].drop_nulls()}}
    return flights.with_columns(given=pl.Series(given, dtype=pl.String)).with_columns(
        scheduled_key=pl.col("gate").replace(keys), given_key=pl.col("given").replace(keys)
    )
