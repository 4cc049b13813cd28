"""Every assumption that a forecast made, in sentences."""

from collections.abc import Iterable
from math import exp

import polars as pl
from scipy.special import ndtri

from wayworks.common.errors import counted, listed
from wayworks.terminal.calibration.curve import SHOW_UP_HOURS
from wayworks.terminal.layout.kinds import QUEUE
from wayworks.terminal.workflow.forecast.journey_assumptions import describe_journeys, describe_processes
from wayworks.terminal.workflow.shared.demand_fit import FittedDemand, describe_calendar
from wayworks.terminal.workflow.shared.study import Study, moves_on


def list_assumptions(study: Study) -> dict[str, list[str]]:
    """The sentences, by topic."""
    options = study.options
    return {
        **({"Changes": list(study.changes)} if study.changes else {}),
        "Schedule": _schedule(study),
        "Passengers": [
            *(_fitted(study, study.fitted) if study.fitted else _level(study)),
            *(each.sentence for each in study.counted),
            *_habits(study),
        ],
        "Journeys": describe_journeys(study),
        "Terminal": _terminal(study),
        "Runs": [
            f"{counted(options.runs, 'run')} with seed {options.seed}. Figures are means over the runs, "
            "and bands hold the middle 80% of them.",
            "A wait belongs to the interval in which it began. The 95% wait pools all runs' passengers.",
        ],
    }


def seat_sources(study: Study) -> dict[str, int]:
    """How many flights took their seats from each source, the commonest first."""
    return dict(
        sorted(
            pl.concat([study.departing["seats_from"], study.arriving["seats_from"]]).value_counts().rows(),
            key=lambda row: (-row[1], row[0]),
        )
    )


def _fitted(study: Study, fitted: FittedDemand) -> list[str]:
    history, names = fitted.fit.history, fitted.shares.names
    sentences = [
        fitted.counts.note,
        f"Flow through security is fitted to {counted(history.counted_days, 'day')} of "
        f"{history.counts.interval_min}-minute "
        f"counts before {fitted.as_of:%Y-%m-%d %H:%M}. Each run draws its own from the fit's errors.",
        "By hour of departure, the median minutes in hand at security are "
        f"{_by_hour(fitted.fit.curve.medians_min, SHOW_UP_HOURS)}.",
        *describe_calendar(fitted.calendar),
    ]
    if history.borrowed_days:
        sentences.append(
            f"The schedule lacks {counted(history.borrowed_days, 'day')} of the counts, "
            "and is taken to repeat on them."
        )
    stand_ins = moves_on(study.flights, study.dates).filter(~pl.col("listed"), pl.col("growth") > 0)
    unlisted = stand_ins["originating"].sum()
    if unlisted >= 5:
        sentences.append(
            f"{counted(float(unlisted), 'passenger')} fit on no flight in the schedule, "
            "and take unlisted ones."
        )
    own = study.model.terminal.checkpoint_names
    if len(own) > 1 and fitted.shares.among(own).size:
        sentences.append(
            f"Passengers divide among {listed(names)} as counted, and then as they have lately at that hour."
        )
    elif len(own) > 1:
        sentences.append(
            f"The counts are for {listed(names)}, and the terminal has {listed(own)}. "
            "So passengers choose freely."
        )
    return sentences


def _by_hour(minutes: Iterable[float], hours: Iterable[float]) -> str:
    return listed((f"{each:.0f} at {hour:g} h" for each, hour in zip(minutes, hours, strict=True)), most=24)


def _schedule(study: Study) -> list[str]:
    sentences = list(study.schedule.notes)
    if study.date_reason:
        sentences.append(
            f"No date was given, so the forecast starts on {study.date_reason}, {study.dates[0]}."
        )
    sources = (f"{source} for {counted(count, 'flight')}" for source, count in seat_sources(study).items())
    sentences.append(f"Seats come from {listed(sources)}.")
    if study.left_out:
        sentences.append(
            f"Rows left out: {listed(f'{reason} ({count:,})' for reason, count in study.left_out.items())}."
        )
    if study.schedule.last_day == study.dates[-1] and not study.fitted:
        sentences.append(
            "The schedule ends on the last day, so nobody comes for flights after that midnight."
        )
    return sentences


def _level(study: Study) -> list[str]:
    habits, flights = study.model.terminal.passengers, study.departing.filter(pl.col("counted") == 0)
    known, guessed = (flights.filter(pl.col("known") == state).height for state in (True, False))
    sentences = []
    if daily := study.options.daily_passengers:
        per_seat = flights.select(pl.sum("originating") / pl.sum("seats")).item()
        sentences.append(
            f"{daily:,.0f} passengers a day pass security, which is {per_seat:.2f} for each seat."
        )
    elif known:
        sentences.append(
            f"The schedule gives the passengers of {counted(known, 'flight')}. "
            "All pass security, less any marked as connecting."
        )
    if known:
        sentences.append(f"Runs vary these numbers: 80% of them by {_band(habits.known_level_spread)}.")
    if guessed:
        sentences += [
            f"On {counted(guessed, 'flight')}, {habits.load_factor:.0%} of seats are taken, and "
            f"{habits.originating_share:.0%} of those passengers pass security. The others connect.",
            f"That level is a guess, so runs vary it: 80% of them by {_band(habits.level_spread)}.",
        ]
    return [
        *sentences,
        f"Passengers enter {habits.latest_show_up_min} to {habits.earliest_show_up_min} minutes before "
        "departure. "
        f"By hour of departure, the median is {_by_hour(habits.show_up_median_min, habits.show_up_hours)}.",
    ]


def _band(spread: float) -> str:
    low, high = (exp(spread * ndtri(share) - spread**2 / 2) - 1 for share in (0.1, 0.9))
    return f"{low:+.0%} to {high:+.0%}"


def _habits(study: Study) -> list[str]:
    habits = study.model.terminal.passengers
    return [
        f"{habits.party_size_shares[0]:.0%} of parties are one person, "
        f"and {habits.fast_track_share:.0%} may use fast track.",
        f"They follow the {study.behaviour.name} behaviour, "
        f"and go to the gate {habits.go_to_gate_min} minutes "
        f"before departure. It closes {habits.gate_closes_min} minutes before.",
    ]


def _queues(study: Study) -> list[str]:
    """Which were fitted to measured waits, and how they then differ from plain ones."""
    places, sentences = study.model.places[: study.model.site.processes], []
    for place in (each for each in places if each.is_fitted):
        fitted = place.fitted
        effects = {
            f"a fixed {place.delay_min():.1f} minutes add to a wait": fitted.delay_min,
            "its classes take different times": fitted.service_by_class,
            f"capacity grows as the servers to the power {fitted.server_power:g}": fitted.server_power < 1,
            "servers speed up as waits grow": fitted.speed_up,
            "each run draws its good and bad days and hours": fitted.varies,
        }
        found = listed(words for words, holds in effects.items() if holds)
        sentences.append(f"{place.name} is fitted to measured waits{f': {found}' * bool(found)}.")
    if any(each.kind == QUEUE and not (each.is_fitted or each.fast_track) for each in places):
        sentences.append(f"{'Other' if sentences else 'All'} service times are assumed, not fitted to waits.")
    return sentences


def _terminal(study: Study) -> list[str]:
    terminal, levels = study.model.terminal, study.model.terminal.service_levels
    assumed = "No layout was given, so one was sized to the peak and is open all day. " * study.assumed_layout
    clock = (
        f"They are in {terminal.timezone}." if terminal.timezone else "With no time zone, days have 24 hours."
    )
    return [
        f"{assumed}The layout has {counted(len(terminal.gates), 'gate')}.",
        *describe_processes(terminal),
        *_queues(study),
        f"The service level: 95% of passengers wait no longer than a process's limit. Each person has at "
        f"least {levels.hall_m2:g} m² in halls, {levels.checkin_m2:g} at check-in, {levels.security_m2:g} at "
        f"security, {levels.concourse_m2:g} in concourses, {levels.gates_m2:g} at gates and "
        f"{levels.arrivals_m2:g} in arrivals.",
        f"Times are local. {clock}",
    ]
