"""A sizing's findings in words."""

from __future__ import annotations

import datetime as dt
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline
from wayworks.terminal.layout import Terminal
from wayworks.terminal.report.wording import about, day_name, title
from wayworks.terminal.sizing.design_day import ordinal
from wayworks.terminal.sizing.parts import AREA, SERVERS, SPEED, UNMET, UNUSED

if TYPE_CHECKING:
    from wayworks.terminal.results import Sizing

_NAMED = 6


def sizing_title(result: Sizing) -> str:
    """The place if it is known, the design day, and any growth."""
    date, growth = design_date(result), result.summary["growth"]
    return title(result.summary, date, date) + f", with {traffic(growth)}" * (growth != 1)


def design_date(result: Sizing) -> dt.date:
    return dt.date.fromisoformat(result.summary["date"])


def traffic(growth: float) -> str:
    """`30% more passengers`."""
    return f"{abs(growth - 1):.0%} {'more' if growth > 1 else 'fewer'} passengers"


def name_of(row: Mapping[str, Any]) -> str:
    """A place, with what of it is meant unless its name says so."""
    kind = "floor" if row["unit"] == AREA else row["kind"]
    return row["place"] if kind.lower() in row["place"].lower() else f"{row['place']} ({kind})"


def noun_of(row: Mapping[str, Any], terminal: Terminal) -> str:
    """Its unit, as a planner would say it."""
    if row["unit"] == SERVERS:
        return f"{terminal.server_noun(terminal.process(row['kind']))}s"
    return "m²" if row["unit"] == AREA else row["unit"]


def sizing_headlines(result: Sizing) -> list[Headline]:
    """With no terminal file there is nothing to compare the needs with."""
    summary = result.summary
    conflicts = [Headline(topic, " ".join(each), "caution") for topic, each in summary["conflicts"].items()]
    answer = [_totals(result)] if summary["layout_assumed"] else [_shortfall(result), *_limits(result)]
    return [*conflicts, *answer, *_unmet(result), _design_day(result), _traffic(result), *_cautions(result)]


def _amount(row: Mapping[str, Any], terminal: Terminal) -> str:
    noun = noun_of(row, terminal)
    return f"{row['needs']:,.0f} {noun.removesuffix('s') if row['needs'] == 1 else noun}"


def _shortfall(result: Sizing) -> Headline:
    short = result.sizes.filter(pl.col("add") > 0)
    if short.is_empty():
        others = "other " * result.sizes["needs"].has_nulls()
        return Headline("To build", f"Nothing: every {others}part of the building is large enough.", "good")
    rows = short.sort(pl.col("needs") / pl.col("has"), descending=True, maintain_order=True).rows(named=True)
    needs = (
        f"{name_of(row)} from {row['has']:,.0f} to {_amount(row, result.terminal)}" for row in rows[:_NAMED]
    )
    count = f"{short.height} of {counted(result.sizes.height, 'part')} {'is' if short.height == 1 else 'are'}"
    others = f" The table has {len(rows) - _NAMED} more." * (len(rows) > _NAMED)
    return Headline("To build", f"{count} too small. Enlarge {listed(needs)}.{others}", "bad")


def _totals(result: Sizing) -> Headline:
    rows = result.sizes.group_by("kind", "unit", maintain_order=True).agg(pl.sum("needs")).rows(named=True)
    amounts = [
        _amount(row, result.terminal)
        + (f" for {row['kind']}" if row["unit"] == SERVERS else " for passengers" * (row["unit"] == AREA))
        for row in rows
    ]
    return Headline("Needs", f"The design day needs {listed(amounts)}.")


def _limits(result: Sizing) -> list[Headline]:
    fails_at, yearly = pl.col("fails_at_growth"), result.summary["yearly_percent"]
    parts = result.sizes.filter(pl.col("unit") != SPEED).sort(fails_at, nulls_last=True, maintain_order=True)
    already, later = (parts.filter(each).rows(named=True) for each in (fails_at <= 1, fails_at > 1))
    found = []
    if already and result.summary["growth"] != 1:  # or else they are the very parts to build
        names = listed(map(name_of, already), _NAMED)
        found.append(Headline("Today", f"With no growth, the service level already fails at {names}.", "bad"))
    steps = [
        f"{name_of(row)} at {row['fails_at_growth'] - 1:+.0%}"
        + (f" (in year {int(row['fails_in_years']) + 1})" if yearly else "")
        for row in later[:4]
    ]
    sentences = []
    if steps:
        pace = f" by {yearly:g}% a year" if yearly else ""
        which = f"{'next' if already else 'first'} to fail {'is' if len(steps) == 1 else 'are'}"
        sentences.append(f"As traffic grows{pace}, the {which} {listed(steps)}.")
    if holding := parts["fails_at_growth"].null_count():
        most = traffic(result.summary["growth_tried"][1])
        sentences.append(
            f"{counted(holding, 'part')} still {'holds' if holding == 1 else 'hold'} with {most}."
        )
    return [*found, *[Headline("Room to grow", " ".join(sentences))] * bool(sentences)]


def _unmet(result: Sizing) -> list[Headline]:
    if not result.summary["met"]:
        unmet = result.sizes.filter(pl.col("note").str.contains(UNMET))["place"]
        names = listed(unmet if len(unmet) else result.outcome.failures["place"].unique(maintain_order=True))
        text = (
            f"No size meets the service level at {names}. "
            "Check its limit against its fixed times, such as the minutes to the first bag."
        )
        return [Headline("Out of reach", text, "bad")]
    text = "Built as needed, it meets every service level in the simulation."
    if (missed := result.summary["missed"]) >= 1:
        text += (
            f" With every floor at its least, flights leave behind a mean of {counted(missed, 'passenger')}."
        )
    return [Headline("As needed", text, "good")]


def _design_day(result: Sizing) -> Headline:
    summary, days = result.summary, result.days
    own, name = days.filter("is_design_day"), day_name(design_date(result))
    text = f"{name} is {summary['date_chosen_as']}." if summary["date_chosen_as"] else f"You chose {name}."
    if own.height and days.height > 1:
        day = own.row(0, named=True)
        people = about(day["peak_hour_passengers"])
        rank = 1 + int((days["passengers"] > day["passengers"]).sum())
        who = "pass security" if summary["days_by"] == "counts" else "leave or land"
        text += (
            f" Before growth, {people} {who} in the hour from {day['peak_hour']}. "
            f"As a whole it is the {ordinal(rank)} of {counted(days.height, 'day')}."
        )
    return Headline("Design day", text)


def _traffic(result: Sizing) -> Headline:
    summary = result.summary
    sides = (
        (summary["departing_passengers"], "leave on", summary["flights"]),
        (summary["arriving_passengers"], "get off", summary["arriving_flights"]),
    )
    flows = [f"{about(people)} {verb} {counted(count, 'flight')}" for people, verb, count in sides if count]
    text = f"About {', and '.join(flows)}."
    if summary["passengers"]:
        text += f" About {about(summary['passengers'])} pass security."
    if added := summary["added_flights"]:
        text += f" Growth fills seats up to {summary['load_limit']:.0%}, and adds {counted(added, 'flight')}."
    elif summary["growth"] > 1:
        text += " The growth fits on the present flights."
    return Headline("Traffic", text)


def _cautions(result: Sizing) -> list[Headline]:
    summary, cautions = result.summary, []
    if len(unused := result.sizes.filter(pl.col("note").str.contains(UNUSED))):
        names = listed(map(name_of, unused.rows(named=True)), _NAMED)
        cautions.append(
            ("Not used", f"Nobody uses {names} on this day. Check the journeys and the schedule.")
        )
    if summary["level_guessed"] and summary["settings"]["passengers"]["level_spread"] > 0.1:
        busier = summary["passengers_p90"] / max(summary["passengers"], 1) - 1
        text = (
            "Passengers are guessed from seats, so the sizes allow for far busier days: one in ten is over "
            f"{busier:.0%} above the mean. --daily-passengers or --counts would size it more closely."
        )
        cautions.append(("Guessed level", text))
    if summary["layout_assumed"]:
        text = "These needs are for an assumed layout. Give yours (--terminal) to see what fails, and when."
        cautions.append(("No layout", text))
    if summary["cautions"]:
        cautions.append(("Schedule", " ".join(summary["cautions"])))
    return [Headline(topic, text, "caution") for topic, text in cautions]
