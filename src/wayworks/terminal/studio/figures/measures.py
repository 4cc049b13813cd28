"""The few figures that lead a view, each straight from a result's summary."""

import datetime as dt
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import polars as pl

from wayworks.common.errors import InputError
from wayworks.common.report.lines import Line, Spec, line_chart
from wayworks.common.report.theme import INK, distinct_colours
from wayworks.terminal.metrics.failures import tells_of_waits
from wayworks.terminal.report.plan_findings import percent
from wayworks.terminal.report.timeline import Timeline
from wayworks.terminal.report.wording import capitalised, moment
from wayworks.terminal.results import Forecast, Plan
from wayworks.terminal.studio.editing import rosters
from wayworks.terminal.studio.figures.calls import Call


@dataclass(frozen=True)
class Measure:
    """`is_harm` says that less is better."""

    key: str
    name: str
    value: float
    decimals: int = 0
    unit: str = ""
    remark: str = ""
    is_harm: bool = False

    @property
    def text(self) -> str:
        return f"{self.value:,.{self.decimals}f}"

    def change(self, before: "Measure") -> tuple[str, str]:
        """Between the figures as they are shown, and its tone."""
        change = round(self.value, self.decimals) - round(before.value, self.decimals)
        if not change:
            return "No change", "plain"
        tone = "plain" if not self.is_harm else "bad" if change > 0 else "good"
        return f"{change:+,.{self.decimals}f}".replace("-", "\N{MINUS SIGN}"), tone


def forecast_measures(result: Forecast) -> list[Measure]:
    """An assumed terminal's waits are nobody's, so it has only those of flow."""
    summary, dated = result.summary, result.days.height > 1

    def at(found: Any) -> str:
        return moment(dt.datetime.fromisoformat(found["time"]), dated=dated)

    measures, peak = [], summary["peak"]
    if summary["passengers"]:
        band = f"Likely {summary['passengers_p10']:,.0f} to {summary['passengers_p90']:,.0f}"
        measures += [
            Measure("passengers", "Through security", summary["passengers"], remark=band),
            Measure(
                "peak",
                f"Busiest {summary['interval_min']} minutes",
                peak["passengers"],
                remark=f"At {at(peak)}",
            ),
        ]
    if summary["arriving_flights"]:
        remark = f"On {summary['arriving_flights']:,} flights"
        measures.append(Measure("arriving", "Arriving", summary["arriving_passengers"], remark=remark))
    if summary["layout_assumed"]:
        return [
            *measures,
            Measure("flights", "Flights", summary["flights"], remark=f"{summary['seats']:,} seats"),
        ]
    processes = summary["processes"].values()
    worst = max((each["worst_wait"] for each in processes), key=lambda each: each["wait_p95_min"])
    late = sum(each["over_limit"] for each in processes)
    return [
        *measures,
        Measure(
            "wait",
            "Worst wait, 1 in 20",
            worst["wait_p95_min"],
            1,
            "min",
            f"{worst['place']}, {at(worst)}",
            True,
        ),
        Measure("late", "Wait too long", late, remark="Over all processes", is_harm=True),
        Measure("missed", "Miss a flight", summary["missed"], remark="Mean of all runs", is_harm=True),
    ]


def process_measures(result: Forecast) -> list[Measure]:
    """Each process's mean wait."""
    if result.summary["layout_assumed"]:
        return []
    return [
        Measure(f"wait {name}", f"Mean wait, {name}", own["wait_mean_min"], 1, "min", is_harm=True)
        for name, own in result.summary["processes"].items()
    ]


def plan_measures(result: Plan) -> list[Measure]:
    measures = []
    for name, own in result.summary["processes"].items():
        within = f"{percent(own['share'])} within {own['wait_min']:g} min"
        measures.append(_hours(name, own["hours"], own["servers"].removesuffix("s"), within))
    if (paid := result.summary.get("paid_hours")) is not None:
        cost = result.summary["cost"]
        measures.append(
            Measure("paid", "Staff", paid, 0, "paid hours", f"Costing {cost:,.0f}" * (cost != paid))
        )
    return measures


def roster_measures(call: Call, result: Forecast) -> list[Measure]:
    """The hours that a call's roster has open on a forecast's day, for each process."""
    terminal, hours = result.terminal, defaultdict[str | None, float](float)
    for day in rosters.read(call.options["servers"], call.options.get("date_order")):
        if day.date == result.days["date"][0]:
            hours[day.process] += day.hours(terminal.timezone)
    nouns = {each.name: terminal.server_noun(each) for each in terminal.processes}
    return [
        _hours(name or "open", own, nouns.get(name or "", "server"), "As rostered")
        for name, own in hours.items()
    ]


def _hours(process: str, hours: float, noun: str, remark: str) -> Measure:
    decimals = 0 if round(hours, 2) % 1 == 0 else 1
    return Measure(
        f"hours {process}", capitalised(process), round(hours, 2), decimals, f"{noun}-hours", remark
    )


def comparison_charts(results: list[Any]) -> dict[str, Spec]:
    """The baseline, which is first, and each what-if that could be forecast."""
    shown: list[Forecast] = [each for each in results if not isinstance(each, InputError)]
    names = ["Baseline", *(each.summary["scenario"]["name"] for each in shown[1:])]
    names = [name if names.count(name) == 1 else f"{name} ({number})" for number, name in enumerate(names)]
    colours, timeline = [INK, *distinct_colours(len(shown) - 1)], Timeline.while_in_use(shown[0].zones)
    lines = [Line(f"own_{at}", name, colours[at], dashed=not at) for at, name in enumerate(names)]

    def chart(measure: pl.Expr, unit: str) -> Spec:
        rows = [each.processes.group_by("time", maintain_order=True).agg(own=measure) for each in shown]
        table = (
            rows[0].select("time").hstack([each["own"].alias(f"own_{at}") for at, each in enumerate(rows)])
        )
        return line_chart(timeline.select(table), timeline.encoding(), lines, unit, 220)

    security = shown[0].terminal.security
    screened = pl.col("passengers").filter(pl.col("process") == (security.name if security else "")).sum()
    charts = {}
    if shown[0].summary["passengers"]:
        charts["Flow through security"] = chart(
            screened, f"Passengers in {shown[0].summary['interval_min']} minutes"
        )
    if not shown[0].summary["layout_assumed"]:
        longest = pl.col("wait_p95_min").filter(tells_of_waits()).max()
        charts["The longest wait anywhere, for one in twenty"] = chart(longest, "Minutes")
    return charts
