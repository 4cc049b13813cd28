"""A forecast's findings in words, the most needed first."""

import datetime as dt
from math import ceil
from typing import Any

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline
from wayworks.terminal.report.wording import about, day_name, minutes, moment, short_day, spell
from wayworks.terminal.workflow import Result
from wayworks.terminal.workflow.failures import CHECKIN_WAIT, CROWDING, SECURITY_WAIT

_PLACES_NAMED = 3
_LANE_WINDOW_MIN = 30  # lanes are not opened for a shorter rush


def title_of(result: Result) -> str:
    """The place and the days."""
    first, last = result.days["date"][0], result.days["date"][-1]
    days = day_name(first) if first == last else f"{day_name(first)} to {day_name(last)}"
    return f"{result.summary['terminal'] or result.summary['airport'] or 'Terminal forecast'}, {days}"


def find_headlines(result: Result) -> list[Headline]:
    """An assumed layout's waits say nothing about the real airport, so they come last and with that caution."""
    flow = [_total(result), _peak(result), _lanes(result), *_cautions(result)]
    service = [_worst_wait(result), *_failures(result), _missed(result)]
    if not result.summary["layout_assumed"]:
        return [*flow[:2], *service, *flow[2:]]
    caution = (
        "No layout was given, so waits, crowding and missed flights are those of an assumed terminal, and say "
        f"nothing about yours. Describe it with --terminal. In the assumed one: {service[0].text}"
    )
    return [*flow, Headline("Assumed layout", caution, "caution")]


def flights_at_risk(result: Result) -> pl.DataFrame:
    """Those that someone misses in at least one run in ten, the worst first."""
    return result.flights.filter(pl.col("chance_of_missing") >= 0.1).sort(
        "missed", descending=True, maintain_order=True
    )


def _dated(result: Result) -> bool:
    return result.days.height > 1


def _total(result: Result) -> Headline:
    summary = result.summary
    return Headline(
        "Passengers",
        f"About {about(summary['passengers'])} pass security, and most likely between {about(summary['passengers_p10'])} "
        f"and {about(summary['passengers_p90'])}. The schedule has {counted(summary['flights'], 'flight')} "
        f"with {counted(summary['seats'], 'seat')}.",
    )


def _peak(result: Result) -> Headline:
    peak, interval = result.summary["peak"], result.summary["interval_min"]
    at = moment(dt.datetime.fromisoformat(peak["time"]), dated=_dated(result))
    text = (
        f"Security is busiest at {at}, with {counted(peak['passengers'], 'passenger')} in {interval} minutes."
    )
    if interval < 60:
        start, passengers = _busiest(result, "passengers", 60)
        text += f" The busiest hour starts at {moment(start, dated=_dated(result))} and has {about(passengers * 60 / interval)}."
    return Headline("Peak", text)


def _lanes(result: Result) -> Headline:
    (start, usual), (_, busy) = (
        _busiest(result, column, _LANE_WINDOW_MIN) for column in ("lanes_needed", "lanes_needed_p90")
    )
    return Headline(
        "Lanes needed",
        f"Keeping up with the rush from {moment(start, dated=_dated(result))} takes {counted(ceil(usual), 'lane')}, "
        f"or {ceil(busy)} on a busy day, the top one in ten.",
    )


def _busiest(result: Result, column: str, window_min: int) -> tuple[dt.datetime, float]:
    """The start of the window in which a column of `security` has its highest mean, and that mean."""
    rows = ceil(window_min / result.summary["interval_min"])
    means = result.security[column].rolling_mean(rows).drop_nulls()
    first = means.arg_max() or 0
    return result.security["time"][first], means[first]


def _worst_wait(result: Result) -> Headline:
    worst = result.summary["worst_wait"]
    if worst["wait_p95_min"] < 1:
        return Headline("Worst wait", "At all times, 95% wait under a minute for security.")
    where = f" at {worst['checkpoint']}" if len(result.terminal.checkpoints) > 1 else ""
    at = moment(dt.datetime.fromisoformat(worst["time"]), dated=_dated(result))
    return Headline(
        "Worst wait",
        f"The wait for security is longest{where} at {at}: {minutes(worst['wait_mean_min'])} on average, and over "
        f"{minutes(worst['wait_p95_min'])} for one in twenty.",
    )


def _failures(result: Result) -> list[Headline]:
    if result.failures.is_empty():
        return [
            Headline("Service level", "The service level holds everywhere, for waits and for space.", "good")
        ]
    headlines = []
    for kind, topic in (
        (SECURITY_WAIT, "Security fails"),
        (CHECKIN_WAIT, "Check-in fails"),
        (CROWDING, "Crowding"),
    ):
        spells = result.failures.filter(kind=kind).sort("people_over", descending=True, maintain_order=True)
        if spells.height:
            headlines.append(Headline(topic, _describe(spells, dated=_dated(result)), "bad"))
    return headlines


def _describe(spells: pl.DataFrame, *, dated: bool) -> str:
    """The worst spells of one kind."""

    def named(row: dict[str, Any]) -> str:
        return (
            f"{row['place']} from {spell(row['start'], row['end'], dated=dated)} ({_chance(row['chance'])})"
        )

    kind, limit = spells["kind"][0], spells["limit"][0]
    problem = (
        "There is too little space in" if kind == CROWDING else f"More than 5% wait over {minutes(limit)} at"
    )
    return f"{problem} {listed(map(named, spells.iter_rows(named=True)), _PLACES_NAMED)}."


def _chance(share: float) -> str:
    return f"{share:.0%} chance"


def _missed(result: Result) -> Headline:
    missed, at_risk = result.summary["missed"], flights_at_risk(result)
    if missed < 0.5 and at_risk.is_empty():
        return Headline("Missed flights", "Nobody is expected to miss a flight.", "good")
    expected = f"About {counted(missed, 'passenger')}" if missed >= 0.5 else "Fewer than one passenger"
    risk = (
        f", with {counted(at_risk.height, 'flight')} at risk"
        if at_risk.height
        else ", all on unusually busy days"
    )
    return Headline(
        "Missed flights", f"{expected} will miss a flight{risk}.", "bad" if at_risk.height else "caution"
    )


def _cautions(result: Result) -> list[Headline]:
    cautions = []
    if result.summary["level_guessed"]:
        text = "The number of passengers is a guess from the seats, so the bands are wide. Give --daily-passengers to narrow them."
        cautions.append(Headline("Guessed level", text, "caution"))
    if empty := [short_day(day) for day in result.days.filter(flights=0)["date"]]:
        cautions.append(
            Headline("Empty days", f"The schedule has no flights on {listed(empty, 5)}.", "caution")
        )
    if result.summary["date_assumed"]:
        cautions.append(
            Headline("Date", "This starts on the schedule's first day. Choose another with --date.")
        )
    return cautions
