"""The results of `train` and `compare`."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline, Reported
from wayworks.common.report.lines import Spec
from wayworks.common.report.plots import coloured, curves, palette, quantity
from wayworks.common.report.theme import INK
from wayworks.common.spread import band_over_seeds
from wayworks.edge.workflow.learning import ComparisonResult, TrainingResult

_COLOURS = {"optimum": INK, "solver": INK} | palette(["edrl-device", "edrl", "ddpg", "local", "edge", "cem"])
_SWEEPS = {"data_mbit": "Task size, Mbit", "devices": "Devices", "deadline_s": "Deadline, s"}
_FIGURES = {"mean_delay_s": "Mean delay, s", "mean_total_energy_j": "Mean energy, J"}
_SYNTHETIC = Headline("Synthetic", "The scores are on drawn tasks that training never saw.", "caution")


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Training(TrainingResult, Reported):
    """A trained `policy` and its scores. Saving it also writes `policy.safetensors`."""

    TABLES = ("methods", "rounds")
    FILES = ("policy.safetensors",)

    def title(self) -> str:
        return (
            f"{self.policy.method} trained on {counted(self.summary['devices'], 'device')} and "
            f"{counted(self.summary['nodes'], 'node')}"
        )

    def headlines(self) -> list[Headline]:
        cautions = [Headline("Not learned", text, "caution") for text in self.summary["cautions"]]
        return [_SYNTHETIC, *cautions, (_scores if self.policy.in_real_time else _gaps)(self.methods)]

    def report(self) -> str:
        return self._page(
            "learning.html",
            kind="training",
            methods=self.methods,
            convergence=(_cost_curve if self.policy.in_real_time else _convergence)(self.rounds),
            sweeps={},
        )

    def _files(self) -> dict[str, Any]:
        return super()._files() | {"policy.safetensors": self.policy.to_bytes()}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Comparison(ComparisonResult, Reported):
    """The paper's figures: convergence in `rounds`, and delay and energy in `sweeps`."""

    TABLES = ("methods", "rounds", "sweeps")

    def title(self) -> str:
        return f"Offloading policies against the optimum, over {counted(self.summary['seeds'], 'seed')}"

    def headlines(self) -> list[Headline]:
        return [_SYNTHETIC, _gaps(self.methods)]

    def report(self) -> str:
        sweeps = {
            title: [
                curves(
                    band_over_seeds(self.sweeps.filter(over=over), ["method", "value"], figure),
                    quantity("value", title, zero=False, nice=False),
                    quantity(figure, unit),
                    _colour(self.sweeps),
                    points=True,
                )
                for figure, unit in _FIGURES.items()
            ]
            for over, title in _SWEEPS.items()
        }
        return self._page(
            "learning.html",
            kind="comparison",
            methods=self.methods,
            convergence=_convergence(self.rounds),
            sweeps=sweeps,
        )


def _gaps(methods: pl.DataFrame) -> Headline:
    gaps = methods.filter(pl.col("method") != "optimum").select("method", "gap").rows()
    return Headline(
        "Gap", f"Mean delay above the optimum: {listed(f'{name} {gap:.1%}' for name, gap in gaps)}."
    )


def _scores(methods: pl.DataFrame) -> Headline:
    rows = methods.head(3).select("method", "late_share", "mean_delay_s").rows()
    scores = (f"{name} {late:.1%} and {delay_s:.3g} s" for name, late, delay_s in rows)
    return Headline("Scores", f"Late tasks and mean delay: {'; '.join(scores)}.")


def _cost_curve(rounds: pl.DataFrame) -> Spec:
    solver = rounds.with_columns(method=pl.lit("solver"), cost="solver_cost")
    rows = pl.concat([rounds, solver]).select("method", "round", "cost")
    return curves(
        rows, quantity("round", "Rounds"), quantity("cost", "Cost of a task", zero=False), _colour(rows)
    )


def _colour(rows: pl.DataFrame) -> Spec:
    return coloured("method", {name: colour for name, colour in _COLOURS.items() if name in rows["method"]})


def _convergence(rounds: pl.DataFrame) -> Spec:
    best = rounds.with_columns(method=pl.lit("optimum"), mean_delay_s="optimum_s")
    rows = band_over_seeds(pl.concat([rounds, best]).sort("updates"), ["method", "updates"], "mean_delay_s")
    return curves(
        rows,
        quantity("updates", "Updates"),
        quantity("mean_delay_s", "Mean delay, s", zero=False),
        _colour(rows),
    )
