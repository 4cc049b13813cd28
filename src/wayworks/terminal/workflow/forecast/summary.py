"""A forecast's summary, and a what-if's beside its baseline."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from wayworks.terminal.metrics.failures import tells_of_waits
from wayworks.terminal.metrics.statistics import with_band
from wayworks.terminal.results import Forecast
from wayworks.terminal.workflow.forecast.assumptions import list_assumptions, seat_sources
from wayworks.terminal.workflow.forecast.conflicts import find_conflicts
from wayworks.terminal.workflow.forecast.fit_tables import describe_fit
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


def _service(result: Forecast) -> dict[str, float]:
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


def summarise(study: Study, tables: Mapping[str, pl.DataFrame], totals: np.ndarray) -> dict[str, Any]:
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
