"""A forecast's summary, and a what-if's beside its baseline."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from wayworks.terminal.layout import Terminal
from wayworks.terminal.metrics.failures import tells_of_waits
from wayworks.terminal.metrics.statistics import with_band
from wayworks.terminal.results import Forecast
from wayworks.terminal.workflow.forecast.assumptions import list_assumptions, seat_sources
from wayworks.terminal.workflow.forecast.conflicts import find_conflicts
from wayworks.terminal.workflow.forecast.fit_tables import describe_fit, describe_process
from wayworks.terminal.workflow.shared.study import Study


def beside_baseline(result: Forecast, baseline: Forecast, name: str) -> Forecast:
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


def _service(result: Forecast) -> dict[str, Any]:
    """The first figures are security's."""
    summary, security = result.summary, result.terminal.security
    own = summary["processes"][security.name] if security else {}
    return {
        **{name: own.get(name, 0) for name in ("wait_mean_min", "over_limit")},
        "worst_wait_p95_min": own["worst_wait"]["wait_p95_min"] if own else 0,
        "most_people": round(result.zones.group_by("time").agg(pl.sum("people"))["people"].sort()[-1]),
        **{name: summary[name] for name in ("missed", "missed_connections", "processes")},
    }


def summarise(study: Study, tables: Mapping[str, pl.DataFrame], totals: np.ndarray) -> dict[str, Any]:
    security, flights, terminal = tables["security"], tables["flights"], study.model.terminal
    peak = security.row(security["passengers"].arg_max() or 0, named=True)
    processes, arrivals = _processes(terminal, tables["processes"]), tables["arrivals"]
    worst = processes[terminal.security.name]["worst_wait"] if terminal.security else None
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
        "arriving_flights": arrivals.height,
        "arriving_passengers": round(arrivals["passengers"].sum(), 1),
        "transfer_passengers": round(flights["connecting"].sum(), 1),
        "missed_connections": round(flights["missed_connections"].sum(), 1),
        "stranded": round(arrivals["stranded"].sum(), 1),
        "peak": _cited(peak, "passengers", "passengers_p10", "passengers_p90"),
        "worst_wait": worst and {key.replace("place", "checkpoint"): value for key, value in worst.items()},
        "processes": processes,
        "failures": tables["failures"].height,
        "conflicts": find_conflicts(study, tables),
        "level_guessed": not (study.departing["known"].all() and study.arriving["known"].all()),
        "layout_assumed": study.assumed_layout,
        "date_chosen_as": study.date_reason,
        "counts": study.fitted and describe_fit(study.fitted),
        "process_counts": {each.passage.process: describe_process(each) for each in study.counted},
        "left_out": study.left_out,
        "cautions": [*study.schedule.cautions, *(study.schedule.arrival_cautions if arrivals.height else ())],
        "seats_from": seat_sources(study),
        "interval_min": study.options.interval,
        "runs": study.options.runs,
        "seed": study.options.seed,
        "assumptions": list_assumptions(study),
        "settings": terminal.model_dump(
            mode="json", include={"timezone", "passengers", "arrivals", "transfers", "service_levels"}
        ),
    }


def _processes(terminal: Terminal, table: pl.DataFrame) -> dict[str, Any]:
    """Each one's service over all its places and times, and its worst."""
    joined, totals = pl.sum("arrivals").clip(1e-9), {}
    for process in terminal.processes:
        rows = table.filter(process=process.name)
        worst = rows.sort(tells_of_waits(), "wait_p95_min", descending=True, maintain_order=True).row(
            0, named=True
        )
        overall = rows.select(
            pl.sum("passengers", "over_limit").round(2),
            wait_mean_min=((pl.col("wait_mean_min") * pl.col("arrivals")).sum() / joined).round(2),
        )
        totals[process.name] = {
            **overall.row(0, named=True),
            "wait_limit_min": process.wait_min,
            "worst_wait": _cited(worst, "place", "wait_mean_min", "wait_p95_min"),
        }
    return totals


def _cited(row: Mapping[str, Any], *columns: str) -> dict[str, Any]:
    return {"time": f"{row['time']:%Y-%m-%d %H:%M}", **{name: row[name] for name in columns}}
