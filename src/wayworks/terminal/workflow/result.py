"""A forecast's tables and its summary."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from wayworks.terminal.engine import Day, Outcome
from wayworks.terminal.layout import Terminal
from wayworks.terminal.workflow.assumptions import list_assumptions, seat_sources
from wayworks.terminal.workflow.conflicts import find_conflicts
from wayworks.terminal.workflow.evidence import counted_table, demand_table, describe_fit
from wayworks.terminal.workflow.failures import find_failures, tells_of_waits
from wayworks.terminal.workflow.runs import run_days
from wayworks.terminal.workflow.statistics import with_band
from wayworks.terminal.workflow.study import Study
from wayworks.terminal.workflow.tables import missed_unlisted, security_totals, tabulate


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Result:
    """Times are local, and label their interval's start. `docs/terminal/results.md` explains each column."""

    security: pl.DataFrame
    checkpoints: pl.DataFrame
    checkin: pl.DataFrame
    zones: pl.DataFrame
    flights: pl.DataFrame
    days: pl.DataFrame
    failures: pl.DataFrame
    demand: pl.DataFrame  # these two are empty without counts
    counted: pl.DataFrame  # what was counted in each interval, also after the forecast was made
    summary: Mapping[str, Any]
    baseline: "Result | None" = None  # the same forecast without its scenario
    terminal: Terminal  # as simulated, so with the assumed layout if none was given


def run_forecast(study: Study) -> Result:
    """Run every day."""
    return collect_result(study, run_days(study))


def collect_result(study: Study, days: Iterable[tuple[Day, Outcome]]) -> Result:
    """From each day's runs, of which only the rows of the tables are kept."""
    parts, totals, unlisted = defaultdict(list), np.zeros(study.options.runs), 0.0
    for day, runs in days:
        totals += security_totals(study.model, runs)
        unlisted += missed_unlisted(day, runs)
        for name, table in tabulate(study.model, day, runs).items():
            parts[name].append(table)
    tables = {name: pl.concat(days) for name, days in parts.items()}
    terminal = study.model.terminal
    tables["failures"] = find_failures(tables, terminal, study.options.interval)
    tables["demand"] = demand_table(study)
    tables["counted"] = counted_table(study, tables["security"]["time"])
    summary = {**_summarise(study, tables, totals), "missed_unlisted": round(unlisted, 1)}
    return Result(**tables, summary=summary, terminal=terminal)


def beside_baseline(result: Result, baseline: Result, name: str) -> Result:
    """A what-if's result, with the figures that it is compared on."""
    before, after = (
        {"passengers": each.summary["passengers"], **_service(each)} for each in (baseline, result)
    )
    changes = [
        note
        for note in result.summary["assumptions"].get("Changes", [])
        if note not in baseline.summary["assumptions"].get("Changes", [])
    ]
    scenario = {"name": name, "changes": changes, "baseline": before, "what_if": after}
    conflicts = baseline.summary["conflicts"]  # what a scenario closes or cancels is meant
    summary = {**result.summary, "scenario": scenario, "conflicts": conflicts}
    return replace(result, baseline=baseline, summary=summary)


def _service(result: Result) -> dict[str, float]:
    arrivals = pl.sum("arrivals").clip(1e-9)
    security = result.security.select(
        wait_mean_min=(pl.col("wait_mean_min") * pl.col("arrivals")).sum() / arrivals,
        over_limit=pl.sum("over_limit"),
    )
    return {
        **{name: round(value, 2) for name, value in security.row(0, named=True).items()},
        "worst_wait_p95_min": result.summary["worst_wait"]["wait_p95_min"],
        "most_people": round(result.zones.group_by("time").agg(pl.sum("people"))["people"].sort()[-1]),
        "missed": result.summary["missed"],
    }


def _summarise(study: Study, tables: Mapping[str, pl.DataFrame], totals: np.ndarray) -> dict[str, Any]:
    security, flights, terminal = tables["security"], tables["flights"], study.model.terminal
    peak = security.row(security["passengers"].arg_max() or 0, named=True)
    in_use = tells_of_waits(terminal.service_levels.security_wait_min)
    worst = (
        tables["checkpoints"]
        .sort(in_use, "wait_p95_min", descending=True, maintain_order=True)
        .row(0, named=True)
    )
    return {
        "airport": study.schedule.airport,
        "terminal": terminal.name,
        "date": study.dates[0].isoformat(),
        "days": len(study.dates),
        "flights": flights.height,
        "seats": flights["seats"].sum(),
        **{name: round(float(value), 1) for name, value in with_band("passengers", totals).items()},
        "departing_passengers": round(flights["passengers"].sum(), 1),
        "missed": round(flights["missed"].sum(), 1),
        "peak": _cited(peak, "passengers", "passengers_p10", "passengers_p90"),
        "worst_wait": _cited(worst, "checkpoint", "wait_mean_min", "wait_p95_min"),
        "failures": tables["failures"].height,
        "conflicts": find_conflicts(study, tables),
        "level_guessed": not study.departing["known"].all(),
        "layout_assumed": study.assumed_layout,
        "date_chosen_as": study.date_reason,
        "counts": study.fitted and describe_fit(study.fitted),
        "left_out": study.left_out,
        "seats_from": seat_sources(study),
        "interval_min": study.options.interval,
        "runs": study.options.runs,
        "seed": study.options.seed,
        "assumptions": list_assumptions(study),
        "settings": terminal.model_dump(mode="json", include={"timezone", "passengers", "service_levels"}),
    }


def _cited(row: Mapping[str, Any], *columns: str) -> dict[str, Any]:
    return {"time": f"{row['time']:%Y-%m-%d %H:%M}", **{name: row[name] for name in columns}}
