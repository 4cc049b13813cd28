"""The findings and the page of `compare`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wayworks.common.errors import counted
from wayworks.common.report import Headline
from wayworks.common.report.plots import curves, quantity
from wayworks.common.spread import band_over_seeds
from wayworks.edge.report import learners, result_page

if TYPE_CHECKING:
    from wayworks.edge.results import Comparison

_SWEEPS = {"data_mbit": "Task size, Mbit", "devices": "Devices", "deadline_s": "Deadline, s"}
_FIGURES = {"mean_delay_s": "Mean delay, s", "mean_total_energy_j": "Mean energy, J"}


def title(result: Comparison) -> str:
    return f"Offloading policies against the optimum, over {counted(result.summary['seeds'], 'seed')}"


def headlines(result: Comparison) -> list[Headline]:
    return [learners.SYNTHETIC, learners.gaps(result.methods)]


def page(result: Comparison) -> str:
    sweeps = {
        title: [
            curves(
                band_over_seeds(result.sweeps.filter(over=over), ["method", "value"], figure),
                quantity("value", title, zero=False, nice=False),
                quantity(figure, unit),
                learners.colour(result.sweeps),
                points=True,
            )
            for figure, unit in _FIGURES.items()
        ]
        for over, title in _SWEEPS.items()
    }
    return result_page(
        result,
        "learning.html",
        kind="comparison",
        methods=result.methods,
        convergence=learners.convergence(result.rounds),
        sweeps=sweeps,
    )
