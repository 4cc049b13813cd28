"""A forecast's findings in words, the most needed first."""

from __future__ import annotations

import datetime as dt
from math import ceil
from typing import TYPE_CHECKING

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline
from wayworks.terminal.metrics.failures import CROWDING, WAIT, tells_of_waits
from wayworks.terminal.report.evidence import process_count_findings, rate_findings
from wayworks.terminal.report.journeys import arrival_findings, other_waits
from wayworks.terminal.report.wording import about, capitalised, minutes, moment, short_day, spell, title

if TYPE_CHECKING:
    from wayworks.terminal.results import Forecast

_PLACES_NAMED = 3
_LIKELY = 0.1  # a smaller chance is not worth a remark
_LANE_WINDOW_MIN = 30  # lanes are not opened for a shorter rush


def title_of(result: Forecast) -> str:
    """Any what-if, the place if it is known, and the days."""
    return title(result.summary, result.days["date"][0], result.days["date"][-1])


def input_findings(result: Forecast) -> list[Headline]:
    """Inputs that contradict each other. These lead, since they put all other findings in doubt."""
    conflicts = result.summary["conflicts"]
    return [Headline(topic, " ".join(sentences), "caution") for topic, sentences in conflicts.items()]


def find_headlines(result: Forecast) -> list[Headline]:
    """An assumed layout's waits say nothing about the real airport, so its headlines are about flow."""
    departs, screens = result.summary["flights"] > 0, result.summary["passengers"] > 0
    flow = [
        *_what_if(result),
        *[_total(result)] * (departs or screens),
        *[_peak(result)] * screens,
        *arrival_findings(result),
    ]
    service = [*worst_wait(result), *other_waits(result), *_failures(result), *[_missed(result)] * departs]
    return [
        *input_findings(result),
        *flow,
        *([] if result.summary["layout_assumed"] else service),
        *[_lanes(result)] * screens,
        *_evidence(result),
        *process_count_findings(result.summary["process_counts"]),
        *([] if result.summary["layout_assumed"] else rate_findings(result.terminal)),
        *_cautions(result),
    ]


def flights_at_risk(result: Forecast) -> pl.DataFrame:
    """Those that someone misses in at least one run in ten, the worst first."""
    return result.flights.filter(pl.col("chance_of_missing") >= _LIKELY).sort(
        "missed", descending=True, maintain_order=True
    )


def _dated(result: Forecast) -> bool:
    return result.days.height > 1


def _what_if(result: Forecast) -> list[Headline]:
    if not (scenario := result.summary.get("scenario")):
        return []
    before, after = scenario["baseline"], scenario["what_if"]
    missed, effects, lates = round(after["missed"]) - round(before["missed"]), [], []
    for process in sorted(result.terminal.processes, key=lambda each: each is not result.terminal.security):
        old, new = (each["processes"][process.name] for each in (before, after))
        waits = [f"{each['wait_mean_min']:.1f}" for each in (old, new)]
        lates.append(round(new["over_limit"]) - round(old["over_limit"]))
        is_felt = lates[-1] or abs(new["wait_mean_min"] - old["wait_mean_min"]) >= 0.5
        if not effects or (waits[0] != waits[1] and is_felt):
            wait = f"stays at {waits[0]}" if waits[0] == waits[1] else f"goes from {waits[0]} to {waits[1]}"
            effects += [
                f"the mean wait for {process.name} {wait} minutes",
                f"{_more(lates[-1])} wait too long there",
            ]
    effects += [f"{_more(missed)} miss a flight"] if missed or not effects else []
    text = f"Against the baseline, {listed(effects, 13)}."
    changes = " ".join(scenario["changes"]) or "Nothing is changed."
    tone = "bad" if max(sum(lates), missed) > 0 else "good" if min(sum(lates), missed) < 0 else "plain"
    return [Headline("What if", changes), Headline("Difference", text, tone)]


def _more(change: int) -> str:
    return f"{abs(change):,} {'more' if change > 0 else 'fewer'}" if change else "no more"


def _total(result: Forecast) -> Headline:
    summary = result.summary
    mean, low, high = (about(summary[f"passengers{end}"]) for end in ("", "_p10", "_p90"))
    schedule = f"{counted(summary['flights'], 'flight')} with {counted(summary['seats'], 'seat')}"
    if not result.terminal.security:
        return Headline("Passengers", f"About {about(summary['departing_passengers'])} leave on {schedule}.")
    return Headline("Passengers", f"About {mean} pass security, likely {low} to {high}, for {schedule}.")


def _peak(result: Forecast) -> Headline:
    peak, interval = result.summary["peak"], result.summary["interval_min"]
    at = moment(dt.datetime.fromisoformat(peak["time"]), dated=_dated(result))
    text = f"Security is busiest at {at}: {counted(peak['passengers'], 'passenger')} in {interval} minutes."
    if interval < 60:
        start, hour = _busiest(result, "passengers", 60)
        text += f" The hour from {start} has {about(hour['passengers'].to_numpy().mean() * 60 / interval)}."
    return Headline("Peak", text)


def _lanes(result: Forecast) -> Headline:
    start, rush = _busiest(result, "lanes_needed", _LANE_WINDOW_MIN)
    usual, busy = (ceil(rush[name].to_numpy().mean()) for name in ("lanes_needed", "lanes_needed_p90"))
    lanes = f"{counted(usual, 'lane')}, {f'or {busy}' if busy > usual else 'even'} on a busy day (one in ten)"
    length = rush.height * result.summary["interval_min"]
    return Headline("Lanes needed", f"Keeping up with the {length} minutes from {start} takes {lanes}.")


def _busiest(result: Forecast, column: str, window_min: int) -> tuple[str, pl.DataFrame]:
    """The start of the window in which a column of `security` has its highest mean, and its rows."""
    rows = ceil(window_min / result.summary["interval_min"])
    means = result.security[column].rolling_mean(rows).drop_nulls()
    first = means.arg_max() or 0
    return moment(result.security["time"][first], dated=_dated(result)), result.security.slice(first, rows)


def worst_wait(result: Forecast) -> list[Headline]:
    """The longest wait at any checkpoint."""
    worst = result.summary["worst_wait"]
    if not result.summary["passengers"]:
        return []
    if worst["wait_p95_min"] < 1:
        return [Headline("Worst wait", "At all times, 95% wait under a minute for security.")]
    where = f" at {worst['checkpoint']}" if len(result.terminal.checkpoint_names) > 1 else ""
    at = moment(dt.datetime.fromisoformat(worst["time"]), dated=_dated(result))
    longest, mean = minutes(worst["wait_p95_min"]), minutes(worst["wait_mean_min"])
    text = f"At {at}, one in twenty waits over {longest} for security{where}. The mean is {mean}."
    return [Headline("Worst wait", text)]


def _failures(result: Forecast) -> list[Headline]:
    if result.failures.is_empty():
        return [_no_failures(result)]
    headlines = []
    processes = sorted(result.terminal.processes, key=lambda each: each is not result.terminal.security)
    topics = {each.name + WAIT: f"{capitalised(each.name)} fails" for each in processes}
    for kind, topic in {**topics, CROWDING: "Crowding"}.items():
        spells = result.failures.filter(kind=kind).sort("people_over", descending=True, maintain_order=True)
        if spells.height:
            headlines.append(Headline(topic, _describe(spells, dated=_dated(result)), "bad"))
    return headlines


def _no_failures(result: Forecast) -> Headline:
    if result.summary["conflicts"]:
        return Headline("Service level", "No limit on waits or space is passed, but check the inputs first.")
    chances = pl.concat(
        table.select("time", "chance_of_failing", place=place)
        for table, place in (
            (result.processes.filter(tells_of_waits()), "place"),
            (result.zones, "zone"),
        )
    )
    time, chance, place = chances.row(chances["chance_of_failing"].arg_max() or 0)
    text = "The service level holds everywhere, for waits and for space."
    if chance >= _LIKELY:
        at = moment(time, dated=_dated(result))
        text += f" It is most at risk at {place}, with a {chance:.0%} chance of failing at {at}."
    return Headline("Service level", text, "good")


def _describe(spells: pl.DataFrame, *, dated: bool) -> str:
    """The places where one kind of service fails, each with its worst spell."""
    places = []
    for (place,), own in spells.group_by("place", maintain_order=True):
        worst = own.row(0, named=True)
        others = f", and at {counted(own.height - 1, 'other time')}" if own.height > 1 else ""
        when = spell(worst["start"], worst["end"], dated=dated)
        places.append(f"{place} from {when} ({worst['chance']:.0%} chance{others})")
    kind = spells["kind"][0]
    limit = minutes(spells["limit"][0]) if spells["limit"].n_unique() == 1 else "their limit"
    problem = (
        "There is too little space in"
        if kind == CROWDING
        else f"More than 5% wait over {limit} for {kind.removesuffix(WAIT)} at"
    )
    return f"{problem} {listed(places, _PLACES_NAMED)}."


def _missed(result: Forecast) -> Headline:
    at_risk, missed = flights_at_risk(result), result.summary["missed"]
    theirs, unlisted = float(at_risk["missed"].sum()), result.summary["missed_unlisted"]
    if at_risk.height:
        left = f"about {counted(theirs, 'passenger')}" if theirs >= 1 else "a mean of under one passenger"
        text = f"{counted(at_risk.height, 'flight')} at risk, with {left} left behind."
        if round(missed) > max(round(theirs), theirs < 1):
            text += f" Rare bad days on other flights bring the mean to {missed:,.0f}."
    elif missed >= 1:
        left = counted(missed, "passenger")
        text = f"No one flight is at risk, but rare bad days leave a mean of {left} behind."
    else:
        text = f"No {'listed ' * (unlisted >= 1)}flight is likely to leave anyone behind."
    if unlisted >= 1:
        text += f" Flights that the schedule lacks leave about {unlisted:,.0f}."
    tone = "bad" if at_risk.height else "caution" if max(missed, unlisted) >= 1 else "good"
    return Headline("Missed flights", text, tone)


def _cautions(result: Forecast) -> list[Headline]:
    summary, cautions = result.summary, []
    if summary["cautions"]:
        cautions.append(Headline("Schedule", " ".join(summary["cautions"]), "caution"))
    if summary["level_guessed"]:
        text = (
            "Passengers are guessed from seats, so the bands are wide. "
            "Past counts (--counts) narrow them, as does --daily-passengers."
        )
        cautions.append(Headline("Guessed level", text, "caution"))
    if summary["layout_assumed"]:
        text = (
            "Waits, crowding and missed flights are those of an assumed terminal, and say nothing about "
            "yours. Give your terminal file (--terminal)."
        )
        cautions.append(Headline("No layout", text, "caution"))
    landings = set(result.arrivals["arrival"].dt.date())
    if empty := [short_day(day) for day in result.days.filter(flights=0)["date"] if day not in landings]:
        cautions.append(
            Headline("Empty days", f"The schedule has no flights on {listed(empty, 5)}.", "caution")
        )
    if reason := summary["date_chosen_as"]:
        cautions.append(Headline("Date", f"This starts on {reason}. Choose another with --date."))
    return cautions


def _evidence(result: Forecast) -> list[Headline]:
    if not (counts := result.summary["counts"]):
        return []
    last = dt.datetime.fromisoformat(counts["until"])
    text = (
        f"Demand is fitted to {counted(counts['days'], 'day')} of counts, up to {moment(last, dated=True)}."
    )
    doubts = list(counts["notes"])
    if counts["borrowed_days"]:
        doubts.append("The schedule does not cover them, so the forecast follows the counts' own pattern.")
    if counts["days"] < 7:
        doubts.append("That is too few to know each weekday.")
    if (age := (result.days["date"][0] - last.date()).days) > 14:
        doubts.append(f"They are {age} days old, which widens the bands.")
    return [Headline("Counts", " ".join([text, *doubts]), "caution" if doubts else "plain")]
