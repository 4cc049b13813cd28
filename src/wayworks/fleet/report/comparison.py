"""The results of `compare` and of `train`."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline, Reported
from wayworks.common.report.lines import canvas
from wayworks.common.report.plots import coloured, curves, quantity
from wayworks.common.report.theme import BLUE
from wayworks.fleet.report import charts
from wayworks.fleet.workflow.comparing import PAPER_RANKING, ComparisonResult, TrainingResult

_TABLE_3 = {  # Chaubey et al. 2026, for each follower's position and then velocity
    "fitnet": (0.0866, 0.0967, 0.0010, 0.0204, 0.1972, 0.3387, 0.0826, 0.3825),
    "feedforward": (0.0947, 0.0943, 0.0019, 0.0230, 0.0305, 0.2198, 0.0664, 0.3663),
    "cascade": (0.1028, 0.0740, 0.0022, 0.0237, 0.0149, 0.1978, 0.0377, 0.3324),
    "recurrent": (0.0671, 0.1278, 0.0022, 0.0232, 0.0134, 0.1948, 0.0644, 0.4014),
    "gains": (0.3395, 0.0781, 0.0588, 0.0194, 0.0824, 0.1029, 0.4142, 0.1823),
}
_MOST_SIGNALS = 24


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Comparison(ComparisonResult, Reported):
    """Every controller's figures in `methods`, its `runs`, its `errors`, and its first run's `states`."""

    TABLES = ("methods", "runs", "errors", "states")

    def title(self) -> str:
        return f"Controllers side by side, over {counted(self.summary['seeds'], 'seed')}"

    def headlines(self) -> list[Headline]:
        summary = self.summary
        ranked = self.methods.sort("consensus_s", nulls_last=True).select("method", "consensus_s").rows()
        times = listed(
            (f"{name} {'never' if time_s is None else f'{time_s:.2f} s'}" for name, time_s in ranked), most=12
        )
        order = (
            f"The networks finish in the paper's order, {', '.join(PAPER_RANKING)}, on "
            f"{summary['seeds_in_papers_order']} of {summary['seeds']} seeds."
        )
        return [
            Headline("Consensus", f"Median time until positions agree: {times}."),
            Headline(
                "The networks",
                f"{order} Friedman's test of any difference between them gives p = "
                f"{summary['networks_differ_p']:.2g}.",
            ),
        ]

    def report(self) -> str:
        names, settled = self.methods["method"].to_list(), self.runs.filter(run=1)["state_consensus_s"]
        span = charts.shown_span(
            self.mission, self.states, None if settled.has_nulls() else float(settled.to_numpy().max())
        )
        rows = self.runs.select("method", "consensus_s").drop_nulls()
        axes = {
            "x": quantity("consensus_s", "Consensus time, s"),
            "y": {"field": "method", "type": "nominal", "title": None, "scale": {"domain": names}},
        }
        errors = self.errors.with_columns(signal=pl.format("{}, {}", "agent", "state"))
        tables = {
            title: errors.pivot("method", index="signal", values=name).head(_MOST_SIGNALS)
            for title, name in (
                ("Against the leader", "mse"),
                ("Against each signal's own final value", "mse_from_final"),
            )
        }
        if self.summary["reference"]:
            tables["The paper's Table 3"] = (
                tables["Against the leader"].select("signal").hstack(pl.DataFrame(_TABLE_3))
            )
        return self._page(
            "comparison.html",
            methods=self.methods,
            spread={
                **canvas(rows, height=24 * len(names)),
                "mark": {"type": "tick", "color": BLUE, "opacity": 0.6, "thickness": 2},
                "encoding": axes,
            },
            tables=tables,
            figures={
                name: charts.signal_charts(self.mission, span.filter(method=name), height=120)[:2]
                for name in names
            },
        )


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Training(TrainingResult, Reported):
    """A trained `policy`, beside LQR. Saving it also writes `policy.safetensors`."""

    TABLES = ("methods", "rounds")
    FILES = ("policy.safetensors",)

    def title(self) -> str:
        return f"A policy for each follower, after {counted(self.rounds.height, 'round')}"

    def headlines(self) -> list[Headline]:
        summary, over = self.summary, self.summary["cost_over_lqr"]
        settled = (
            f"Positions agree in {summary['settled']:,} of {counted(summary['runs'], 'run')}, and "
            f"{summary['diverged']:,} diverge."
        )
        lines = [Headline("Consensus", settled, "good" if summary["settled"] == summary["runs"] else "bad")]
        if over is not None:
            advice = " Prefer lqr, which can be proven stable." * (over > -0.01)
            lines.append(
                Headline(
                    "Cost",
                    f"On your scenario it costs {abs(over):.2%} {'more' if over > 0 else 'less'} than lqr "
                    f"with relay.{advice}",
                )
            )
        return lines

    def report(self) -> str:
        rows = (
            self.rounds.drop_nulls()
            .gather_every(self.rounds.height // 400 + 1)
            .with_columns(line=pl.lit("policy"))
        )
        curve = curves(
            rows,
            quantity("round", "Round"),
            quantity("cost_ratio", "Cost over lqr's", zero=False),
            coloured("line", {"policy": BLUE}, legend=False),
        )
        return self._page("training.html", methods=self.methods, curve=curve)

    def _files(self) -> dict[str, Any]:
        return super()._files() | {"policy.safetensors": self.policy.to_bytes()}
