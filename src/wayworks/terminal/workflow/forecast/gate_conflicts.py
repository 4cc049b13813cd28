"""Gates and airlines on which the schedule and the terminal file disagree, in sentences."""

from collections.abc import Sequence

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.tables.headers import squashed
from wayworks.terminal.engine.gates import TURN_MIN, gate_name
from wayworks.terminal.layout.facilities import CheckIn, Gate
from wayworks.terminal.workflow.shared.study import Study, flight_name

_AIRLINES_NAMED = 20


def describe_shared_gates(study: Study) -> list[str]:
    """By the terminal's gates, or else by the schedule's. One with no number may be a pier, or "TBA"."""
    flights = _with_gate_keys(study)
    given = flights.with_columns(gate="given", scheduled_key="given_key").filter(not study.assumed_layout)
    for rows, remedy in (
        (given, "Check the gates in the schedule and the terminal file."),
        (flights.filter(pl.col("gate").str.contains(r"\d")), "Check that no flight is listed twice."),
    ):
        close = (pl.col("departure").diff().dt.total_minutes() < TURN_MIN).fill_null(False)
        sharing = rows.filter((close | close.shift(-1, fill_value=False)).over("scheduled_key"))
        if sharing.height:
            first, second = sharing.filter(scheduled_key=pl.first("scheduled_key")).head(2).rows(named=True)
            day = f" on {first['departure']:%Y-%m-%d}" if len(study.dates) > 1 else ""
            return [
                f"{counted(sharing.height, 'flight')} share a gate with one that leaves within {TURN_MIN} "
                f"minutes, such as {flight_name(first)} and {flight_name(second)}{day} at gate "
                f"{first['gate']}. {remedy}"
            ]
    return []


def describe_unknown_gates(study: Study) -> list[str]:
    """Gates that only the schedule has."""
    unknown = _with_gate_keys(study).filter(pl.col("scheduled_key") != pl.col("given_key"))["gate"]
    if unknown.is_empty():
        return []
    flights, names = counted(len(unknown), "flight"), listed(unknown.unique().sort(), 5)
    return [f"The terminal file lacks the gates of {flights}, which use others: {names}."]


def describe_airlines(study: Study) -> list[str]:
    """Airlines that only the terminal file has, and those that it has no desk or gate for."""
    terminal, flights = study.model.terminal, _with_gate_keys(study)
    steered = flights.filter(pl.col("scheduled_key").ne_missing(pl.col("given_key")))
    flown = study.schedule.legs.filter(pl.col("left_out").is_null())
    carriers = flown["carrier"].drop_nulls().unique().sort().to_list()
    sentences = [
        *_mismatches("desks", terminal.checkin, flights["carrier"], carriers),
        *_mismatches("gates", terminal.gates, steered["carrier"], carriers),
    ]
    there_are = f"has {listed(carriers, _AIRLINES_NAMED)}" if carriers else "names no airlines"
    return [*sentences, f"The schedule {there_are}."] if sentences else []


def _mismatches(
    noun: str, facilities: Sequence[CheckIn | Gate], users: pl.Series, carriers: list[str]
) -> list[str]:
    """A list may name an airline that is not flying just now, so long as nothing else is amiss."""
    flying, sentences = set(map(squashed, carriers)), []
    served = {squashed(name) for each in facilities for name in each.airlines}
    others = [name for name in users.fill_null("").unique().sort() if squashed(name) not in served]
    strangers = {
        each.name: unknown
        for each in facilities
        if (unknown := [name for name in each.airlines if squashed(name) not in flying])
        and (others or len(unknown) == len(each.airlines))
    }
    if strangers and len(users):
        names = listed(dict.fromkeys(name for unknown in strangers.values() for name in unknown))
        sentences.append(f"No flight matches {names}, listed for the {noun} {listed(strangers, 3)}.")
    if others and facilities and all(each.airlines for each in facilities):
        names = listed((name or "flights with no airline" for name in others), _AIRLINES_NAMED)
        sentences.append(f"No {noun} serve {names}, so any are used.")
    return sentences


def _with_gate_keys(study: Study) -> pl.DataFrame:
    """The flights, with the gate that each was `given`, and what that and the schedule's are compared by."""
    flights = study.departing
    given = [study.model.places[number].name for number in flights["gate_place"]]
    keys = {name: gate_name(name) for name in {*given, *flights["gate"].drop_nulls()}}
    return flights.with_columns(given=pl.Series(given)).with_columns(
        scheduled_key=pl.col("gate").replace(keys), given_key=pl.col("given").replace(keys)
    )
