"""The results of `decide` and `simulate`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.errors import counted
from wayworks.common.report import Headline, Reported
from wayworks.common.report.lines import Spec
from wayworks.common.report.plots import coloured, curves, histogram, palette, quantity
from wayworks.common.report.theme import BLUE, MUTED
from wayworks.edge.report import sizing
from wayworks.edge.report.charts import assignment_map
from wayworks.edge.workflow.deciding import DecisionResult
from wayworks.edge.workflow.simulating import SimulationResult

_MOST_ROWS, _MOST_STEPS = 15, 400


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Decisions(DecisionResult, Reported):
    """The `decisions` for each task, and the `loads` that they put on the nodes."""

    TABLES = ("decisions", "loads")

    def title(self) -> str:
        return (
            f"Offloading for {counted(self.decisions.height, 'task')} on {counted(self.loads.height, 'node')}"
        )

    def headlines(self) -> list[Headline]:
        summary = self.summary
        lines = [
            *(Headline("Tables", text, "caution") for text in summary["cautions"]),
            Headline(
                "Delay",
                f"The mean delay is {summary['mean_delay_s']:.3g} s with {summary['offloaded']:,} offloaded, "
                f"against {summary['local_delay_s']:.3g} s with none.",
            ),
        ]
        if summary["late"]:
            least, proof = summary["least_late"], ""
            if least:
                proof = (
                    " No decision has fewer." if least == summary["late"] else f" At least {least:,} must be."
                )
            lines.append(Headline("Late", f"Late: {counted(summary['late'], 'task')}.{proof}", "bad"))
        lines += _over_caps(summary)
        if summary["timed_out"]:
            lines.append(Headline("Time", "Time ran out. A longer --time-limit may do better.", "caution"))
        if summary["optimal"]:
            lines.append(Headline("Gap", "This decision is proven to be the best.", "good"))
        else:
            lines.append(
                Headline(
                    "Gap",
                    f"The mean delay of {summary['policy']} is at most {summary['gap']:.2%} above the best "
                    "decision's.",
                )
            )
        return [*lines, _energy(summary), *_cost(summary)]

    def report(self) -> str:
        flagged = self.decisions.filter(pl.col("late") | pl.col("over_energy"))
        broken = pl.concat_str(
            pl.when("late").then(pl.lit("late")),
            pl.when("over_energy").then(pl.lit("over its cap")),
            separator=", ",
            ignore_nulls=True,
        )
        return self._page(
            "decisions.html",
            map=self.places and assignment_map(self.decisions, self.loads, self.places),
            delays=histogram(self.decisions["delay_s"], "Delay, s", "Tasks"),
            loads=_busiest(self.loads),
            nodes=self.loads.height,
            flagged=flagged.head(_MOST_ROWS).with_columns(pl.col("node").fill_null("local"), broken=broken),
            flagged_count=flagged.height,
        )


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Simulation(SimulationResult, Reported):
    """All the `tasks`, the figures of the `slots`, the nodes' `loads`, and any `sweep`."""

    TABLES = ("tasks", "slots", "loads", "sweep")

    def title(self) -> str:
        summary = self.summary
        length = (
            counted(summary["slots"], "slot") if summary["synchronised"] else f"{summary['duration_s']:,g} s"
        )
        return f"{length} of {counted(summary['devices'], 'device')} on {counted(summary['nodes'], 'node')}"

    def headlines(self) -> list[Headline]:
        summary, lines = self.summary, []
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
            lines += sizing.headlines(summary["sweep"], self.sweep)
        lines += [*_cloud_and_failures(summary), _energy(summary), *_cost(summary)]
        lines += _over_caps(summary)
        if (over := summary["devices_over_budget"]) is not None:
            text = (
                f"{over:,} of {counted(summary['devices'], 'device')} spent 5% or more over the budget of "
                f"{summary['energy_budget_j']:g} J a slot."
            )
            lines.append(Headline("Energy budget", text, "caution" if over else "good"))
        return lines

    def report(self) -> str:
        shares = np.concatenate([np.arange(1, 99), np.arange(99, 100.01, 0.2)]).clip(max=100)
        percentiles = pl.DataFrame(
            {"percentile": shares, "delay_s": np.percentile(self.tasks["delay_s"], shares), "line": "Delay"}
        )
        if self.summary["deadline_s"]:
            percentiles = percentiles.vstack(
                percentiles[[0, -1]].with_columns(
                    delay_s=float(self.summary["deadline_s"]), line=pl.lit("Deadline")
                )
            )
        shown = self.tasks.filter(slot=self.summary["map_slot"]).with_columns(id="device")
        return self._page(
            "simulation.html",
            map=assignment_map(shown, self.loads, self.places),
            map_slot=self.summary["map_slot"],
            percentiles=curves(
                percentiles,
                quantity("percentile", "Percentile of tasks"),
                quantity("delay_s", "Delay, s"),
                coloured("line", {"Delay": BLUE, "Deadline": MUTED}),
            ),
            delay=self._over_time(
                {"Mean delay": "mean_delay_s", "Of which waiting": "mean_wait_s"}, "Seconds"
            ),
            late=self._over_time({"Late": "late_share"}, "Share of tasks"),
            energy=self._over_time(
                {"Device": "mean_energy_j", "With the server": "mean_total_energy_j"}, "Joules a task"
            ),
            loads=_busiest(self.loads),
            nodes=self.loads.height,
            sweep=self.summary["sweep"] and sizing.chart(self.summary["sweep"], self.sweep),
            swept=self.sweep,
            sweep_unit=self.summary["sweep"] and sizing.unit(self.summary["sweep"]),
        )

    def _over_time(self, lines: dict[str, str], unit: str) -> Spec:
        stretch = (pl.col("slot") - 1) // (self.summary["slots"] // _MOST_STEPS + 1)
        means = {name: pl.col(column).dot("tasks") / pl.col("tasks").sum() for name, column in lines.items()}
        rows = self.slots.group_by(stretch, maintain_order=True).agg(pl.col("time_s").first(), **means)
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


def _energy(summary: Mapping[str, Any]) -> Headline:
    return Headline(
        "Energy",
        f"A task takes {summary['mean_energy_j']:.3g} J on its device, and "
        f"{summary['mean_total_energy_j']:.3g} J with the server's share.",
    )


def _cost(summary: Mapping[str, Any]) -> list[Headline]:
    return (
        [Headline("Cost", f"At the given prices, the work costs {summary['cost']:,.6g}.")]
        if summary["cost"]
        else []
    )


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


def _over_caps(summary: Mapping[str, Any]) -> list[Headline]:
    over = summary["over_energy"]
    return [Headline("Energy caps", f"Over the energy cap: {counted(over, 'task')}.", "bad")] if over else []


def _busiest(loads: pl.DataFrame) -> pl.DataFrame:
    return (
        loads
        if loads.height <= _MOST_ROWS
        else loads.sort("tasks", descending=True, maintain_order=True).head(_MOST_ROWS)
    )
