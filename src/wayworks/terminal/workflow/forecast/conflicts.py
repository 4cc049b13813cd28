"""Inputs that contradict each other, but still give a forecast."""

from collections.abc import Iterator, Mapping

import polars as pl

from wayworks.common.days import DAY
from wayworks.common.errors import listed
from wayworks.terminal.engine import Past, prepare_day
from wayworks.terminal.observations.counts import SLOT_MIN
from wayworks.terminal.workflow.forecast.gate_conflicts import (
    describe_airlines,
    describe_shared_gates,
    describe_unknown_gates,
)
from wayworks.terminal.workflow.shared.loads import describe_overloads
from wayworks.terminal.workflow.shared.study import Study

_BEYOND_CAPACITY = 1.15  # a rate is a mean, which a good hour exceeds
_STRAYS_PER_HOUR = 10


def find_conflicts(study: Study, tables: Mapping[str, pl.DataFrame]) -> dict[str, list[str]]:
    """Sentences, by topic. An assumed layout contradicts nothing."""
    found = {"Seats": describe_overloads(study), "Shared gates": describe_shared_gates(study)}
    if not study.assumed_layout:
        found |= {
            "Unknown gates": describe_unknown_gates(study),
            "Airlines": describe_airlines(study),
            "Checkpoints": _describe_names(study),
            "Not used": _describe_unused(tables),
            "Capacity": _describe_capacity(study),
        }
    return {topic: sentences for topic, sentences in found.items() if sentences}


def _describe_names(study: Study) -> list[str]:
    own, shares = (
        [each.name for each in study.model.terminal.checkpoints],
        study.fitted and study.fitted.shares,
    )
    if not shares or min(len(own), len(shares.names)) < 2 or shares.among(own).size:
        return []
    return [
        f"The counts are for {listed(shares.names)}, but the terminal has {listed(own)}, "
        "so the counted shares are not used. Give them the same names."
    ]


def _describe_unused(tables: Mapping[str, pl.DataFrame]) -> list[str]:
    sentences = []
    for table, column, noun, causes in (
        ("checkpoints", "checkpoint", "checkpoint", "rosters, walkways and any counts"),
        ("checkin", "checkin", "check-in group", "airlines, rosters and positions"),
    ):
        totals = tables[table].group_by(column, maintain_order=True).agg(pl.sum("passengers"))
        if unused := totals.filter(pl.col("passengers") < 0.5)[column].to_list():
            plural = "s" if len(unused) > 1 else ""
            sentences.append(f"Nobody passes the {noun}{plural} {listed(unused)}. Check {causes}.")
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
                capacity = day.opened[:, each.places] @ (3600 / past.service_s[each.places])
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
