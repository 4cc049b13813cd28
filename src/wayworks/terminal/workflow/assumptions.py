"""Every assumption that a forecast made, in sentences."""

from math import exp

import polars as pl
from scipy.special import ndtri

from wayworks.common.errors import counted, listed
from wayworks.terminal.workflow.study import Study


def list_assumptions(study: Study) -> dict[str, list[str]]:
    """The sentences, by topic."""
    options = study.options
    return {
        "Schedule": _schedule(study),
        "Passengers": _level(study) + _habits(study),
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
        sorted(study.departing["seats_from"].value_counts().rows(), key=lambda row: (-row[1], row[0]))
    )


def _schedule(study: Study) -> list[str]:
    sentences = list(study.schedule.notes)
    if study.options.date is None:
        sentences.append(
            f"No date was given, so the forecast starts on the schedule's first day, {study.dates[0]}."
        )
    sources = (f"{source} for {counted(count, 'flight')}" for source, count in seat_sources(study).items())
    sentences.append(f"Seats come from {listed(sources)}.")
    if study.left_out:
        sentences.append(
            f"Rows left out: {listed(f'{reason} ({count:,})' for reason, count in study.left_out.items())}."
        )
    if study.schedule.last_day == study.dates[-1]:
        sentences.append(
            "The schedule ends on the last day, so nobody comes for flights after that midnight."
        )
    return sentences


def _level(study: Study) -> list[str]:
    habits, flights = study.model.terminal.passengers, study.departing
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
    return sentences


def _band(spread: float) -> str:
    low, high = (exp(spread * ndtri(share) - spread**2 / 2) - 1 for share in (0.1, 0.9))
    return f"{low:+.0%} to {high:+.0%}"


def _habits(study: Study) -> list[str]:
    habits = study.model.terminal.passengers
    medians = zip(habits.show_up_median_min, habits.show_up_hours, strict=True)
    by_hour = listed((f"{minutes:g} at {hour:g} h" for minutes, hour in medians), most=24)
    return [
        f"Passengers enter {habits.latest_show_up_min} to {habits.earliest_show_up_min} minutes before "
        f"departure. By hour of departure, the median is {by_hour}.",
        f"{habits.party_size_shares[0]:.0%} of parties are one person, {habits.online_checkin_share:.0%} "
        f"need no desk, and {habits.fast_track_share:.0%} may use fast track.",
        f"They follow the {study.behaviour} behaviour, and go to the gate {habits.go_to_gate_min} minutes "
        f"before departure. It closes {habits.gate_closes_min} minutes before.",
    ]


def _terminal(study: Study) -> list[str]:
    terminal, levels = study.model.terminal, study.model.terminal.service_levels
    desks = counted(sum(group.desks for group in terminal.checkin), "check-in desk")
    lanes = counted(sum(each.lanes + each.fast_track_lanes for each in terminal.checkpoints), "lane")
    rates = sorted({each.passengers_per_lane_hour for each in terminal.checkpoints})
    assumed = "No layout was given, so one was sized to the peak and is open all day. " * study.assumed_layout
    clock = (
        f"They are in {terminal.timezone}." if terminal.timezone else "With no time zone, days have 24 hours."
    )
    return [
        f"{assumed}The layout has {desks}, {lanes} and {counted(len(terminal.gates), 'gate')}. "
        f"A lane screens {' or '.join(f'{rate:g}' for rate in rates)} passengers an hour.",
        f"The service level: 95% of passengers wait at most {levels.security_wait_min:g} minutes at security "
        f"and {levels.checkin_wait_min:g} at check-in. Each person has at least {levels.hall_m2:g} m² in "
        f"halls, {levels.checkin_m2:g} at check-in, {levels.security_m2:g} at security, "
        f"{levels.concourse_m2:g} in concourses and {levels.gates_m2:g} at gates.",
        f"Times are local. {clock}",
    ]
