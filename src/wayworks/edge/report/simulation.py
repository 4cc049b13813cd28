"""The findings and the page of `simulate`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from wayworks.common.errors import counted
from wayworks.common.report import Headline
from wayworks.common.report.lines import Spec
from wayworks.common.report.plots import coloured, curves, palette, quantity
from wayworks.common.report.theme import BLUE, MUTED
from wayworks.edge.report import findings, result_page, sizing
from wayworks.edge.report.charts import assignment_map

if TYPE_CHECKING:
    from wayworks.edge.results import Simulation

_MOST_STEPS = 400


def title(result: Simulation) -> str:
    summary = result.summary
    length = counted(summary["slots"], "slot") if summary["synchronised"] else f"{summary['duration_s']:,g} s"
    return f"{length} of {counted(summary['devices'], 'device')} on {counted(summary['nodes'], 'node')}"


def headlines(result: Simulation) -> list[Headline]:
    summary, lines = result.summary, findings.cautions(result.summary)
    if summary["falling_behind"]:
        lines.append(
            Headline(
                "Overload",
                "Work arrives faster than it is done, so delays grow with the length of the run.",
                "bad",
            )
        )
    spread = (
        f"half take under {_seconds(summary['delay_p50_s'])}, 95% under "
        f"{_seconds(summary['delay_p95_s'])} and 99% under {_seconds(summary['delay_p99_s'])}"
    )
    lines.append(
        Headline(
            "Delay",
            f"With {summary['policy']}, the mean delay is {_seconds(summary['mean_delay_s'])}: {spread}.",
        )
    )
    if summary["batch_s"]:
        text = f"Tasks wait up to {summary['batch_s']:g} s to be decided. With no slot_s, none waits."
        lines.append(Headline("Batches", text, "caution"))
    if summary["has_deadlines"]:
        deadline = f"the {summary['deadline_s']:g} s" if summary["deadline_s"] else "their"
        target = summary["sweep"]["late_target"] if summary["sweep"] else 0.05
        text = f"{summary['late_share']:.1%} of {summary['tasks']:,} tasks miss {deadline} deadline."
        lines.append(Headline("Late", text, "bad" if summary["late_share"] > target else "good"))
    if summary["sweep"]:
        lines += sizing.headlines(summary["sweep"], result.sweep)
    lines += [*_cloud_and_failures(summary), findings.energy(summary), *findings.cost(summary)]
    lines += findings.over_caps(summary)
    if (over := summary["devices_over_budget"]) is not None:
        text = (
            f"{over:,} of {counted(summary['devices'], 'device')} spent 5% or more over the budget of "
            f"{summary['energy_budget_j']:g} J a slot."
        )
        lines.append(Headline("Energy budget", text, "caution" if over else "good"))
    return lines


def page(result: Simulation) -> str:
    shares = np.concatenate([np.arange(1, 99), np.arange(99, 100.01, 0.2)]).clip(max=100)
    percentiles = pl.DataFrame(
        {"percentile": shares, "delay_s": np.percentile(result.tasks["delay_s"], shares), "line": "Delay"}
    )
    if result.summary["deadline_s"]:
        percentiles = percentiles.vstack(
            percentiles[[0, -1]].with_columns(
                delay_s=float(result.summary["deadline_s"]), line=pl.lit("Deadline")
            )
        )
    shown = result.tasks.filter(slot=result.summary["map_slot"]).with_columns(id="device")
    return result_page(
        result,
        "simulation.html",
        map=assignment_map(shown, result.loads, result.places),
        map_slot=result.summary["map_slot"],
        percentiles=curves(
            percentiles,
            quantity("percentile", "Percentile of tasks"),
            quantity("delay_s", "Delay, s"),
            coloured("line", {"Delay": BLUE, "Deadline": MUTED}),
        ),
        delay=_over_time(
            result, {"Mean delay": "mean_delay_s", "Of which waiting": "mean_wait_s"}, "Delay, s"
        ),
        late=_over_time(result, {"Late": "late_share"}, "Share of tasks"),
        energy=_over_time(
            result,
            {"Device": "mean_energy_j", "With the server": "mean_total_energy_j"},
            "Energy of a task, J",
        ),
        loads=findings.busiest(result.loads),
        nodes=result.loads.height,
        sweep=result.summary["sweep"] and sizing.chart(result.summary["sweep"], result.sweep),
        swept=result.sweep,
        sweep_unit=result.summary["sweep"] and sizing.unit(result.summary["sweep"]),
    )


def _over_time(result: Simulation, lines: dict[str, str], unit: str) -> Spec:
    stretch = (pl.col("slot") - 1) // (result.summary["slots"] // _MOST_STEPS + 1)
    means = {name: pl.col(column).dot("tasks") / pl.col("tasks").sum() for name, column in lines.items()}
    rows = result.slots.group_by(stretch, maintain_order=True).agg(pl.col("time_s").first(), **means)
    rows = (
        rows.drop("slot")
        .unpivot(index="time_s", variable_name="line")
        .with_columns(pl.col("value").round_sig_figs(4))
    )
    return curves(
        rows,
        quantity("time_s", "Time, s", nice=False),
        quantity("value", unit),
        coloured("line", palette(list(lines))),
    )


def _seconds(value: float) -> str:
    return f"{value:,.2f} s" if value >= 0.1 else f"{1000 * value:.3g} ms"


def _cloud_and_failures(summary: Mapping[str, Any]) -> list[Headline]:
    lines = {
        "in_cloud": Headline("Cloud", f"Run in the cloud: {counted(summary['in_cloud'], 'task')}."),
        "retried": Headline(
            "Failures",
            f"Lost on a node that went down, and run again: {counted(summary['retried'], 'task')}.",
            "caution",
        ),
    }
    return [line for name, line in lines.items() if summary[name]]
