"""The findings and the page of `compare`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline
from wayworks.common.report.lines import canvas
from wayworks.common.report.plots import quantity
from wayworks.common.report.theme import BLUE
from wayworks.fleet.choices import PAPER_RANKING
from wayworks.fleet.report import charts, findings, result_page

if TYPE_CHECKING:
    from wayworks.fleet.results import Comparison

_TABLE_3 = {  # Chaubey et al. 2026, for each follower's position and then velocity
    "fitnet": (0.0866, 0.0967, 0.0010, 0.0204, 0.1972, 0.3387, 0.0826, 0.3825),
    "feedforward": (0.0947, 0.0943, 0.0019, 0.0230, 0.0305, 0.2198, 0.0664, 0.3663),
    "cascade": (0.1028, 0.0740, 0.0022, 0.0237, 0.0149, 0.1978, 0.0377, 0.3324),
    "recurrent": (0.0671, 0.1278, 0.0022, 0.0232, 0.0134, 0.1948, 0.0644, 0.4014),
    "gains": (0.3395, 0.0781, 0.0588, 0.0194, 0.0824, 0.1029, 0.4142, 0.1823),
}
_MOST_SIGNALS = 24


def title(result: Comparison) -> str:
    return f"Controllers side by side, over {counted(result.summary['seeds'], 'seed')}"


def headlines(result: Comparison) -> list[Headline]:
    summary = result.summary
    ranked = result.methods.sort("consensus_s", nulls_last=True).select("method", "consensus_s").rows()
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
        *findings.on_scenario(summary),
    ]


def page(result: Comparison) -> str:
    names, settled = result.methods["method"].to_list(), result.runs.filter(run=1)["state_consensus_s"]
    span = charts.shown_span(
        result.mission, result.states, None if settled.has_nulls() else float(settled.to_numpy().max())
    )
    rows = result.runs.select("method", "consensus_s").drop_nulls()
    axes = {
        "x": quantity("consensus_s", "Consensus time, s"),
        "y": {"field": "method", "type": "nominal", "title": None, "scale": {"domain": names}},
    }
    errors = result.errors.with_columns(signal=pl.format("{}, {}", "agent", "state"))
    tables = {
        title: errors.pivot("method", index="signal", values=name).head(_MOST_SIGNALS)
        for title, name in (
            ("Against the leader", "mse"),
            ("Against each signal's own final value", "mse_from_final"),
        )
    }
    if result.summary["reference"]:
        tables["The paper's Table 3"] = (
            tables["Against the leader"].select("signal").hstack(pl.DataFrame(_TABLE_3))
        )
    return result_page(
        result,
        "comparison.html",
        methods=result.methods,
        spread={
            **canvas(rows, height=24 * len(names)),
            "mark": {"type": "tick", "color": BLUE, "opacity": 0.6, "thickness": 2},
            "encoding": axes,
        },
        tables=tables,
        figures={
            name: charts.signal_charts(result.mission, span.filter(method=name), height=120)[:2]
            for name in names
        },
    )
