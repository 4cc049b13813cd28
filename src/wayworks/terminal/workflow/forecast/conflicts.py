"""Inputs that contradict each other, but still give a forecast."""

from collections.abc import Iterator, Mapping

import polars as pl

from wayworks.common.days import DAY
from wayworks.common.errors import counted, listed
from wayworks.terminal.demand.filters import matches
from wayworks.terminal.engine import Past, prepare_day
from wayworks.terminal.engine.flights import STRANDED_H
from wayworks.terminal.observations.counts import SLOT_MIN
from wayworks.terminal.workflow.forecast.gate_conflicts import (
    describe_airlines,
    describe_shared_gates,
    describe_unknown_gates,
)
from wayworks.terminal.workflow.shared.loads import describe_overloads
from wayworks.terminal.workflow.shared.study import NO_JOURNEY, Study

_BEYOND_CAPACITY = 1.15  # a rate is a mean, which a good hour exceeds
_STRAYS_PER_HOUR = 10


def find_conflicts(study: Study, tables: Mapping[str, pl.DataFrame]) -> dict[str, list[str]]:
    """Sentences, by topic. An assumed layout contradicts nothing."""
    found = {
        "Seats": describe_overloads(study),
        "Shared gates": describe_shared_gates(study),
        "Journeys": _describe_journeys(study),
    }
    if not study.assumed_layout:
        found |= {
            "Unknown gates": describe_unknown_gates(study),
            "Airlines": describe_airlines(study),
            "Checkpoints": _describe_names(study),
            "Not used": _describe_unused(study, tables),
            "Stranded": _describe_stranded(tables["arrivals"]),
            "Capacity": _describe_capacity(study),
        }
    return {topic: sentences for topic, sentences in found.items() if sentences}


def _describe_names(study: Study) -> list[str]:
    own, shares = (
        study.model.terminal.checkpoint_names,
        study.fitted and study.fitted.shares,
    )
    if not shares or min(len(own), len(shares.names)) < 2 or shares.among(own).size:
        return []
    return [
        f"The counts are for {listed(shares.names)}, but the terminal has {listed(own)}, "
        "so the counted shares are not used. Give them the same names."
    ]


def _describe_journeys(study: Study) -> list[str]:
    """Flights that no journey fits, or of which the schedule says too little to tell."""
    sentences, terminal = [], study.model.terminal
    if lost := study.left_out.get(NO_JOURNEY):
        sentences.append(f"No journey fits {counted(lost, 'flight')}, whose passengers are left out.")
    for direction, flights in (("departure", study.departing), ("arrival", study.arriving)):
        filters = [each for own, each in terminal.filters() if own in (direction, None) and flights.height]
        unclear = [(each, matches(each, flights).is_null()) for each in filters]
        if keys := sorted({key for each, rows in unclear if rows.any() for key in each.model_fields_set}):
            count = (
                pl.DataFrame([rows.alias(str(n)) for n, (_, rows) in enumerate(unclear)])
                .select(pl.any_horizontal(pl.all()).sum())
                .item()
            )
            sentences.append(
                f"The terminal file picks flights by {listed(keys)}, which the schedule does not tell for "
                f"{counted(count, direction)}. Those are taken not to fit. "
                "Give --airport, and each flight's other airport."
            )
    return sentences


def _describe_stranded(arrivals: pl.DataFrame) -> list[str]:
    if (people := float(arrivals["stranded"].sum())) < 0.5:
        return []
    return [
        f"{counted(people, 'arriving passenger')} cannot get out within {STRANDED_H} hours. "
        "Check the rosters, the service times and the belts' speeds."
    ]


def _describe_unused(study: Study, tables: Mapping[str, pl.DataFrame]) -> list[str]:
    """A process is not missed where the schedule has no flights in its direction."""
    terminal, sentences = study.model.terminal, []
    flown = {"departure": study.departing.height, "arrival": study.arriving.height}
    resting = [each for each in terminal.journeys if not flown.get(each.direction, all(flown.values()))]
    nouns = {
        each.name: noun
        for each, noun in ((terminal.security, "checkpoint"), (terminal.check_in, "check-in group"))
        if each
    }
    totals = tables["processes"].group_by("process", "place", maintain_order=True).agg(pl.sum("passengers"))
    for (process,), rows in totals.filter(pl.col("passengers") < 0.5).group_by(
        "process", maintain_order=True
    ):
        users = [
            each for each in terminal.journeys if any(process in (s.process, s.on_fail) for s in each.steps)
        ]
        if not users or any(each not in resting for each in users):
            noun = nouns.get(process, f"{process} place") + "s" * (rows.height > 1)
            sentences.append(
                f"Nobody passes the {noun} {listed(rows['place'])}. "
                "Check journeys, airlines, rosters, walkways and any counts."
            )
    return sentences


def _describe_capacity(study: Study) -> list[str]:
    worst: dict[str, str] = {}
    for _, name, detail in sorted(_overruns(study, study.past) if study.past else (), reverse=True):
        worst.setdefault(name, f"{name} ({detail})")
    if not worst:
        return []
    return [
        f"More people were counted than could pass {listed(worst.values(), 3)}. The counts stand, "
        "but later waits are too long if you have more open, or faster service, than was given."
    ]


def _overruns(study: Study, past: Past) -> Iterator[tuple[float, str, str]]:
    """Where the last two days' counts were beyond the desks or lanes: the excess, place and figures."""
    model = study.model
    for date in (past.end.date() - DAY, past.end.date()):
        day = prepare_day(model, study.flights, date, interval_min=SLOT_MIN, staffing=study.staffing)
        clock = day.times.dt.replace_time_zone(None).to_numpy()
        for each in past.throughputs:
            if each.places[0] < model.site.processes:
                passed = past.per_hour(each, clock)
                rates = past.rates_per_hour(model.places, each, day.opened)
                capacity = (day.opened[:, each.places] * rates).sum(axis=1)
                excess = passed - _BEYOND_CAPACITY * capacity - _STRAYS_PER_HOUR
                at = int(excess.argmax())
                if excess[at] > 0:
                    name = listed(dict.fromkeys(model.places[place].name for place in each.places))
                    when = f"{day.times[at]:%H:%M on %Y-%m-%d}"
                    yield (
                        excess[at],
                        name,
                        f"{passed[at]:,.0f} an hour at {when}, against {capacity[at]:,.0f}",
                    )
