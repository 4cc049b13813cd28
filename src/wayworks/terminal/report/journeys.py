"""What a forecast found for arrivals, transfers and the processes besides security."""

from __future__ import annotations

import datetime as dt
from typing import TYPE_CHECKING

import polars as pl

from wayworks.common.errors import counted, listed, quoted
from wayworks.common.report import Headline
from wayworks.terminal.report.wording import about, minutes, moment

if TYPE_CHECKING:
    from wayworks.terminal.results import Forecast


def journey_totals(result: Forecast) -> pl.DataFrame:
    """A row for each journey that anyone makes, with the 95% time of its worst day."""
    done = pl.col("passengers") - pl.col("missed")
    totals = result.journeys.group_by("journey", "direction", maintain_order=True).agg(
        pl.sum("passengers", "missed"),
        pl.max("time_p95_min"),
        time_mean_min=(pl.col("time_mean_min") * done).sum() / done.sum().clip(1e-9),
    )
    return totals.filter(pl.col("passengers") > 0)


def arrival_findings(result: Forecast) -> list[Headline]:
    """Who lands, how long they take to get out, and who connects."""
    summary, headlines = result.summary, []
    if summary["arriving_flights"]:
        text = f"About {about(summary['arriving_passengers'])} get off "
        text += f"{counted(summary['arriving_flights'], 'flight')}."
        for slowest in (
            journey_totals(result).filter(direction="arrival").top_k(1, by="time_p95_min").rows(named=True)
        ):
            text += (
                f" The slowest way out, {quoted(slowest['journey'])}, takes a mean of "
                f"{minutes(slowest['time_mean_min'])}, and one in twenty takes over "
                f"{minutes(slowest['time_p95_min'])}."
            )
        headlines.append(Headline("Arrivals", text))
    if summary["arriving_flights"] and summary["transfer_passengers"]:
        missed = summary["missed_connections"]
        lost = f"a mean of {missed:,.0f} miss" if missed >= 1 else "next to nobody misses"
        text = f"About {about(summary['transfer_passengers'])} connect, and {lost} the connection."
        headlines.append(Headline("Transfers", text, "caution" if missed >= 1 else "plain"))
    return headlines


def other_waits(result: Forecast) -> list[Headline]:
    """The worst at each process that has a wait to speak of, besides security and check-in."""
    terminal, dated, waits = result.terminal, result.days.height > 1, []
    for process in terminal.processes:
        worst = result.summary["processes"][process.name]["worst_wait"]
        if process not in (terminal.security, terminal.check_in) and worst["wait_p95_min"] >= 1:
            at = moment(dt.datetime.fromisoformat(worst["time"]), dated=dated)
            waits.append(f"{minutes(worst['wait_p95_min'])} for {process.name} ({worst['place']}, {at})")
    return [Headline("Other waits", f"At worst, one in twenty waits over {listed(waits)}.")] if waits else []
