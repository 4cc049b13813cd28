"""A forecast's findings in words, the most needed first."""

import datetime as dt
from math import ceil

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline
from wayworks.terminal.report.wording import about, minutes, moment, short_day, spell, title
from wayworks.terminal.workflow import Result
from wayworks.terminal.workflow.failures import CHECKIN_WAIT, CROWDING, SECURITY_WAIT

_PLACES_NAMED = 3
_LANE_WINDOW_MIN = 30  # lanes are not opened for a shorter rush


def title_of(result: Result) -> str:
    """The place, if it is known, and the days."""
    return title(result.summary, result.days["date"][0], result.days["date"][-1])


def find_headlines(result: Result) -> list[Headline]:
    """An assumed layout's waits say nothing about the real airport, so its headlines are about flow."""
    flow = [*_what_if(result), _total(result), _peak(result)]
    service = [worst_wait(result), *_failures(result), _missed(result)]
    return [
        *flow,
        *([] if result.summary["layout_assumed"] else service),
        _lanes(result),
        *_evidence(result),
        *_cautions(result),
    ]


def flights_at_risk(result: Result) -> pl.DataFrame:
    """Those that someone misses in at least one run in ten, the worst first."""
    return result.flights.filter(pl.col("chance_of_missing") >= 0.1).sort(
        "missed", descending=True, maintain_order=True
    )


def _dated(result: Result) -> bool:
    return result.days.height > 1


def _what_if(result: Result) -> list[Headline]:
    if not (scenario := result.summary.get("scenario")):
        return []
    before, after = scenario["baseline"], scenario["what_if"]
    change = after["over_limit"] - before["over_limit"]
    text = (
        f"Against the baseline, the mean wait for security goes from {before['wait_mean_min']:.1f} to "
        f"{after['wait_mean_min']:.1f} minutes, "
        f"and {about(abs(change))} {'more' if change >= 0 else 'fewer'} wait too long."
    )
    changes = " ".join(scenario["changes"]) or "Nothing is changed."
    tone = "plain" if abs(change) < 1 else "bad" if change > 0 else "good"
    return [Headline("What if", changes), Headline("Difference", text, tone)]


def _total(result: Result) -> Headline:
    summary = result.summary
    mean, low, high = (about(summary[f"passengers{end}"]) for end in ("", "_p10", "_p90"))
    schedule = f"{counted(summary['flights'], 'flight')} with {counted(summary['seats'], 'seat')}"
    return Headline("Passengers", f"About {mean} pass security, likely {low} to {high}, for {schedule}.")


def _peak(result: Result) -> Headline:
    peak, interval = result.summary["peak"], result.summary["interval_min"]
    at = moment(dt.datetime.fromisoformat(peak["time"]), dated=_dated(result))
    text = f"Security is busiest at {at}: {counted(peak['passengers'], 'passenger')} in {interval} minutes."
    if interval < 60:
        start, passengers = _busiest(result, "passengers", 60)
        text += f" The hour from {start} has {about(passengers * 60 / interval)}."
    return Headline("Peak", text)


def _lanes(result: Result) -> Headline:
    start, usual = _busiest(result, "lanes_needed", _LANE_WINDOW_MIN)
    _, busy = _busiest(result, "lanes_needed_p90", _LANE_WINDOW_MIN)
    lanes = f"{counted(ceil(usual), 'lane')}, or {ceil(busy)} on a busy day (one in ten)"
    return Headline("Lanes needed", f"Keeping up with the rush from {start} takes {lanes}.")


def _busiest(result: Result, column: str, window_min: int) -> tuple[str, float]:
    """The start of the window in which a column of `security` has its highest mean, and that mean."""
    rows = ceil(window_min / result.summary["interval_min"])
    means = result.security[column].rolling_mean(rows).drop_nulls()
    first = means.arg_max() or 0
    return moment(result.security["time"][first], dated=_dated(result)), means[first]


def worst_wait(result: Result) -> Headline:
    """The longest wait at any checkpoint."""
    worst = result.summary["worst_wait"]
    if worst["wait_p95_min"] < 1:
        return Headline("Worst wait", "At all times, 95% wait under a minute for security.")
    where = f" at {worst['checkpoint']}" if len(result.terminal.checkpoints) > 1 else ""
    at = moment(dt.datetime.fromisoformat(worst["time"]), dated=_dated(result))
    longest, mean = minutes(worst["wait_p95_min"]), minutes(worst["wait_mean_min"])
    text = f"At {at}, one in twenty waits over {longest} for security{where}. The mean is {mean}."
    return Headline("Worst wait", text)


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
    """The places where one kind of service fails, each with its worst spell."""
    places = []
    for (place,), own in spells.group_by("place", maintain_order=True):
        worst = own.row(0, named=True)
        others = f", and at {counted(own.height - 1, 'other time')}" if own.height > 1 else ""
        when = spell(worst["start"], worst["end"], dated=dated)
        places.append(f"{place} from {when} ({worst['chance']:.0%} chance{others})")
    kind, limit = spells["kind"][0], minutes(spells["limit"][0])
    problem = "There is too little space in" if kind == CROWDING else f"More than 5% wait over {limit} at"
    return f"{problem} {listed(places, _PLACES_NAMED)}."


def _missed(result: Result) -> Headline:
    missed, at_risk = result.summary["missed"], flights_at_risk(result).height
    if at_risk:
        left = counted(max(missed, 1), "passenger")
        text = f"{counted(at_risk, 'flight')} at risk, with about {left} left behind in all."
        return Headline("Missed flights", text, "bad")
    rare = f" Rare bad days bring the mean to {counted(missed, 'passenger')}." if missed >= 1 else ""
    return Headline("Missed flights", f"No flight is likely to leave anyone behind.{rare}", "good")


def _cautions(result: Result) -> list[Headline]:
    summary, cautions = result.summary, []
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
    if empty := [short_day(day) for day in result.days.filter(flights=0)["date"]]:
        cautions.append(
            Headline("Empty days", f"The schedule has no flights on {listed(empty, 5)}.", "caution")
        )
    if reason := summary["date_chosen_as"]:
        cautions.append(Headline("Date", f"This starts on {reason}. Choose another with --date."))
    return cautions


def _evidence(result: Result) -> list[Headline]:
    if not (counts := result.summary["counts"]):
        return []
    last = dt.datetime.fromisoformat(counts["until"])
    text = (
        f"Demand is fitted to {counted(counts['days'], 'day')} of counts, up to {moment(last, dated=True)}."
    )
    doubts = []
    if counts["borrowed_days"]:
        doubts.append("The schedule does not cover them, so the forecast follows the counts' own pattern.")
    if counts["names_differ"]:
        doubts.append(
            "Their checkpoints are not named as in the terminal file, so their shares are not used."
        )
    if counts["days"] < 7:
        doubts.append("That is too few to know each weekday.")
    if (age := (result.days["date"][0] - last.date()).days) > 14:
        doubts.append(f"They are {age} days old, which widens the bands.")
    return [Headline("Counts", " ".join([text, *doubts]), "caution" if doubts else "plain")]
