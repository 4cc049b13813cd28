"""A sizing's summary, its assumptions in sentences, and how to check it."""

from typing import Any

import polars as pl

from wayworks.common.errors import counted
from wayworks.terminal.options import SizeOptions
from wayworks.terminal.results import Forecast
from wayworks.terminal.results.sizing import SCENARIO_FILE, TERMINAL_FILE
from wayworks.terminal.sizing.gates import BUFFER_MIN, SEATS_PER_MIN, TURN_BASE_MIN
from wayworks.terminal.workflow.shared.study import Study
from wayworks.terminal.workflow.size.choice import DesignDay
from wayworks.terminal.workflow.size.limits import LIGHTEST, horizon
from wayworks.terminal.workflow.size.trials import Trials

_KEPT = (
    "airport", "terminal", "date", "flights", "seats", "passengers", "passengers_p10", "passengers_p90",
    "arriving_flights", "arriving_passengers", "missed", "level_guessed", "layout_assumed", "cautions",
    "departing_passengers", "interval_min", "runs", "seed", "settings",
)  # fmt: skip


def summarise(
    options: SizeOptions, design: DesignDay, trials: Trials, outcome: Forecast, sizes: pl.DataFrame
) -> dict[str, Any]:
    """Flights and passengers are those after growth."""
    study, after = design.study, outcome.summary
    flights = after["flights"] + after["arriving_flights"]
    added = flights - study.departing.height - study.arriving.height
    meant = {"Not used", *["Shared gates"] * bool(added)}  # the sizes tell of both
    return {
        **{key: after[key] for key in _KEPT},
        "rule": design.rule,
        "date_chosen_as": design.reason,
        "days_by": "counts" if design.by_counts else "schedule",
        "growth": options.growth,
        "load_limit": options.load_limit,
        "added_flights": added,
        "yearly_percent": options.yearly_percent,
        "growth_tried": [min(LIGHTEST, options.growth), horizon(trials)],
        "short": sizes.filter(pl.col("add") > 0).height,
        "met": outcome.failures.is_empty(),
        "trials": trials.made,
        "conflicts": {topic: each for topic, each in after["conflicts"].items() if topic not in meant},
        "assumptions": {"Sizing": _describe(options, design), **after["assumptions"]},
    }


def _describe(options: SizeOptions, design: DesignDay) -> list[str]:
    measure = "counted at security" if design.by_counts else "who leave or land, by the hour of their flight"
    turn = (
        counted(options.turn, "minute")
        if options.turn
        else f"{TURN_BASE_MIN} minutes, and one more for every {SEATS_PER_MIN} seats"
    )
    return [
        f"Days are compared by the passengers {measure}.",
        "Every server can be open all day, whatever its roster, and nobody queues at a door. Fast track, "
        "shops, seats and toilets stay as they are.",
        "A part needs the least with which it meets its service level, when all others are built as needed. "
        "That leaves nothing spare for breakdowns.",
        "A part fails at its present size, with those that failed sooner enlarged so as not to shield it.",
        f"An aircraft stands at its gate for {turn}, and the gate is then clear for {BUFFER_MIN} minutes. "
        "One that stays longer is towed away, and none is late.",
        "The figures under the other headings are those of the building as it is needed.",
    ]


def file_remarks(options: SizeOptions, study: Study) -> list[str]:
    """For the top of the terminal file."""
    scenario = f" --scenario {SCENARIO_FILE}" * (options.growth != 1)
    as_of = f' --as-of "{study.options.as_of:%Y-%m-%d %H:%M}"' if study.options.as_of else ""
    return [
        f"Servers, belts and floors as {study.dates[0]} needs them, at a growth of {options.growth:g}.",
        "Rosters are left out. The gates are as they were, since they decide which flights go where.",
        "To check it, give the same inputs and options to:",
        f"wayworks terminal forecast --terminal {TERMINAL_FILE} --date {study.dates[0]}{as_of}{scenario}",
    ]


def scenario_text(options: SizeOptions) -> str:
    """The growth, as a scenario file."""
    keys = f"growth = {options.growth!r}\nload_limit = {options.load_limit!r}\n"
    return f'format = 1\nname = "Growth of {options.growth:g}"\n{keys}'
