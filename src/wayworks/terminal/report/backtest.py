"""A backtest's verdict in words, and its report page."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline, render_page
from wayworks.common.report.lines import Line, Spec, date_axis, line_chart
from wayworks.common.report.theme import BLUE, INK, MUTED, ORANGE, PALETTE
from wayworks.terminal.calibration import Curve
from wayworks.terminal.calibration.baselines import BASELINES, PLANNING_CURVE
from wayworks.terminal.calibration.curve import SHOW_UP_HOURS
from wayworks.terminal.metrics.scores import OURS, SAME_DAY, score
from wayworks.terminal.report.timeline import Timeline
from wayworks.terminal.report.wording import short_day, title

if TYPE_CHECKING:
    from wayworks.terminal.results import Backtest

_WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
_AGAINST_COUNTS = [
    Line("forecast", "Forecast", band=("p10", "p90")),
    Line("actual", "Counted", INK, thin=True),
]


def backtest_title(result: Backtest) -> str:
    """The place, if it is known, and the days scored."""
    times = result.forecasts["time"].dt.date()
    return title(result.summary, times[0], times[-1])


def backtest_headlines(result: Backtest) -> list[Headline]:
    """Whether to trust the forecast, and how far."""
    summary, scores = result.summary, result.summary["scores"]
    ours, rival = scores[OURS], _best_rival(result)
    others = listed(f"{name} {scores[name]['wape']:.1f}%" for name in BASELINES)
    wins = ours["wape"] <= scores[rival]["wape"]
    daily = (
        _daily(result)
        .select(100 * (pl.col("forecast") - pl.col("actual")).abs().sum() / pl.sum("actual"))
        .item()
    )
    ahead, lean = counted(summary["days"], "day"), "high" if ours["bias"] > 0 else "low"
    place = f" at {summary['process']}" if summary["process"] else ""
    headlines = [
        Headline(
            "Accuracy",
            f"Up to {ahead} ahead, an hour{place} was {ours['wape']:.1f}% off on average, "
            f"and a day's total {daily:.1f}%.",
        ),
        Headline(
            "Comparison",
            f"{'That is better than' if wins else 'That is not the best. Compare'} {others}.",
            "good" if wins else "bad",
        ),
        Headline(
            "Same day",
            f"With the counts so far, two hours ahead, an hour was {scores[SAME_DAY]['wape']:.1f}% off.",
        ),
        Headline("Bias", f"Over all hours, the forecast was {abs(ours['bias']):.1f}% too {lean}."),
    ]
    if ours["coverage"] is not None:
        tone = "good" if 74 <= ours["coverage"] <= 88 else "caution"
        headlines.append(
            Headline("Bands", f"The 80% band held the count in {ours['coverage']:.0f}% of busy hours.", tone)
        )
    if finer := summary["interval_scores"]:
        headlines.append(Headline("Intervals", _by_interval(finer, summary["interval_min"])))
    if summary["notes"]:
        headlines.append(Headline("Counts", " ".join(summary["notes"]), "caution"))
    if summary["origins"] < 5:
        text = (
            f"This rests on only {counted(summary['origins'], 'forecast')}. Give more counts, "
            "or a smaller --every."
        )
        headlines.append(Headline("Few forecasts", text, "caution"))
    return headlines


def _by_interval(scores: dict[str, dict[str, float]], minutes: int) -> str:
    ours, rival = scores[OURS], min(scores.keys() - {OURS}, key=lambda name: (scores[name]["wape"], name))
    band = "" if ours["coverage"] is None else f" Their band held {ours['coverage']:.0f}% of busy ones."
    return (
        f"Intervals of {minutes} minutes were {ours['wape']:.1f}% off, "
        f"against {scores[rival]['wape']:.1f}% for the best other method, {rival}.{band}"
    )


def backtest_page(result: Backtest) -> str:
    """It shows the latest and the worst forecast hour by hour, and all of them by day."""
    ours, minutes = result.forecasts.filter(method=OURS), result.summary["interval_min"]
    finer = result.intervals.filter(pl.col("time").dt.date() == pl.max("origin"), method=OURS)
    worst = score(ours, pl.col("origin")).sort("wape")["origin"][-1]
    examples = {worst: "The worst forecast"} | {ours["origin"][-1]: "The latest forecast"}
    daily = _daily(result).with_columns(
        step=pl.col("date").dt.epoch("ms"), label=pl.col("date").cast(pl.String)
    )
    return render_page(
        "wayworks.terminal.report",
        "backtest.html",
        title=backtest_title(result),
        headlines=backtest_headlines(result),
        assumptions=result.summary["assumptions"],
        scores={"By the hour": result.scores, f"By {minutes} minutes": result.interval_scores},
        several_days=daily.height > 1,
        daily=line_chart(
            daily, date_axis(), [Line("forecast", "Forecast"), _AGAINST_COUNTS[1]], "Passengers a day", 220
        ),
        examples={
            f"{name}, from {short_day(date)}.": _flow_chart(ours.filter(origin=date), "Passengers an hour")
            for date, name in examples.items()
        }
        | {
            f"{short_day(date)}, at the counts' interval.": _flow_chart(
                finer, f"Passengers in {minutes} minutes"
            )
            for date in finer["origin"][:1]
        },
        by_hour=_error_chart(
            result, pl.col("time").dt.hour(), [f"{hour:02}:00" for hour in range(24)], every=3
        ),
        by_weekday=_error_chart(result, pl.col("time").dt.weekday() - 1, _WEEKDAYS, every=1),
        process=result.summary["process"] or "security",
        curves=_curve_chart(result.curve) if result.summary["direction"] == "departure" else None,
    )


def _best_rival(result: Backtest) -> str:
    return min(BASELINES, key=lambda name: result.summary["scores"][name]["wape"])


def _daily(result: Backtest) -> pl.DataFrame:
    """Each day's totals over its known hours, from the earliest origin that covers it.

    A day that is mostly unknown is left out, as it would look empty.
    """
    hours = result.forecasts.filter(method=OURS).unique("time", keep="first", maintain_order=True)
    known = pl.col("forecast").filter(pl.col("actual").is_not_null()).sum()
    days = hours.group_by(date=pl.col("time").dt.date(), maintain_order=True).agg(
        forecast=known.round(), actual=pl.sum("actual").round(), share=known / (pl.sum("forecast") + 1)
    )
    return days.filter(pl.col("share") >= pl.max("share") / 2).drop("share")


def _flow_chart(rows: pl.DataFrame, unit: str) -> Spec:
    timeline = Timeline(rows["time"])
    return line_chart(timeline.select(rows), timeline.encoding(), _AGAINST_COUNTS, unit, 200)


def _error_chart(result: Backtest, step: pl.Expr, labels: list[str], *, every: int) -> Spec:
    """In passengers, since a share of the night's few would dwarf the day's."""
    rival, error = _best_rival(result), (pl.col("forecast") - pl.col("actual")).abs()
    rows = (
        result.forecasts.group_by(step=step)
        .agg(ours=error.filter(method=OURS).mean().round(1), rival=error.filter(method=rival).mean().round(1))
        .with_columns(label=pl.col("step").replace_strict(range(len(labels)), labels))
        .sort("step")
    )
    axis = {
        "values": list(range(0, len(labels), every)),
        "labelExpr": f"{labels}[datum.value]",
        "labelFlush": False,
    }
    x = {"field": "step", "type": "quantitative", "title": None, "axis": axis, "scale": {"nice": False}}
    lines = [Line("ours", "Wayworks", BLUE), Line("rival", rival.capitalize(), ORANGE)]
    return line_chart(rows, x, lines, "Mean error, passengers", 170)


def _curve_chart(curve: Curve) -> Spec:
    early_min = np.arange(0, 245, 5)

    def percent(own: Curve, hour: int) -> np.ndarray:
        leaves = np.array(60 * hour)
        return (
            100 * (own.share_earlier(leaves, early_min - 5) - own.share_earlier(leaves, early_min + 5))
        ).round(2)

    shares = {f"at{hour}": percent(curve, hour) for hour in SHOW_UP_HOURS} | {
        "planning": percent(PLANNING_CURVE, 12)
    }
    rows = pl.DataFrame(
        {"step": early_min, "label": [f"{each} minutes before" for each in early_min], **shares}
    )
    lines = [
        Line(f"at{hour}", f"Flights at {hour:02}:00", colour)
        for hour, colour in zip(SHOW_UP_HOURS, PALETTE, strict=False)
    ]
    x = {
        "field": "step",
        "type": "quantitative",
        "title": "Minutes before departure",
        "axis": {"tickCount": 8},
        "scale": {"reverse": True, "nice": False},
    }
    return line_chart(
        rows,
        x,
        [*lines, Line("planning", "Planning curve", MUTED, dashed=True)],
        "Percent in 10 minutes",
        220,
    )
