"""A calibration's findings in words, and its report page."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline, render_page
from wayworks.common.report.lines import Line, Spec, date_axis, line_chart, number_axis
from wayworks.common.report.theme import INK
from wayworks.terminal.report.wording import capitalised, minutes, title

if TYPE_CHECKING:
    from wayworks.terminal.results import Calibration

_OURS = "calibrated"
_KEYS = {
    "service_s": "service time, s",
    "delay_min": "fixed delay, min",
    "server_power": "capacity grows as the servers to the power",
    "speed_up": "speed-up after an hour's wait",
    "log_lag_min": "servers lag their flights by, min",
    "day_spread": "spread from day to day",
    "hour_spread": "spread of service by hour",
    "delay_spread": "spread of the delay by hour",
}
_UNTOLD = {
    "service_by_class": "the classes apart",
    "load": "any effect of load on pace",
    "day_spread": "the spread from day to day",
}
_MEASURED = Line("measured_min", "Measured", INK, thin=True)
_BAND = ("wait_mean_p10_min", "wait_mean_p90_min")


def calibration_title(result: Calibration) -> str:
    """The place, if it is known, and the days of the log."""
    times = result.waits["time"].dt.date().sort()
    return title(result.summary, times[0], times[-1])


def calibration_headlines(result: Calibration) -> list[Headline]:
    """What was found, whether to trust it, and what the log could not tell. Several places get one each."""
    places, headlines = result.summary["places"], []
    for name, place in places.items():
        own = list(_findings(result, name, place))
        tone = "caution" if any(each.tone == "caution" for each in own) else "plain"
        headlines += (
            own
            if len(places) == 1
            else [
                Headline(
                    capitalised(place["process"]), " ".join([f"{name}:", *(each.text for each in own)]), tone
                )
            ]
        )
    if cautions := result.summary["cautions"]:
        headlines.append(Headline("The log", " ".join(cautions), "caution"))
    text = "Give the terminal.toml beside this report to forecast and plan (--terminal)."
    if result.summary["layout_assumed"]:
        text += " Its layout is a plain one. To fit your own file, give that to calibrate (--terminal)."
    return [*headlines, Headline("Next", text)]


def _findings(result: Calibration, name: str, place: dict[str, Any]) -> Iterator[Headline]:
    waits = dict(result.staffing.filter(place=name).select("servers_share", "wait_mean_min").rows())
    if not place["told"]:
        yield Headline("Not fitted", "The log has no measured wait, so the priors stand.", "caution")
    else:
        if "service" in place["told"] or place["fitted"]["delay_min"]:
            yield _service(result.fitted.filter(place=name), name, place)
            yield from _accuracy(result, name, place["scores"])
        if "service" in place["told"] and waits[0.85] >= max(1, waits[1.15] + 0.2):
            yield _staffing(waits, result.summary["server_noun"], is_propped=place["servers_propped"])
        yield from _kept(place)
    if place["cautions"]:
        yield Headline("Check", " ".join(place["cautions"]), "caution")


def _staffing(waits: dict[float, float], noun: str, *, is_propped: bool) -> Headline:
    text = (
        f"In the last days fitted, the mean wait is {minutes(waits[1])}. With 15% more {noun}s "
        f"it would be {minutes(waits[1.15])}, and with 15% fewer {minutes(waits[0.85])}."
    )
    doubt = " The log alone shows less effect than a queue must have, so this is partly assumed."
    return Headline("Staffing", text + doubt * is_propped)


def _kept(place: dict[str, Any]) -> Iterator[Headline]:
    told = {*place["told"], *["service_by_class"] * (not place["has_classes"])}
    if "service" not in told:
        text = "The log does not tell the service time, since no queue stands out. So that keeps its prior."
        yield Headline("Kept", text, "caution")
    elif untold := [words for group, words in _UNTOLD.items() if group not in told]:
        keep = "that keeps its" if len(untold) == 1 else "those keep their"
        yield Headline("Kept", f"The log does not tell {', nor '.join(untold)}. So {keep} prior.")


def _service(values: pl.DataFrame, name: str, place: dict[str, Any]) -> Headline:
    everyone, *classes = values.filter(key="service_s").to_dicts()
    at = "" if name == place["facility"] else f" at {place['facility']}"
    seconds = (
        f"{everyone['value']:.3g} seconds" if everyone["value"] < 1000 else minutes(everyone["value"] / 60)
    )
    text = {
        "fitted": f"A passenger takes {seconds}{at}, where {everyone['prior']:g} was assumed",
        "at most": f"A passenger takes at most {seconds}{at}, where {everyone['prior']:g} was assumed",
        "prior": f"A passenger is still taken to need {seconds}{at}",
    }[everyone["source"]]
    if own := [f"{each['value']:.0f} for {each['class']}" for each in classes if each["source"] == "fitted"]:
        text += f": {listed(own, 16)}"
    delay_min = place["fitted"]["delay_min"]
    delay = (
        f"A fixed {minutes(delay_min)} adds to the wait."
        if delay_min >= 1
        else "There is little fixed delay."
    )
    return Headline("Service", f"{text}. {delay} This is from {counted(place['days'], 'day')}.")


def _accuracy(result: Calibration, name: str, scores: dict[str, Any]) -> Iterator[Headline]:
    if not scores:
        yield Headline(
            "Accuracy", "The log is too short to hold days out, so the fit is untested.", "caution"
        )
        return
    ours, others = scores[_OURS], {method: each for method, each in scores.items() if method != _OURS}
    days = result.held_out.filter(place=name)["time"].dt.date().n_unique()
    wins = all(round(ours["error_min"], 1) < round(each["error_min"], 1) for each in others.values())
    rivals = listed(f"{method} ({each['error_min']:.1f})" for method, each in others.items())
    text = (
        f"On {counted(days, 'held-out day')}, a period's mean wait was {ours['error_min']:.1f} minutes off. "
        f"{'That is better than' if wins else 'That is not clearly the best. Compare'} {rivals}. "
        f"The 80% band held {ours['coverage']:.0f}% of periods."
    )
    yield Headline("Accuracy", text, "good" if wins and ours["coverage"] >= 70 else "caution")


def calibration_page(result: Calibration) -> str:
    """A section for each place."""
    values = result.fitted.with_columns(
        name=pl.concat_str(
            pl.col("key").replace(_KEYS), "class", separator=": ", ignore_nulls=True
        ).map_elements(capitalised, pl.String),
    )
    scores = result.scores.with_columns(pl.col("method").map_elements(capitalised, pl.String))
    longest_min = pl.max_horizontal("wait_mean_min", "measured_min")
    with_waits = set(result.waits.filter(longest_min >= 0.5)["place"])
    places = {
        name: {
            "values": values.filter(place=name),
            "scores": scores.filter(place=name),
            "charts": _charts(result, name) if name in with_waits else {},
            "pair": _patterns(result, name) if name in with_waits else {},
        }
        for name in result.summary["places"]
    }
    return render_page(
        __package__ or "",
        "calibration.html",
        title=result.title(),
        headlines=result.headlines(),
        assumptions=result.summary["assumptions"],
        places=places,
    )


def _charts(result: Calibration, name: str) -> dict[str, Spec]:
    time, charts = pl.col("time"), {}
    held_out, waits = (each.filter(place=name).sort("time") for each in (result.held_out, result.waits))
    if held_out.height:
        last = held_out.filter(time.dt.date() > time.dt.date().max() - pl.duration(days=7))
        charts["The last days held out, as they were predicted without their waits."] = _by_period(last)
    blank = waits.filter(
        pl.col("passengers") > 0,
        time
        > time.filter(pl.col("measured_min").is_not_null()).max().fill_null(time.min() - pl.duration(days=1)),
    )
    if blank.height:
        charts["The first days to predict."] = _by_period(
            blank.filter(time < time.min() + pl.duration(days=7))
        )
    days = _means(waits, time.dt.date()).with_columns(
        step=pl.col("step").dt.epoch("ms"), label=pl.col("step").dt.strftime("%a %-d %b %Y")
    )
    if days.height > 2:
        caption = (
            "Each day's mean wait, with the final fit. Where the two part for weeks, the queue has changed."
        )
        charts[caption] = line_chart(
            days, date_axis(), [Line("wait_mean_min", "Fitted"), _MEASURED], "Minutes", 200
        )
    return charts


def _by_period(rows: pl.DataFrame) -> Spec:
    """Lines break where the log has no rows for over two hours."""
    time = pl.col("time")
    breaks = rows.filter(time.diff(-1).abs() > pl.duration(hours=2)).select(time + pl.duration(minutes=1))
    rows = pl.concat([rows, breaks], how="diagonal").sort("time")
    rows = rows.with_columns(step=time.dt.epoch("ms"), label=time.dt.strftime("%a %-d %b %H:%M"))
    lines = [
        Line("wait_mean_min", "Predicted", band=_BAND),
        *[_MEASURED] * rows["measured_min"].is_not_null().any(),
    ]
    axis, is_brief = date_axis(), rows["time"].dt.date().n_unique() < 2
    axis["axis"] |= {"format": "%H:%M"} if is_brief else {"tickCount": "day"}
    return line_chart(rows, axis, lines, "Mean wait, minutes", 240)


def _patterns(result: Calibration, name: str) -> dict[str, Spec]:
    charts, noun = {}, result.summary["server_noun"]
    if (held_out := result.held_out.filter(place=name)).height:
        hours = _means(held_out, pl.col("time").dt.hour()).with_columns(label=pl.format("{}:00", "step"))
        lines = [Line("wait_mean_min", "Predicted"), _MEASURED]
        charts["The held-out days, by hour."] = line_chart(hours, number_axis("Hour"), lines, "Minutes", 200)
    if (
        staffing := result.staffing.filter(
            place=name,
        ).filter(pl.col("servers_share") > 0.5)
    ).height:
        rows = staffing.with_columns(step=(100 * pl.col("servers_share")).round().cast(int)).with_columns(
            label=pl.format("{}%", "step")
        )
        axis, lines = (
            number_axis(f"{noun.capitalize()}s open, % of the log's"),
            [Line("wait_mean_min", "Mean wait")],
        )
        charts[f"The last days fitted, with fewer or more {noun}s."] = line_chart(
            rows, axis, lines, "Minutes", 200
        )
    return charts


def _means(rows: pl.DataFrame, step: pl.Expr) -> pl.DataFrame:
    """Over the passengers whose wait was measured."""
    people = pl.col("passengers")
    means = ((pl.col("wait_mean_min", "measured_min") * people).sum() / people.sum()).round(1)
    return (
        rows.filter(people > 0, pl.col("measured_min").is_not_null())
        .group_by(step=step)
        .agg(means)
        .sort("step")
    )
