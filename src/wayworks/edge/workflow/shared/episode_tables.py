"""A finished episode as tables."""

from typing import Any

import numpy as np
import polars as pl

from wayworks.edge.model import LOCAL
from wayworks.edge.network.outages import down_shares
from wayworks.edge.simulator import Episode
from wayworks.edge.workflow.shared.one_slot import node_loads

_DELAY = pl.col("delay_s")
FIGURES = {
    "tasks": pl.len(),
    "offloaded": pl.col("node").count(),
    "in_cloud": pl.col("in_cloud").sum(),
    "late": pl.col("late").sum(),
    "late_share": pl.col("late").mean(),
    "over_energy": pl.col("over_energy").sum(),
    "retried": (pl.col("retries") > 0).sum(),
    "mean_delay_s": _DELAY.mean(),
    **{f"delay_p{share}_s": _DELAY.quantile(share / 100, "linear") for share in (50, 95, 99)},
    "mean_wait_s": pl.col("wait_s").mean(),
    "mean_energy_j": pl.col("energy_j").mean(),
    "mean_total_energy_j": pl.col("total_energy_j").mean(),
    "cost": pl.col("cost").sum(),
}


def figures_of(episode: Episode) -> dict[str, Any]:
    """The `FIGURES` of all its tasks together."""
    return task_table(episode).select(**FIGURES).row(0, named=True)


def task_table(episode: Episode) -> pl.DataFrame:
    """A row for each task, as in `tasks.csv`."""
    world, work, tasks = episode.world, episode.work, episode.state.tasks
    rows, cloud, in_cloud = pl.Series(work.devices.rows), world.scenario.cloud, tasks["in_cloud"].copy()
    ids = "D" + (rows + 1).cast(pl.String) if world.devices is None else world.devices["id"].gather(rows)
    node = pl.Series(tasks["node"].copy())
    prices = np.append(world.nodes["price"], 0)[tasks["node"]]
    columns = {
        **({} if work.ids is None else {"id": work.ids}),
        "slot": (work.arrival_s / world.scenario.period_s + 1e-9).astype(int) + 1,
        "time_s": work.arrival_s,
        "device": ids.gather(work.device),
        "node": world.nodes["id"].gather(node.set(node == LOCAL, None)),
        "in_cloud": in_cloud,
        "data_mbit": work.data_mbit,
        "megacycles": work.megacycles,
        "wait_s": tasks["start"] - work.arrival_s,
        "upload_s": tasks["upload"].copy(),
        "delay_s": tasks["end"] - work.arrival_s,
        "bandwidth_mhz": tasks["bandwidth"].copy(),
        "cpu_ghz": tasks["cpu"].copy(),
        "energy_j": tasks["energy"].copy(),
        "total_energy_j": tasks["energy"] + tasks["server_energy"],
        "over_energy": tasks["over_energy"].copy(),
        "late": tasks["late"].copy(),
        "retries": tasks["retries"].astype(int),
        "lost_s": pl.Series(np.where(tasks["retries"], tasks["lost"], np.nan), nan_to_null=True),
        "cost": tasks["cycles"] * np.where(in_cloud, cloud.price if cloud else 0, prices),
    }
    return pl.DataFrame(columns)


def load_table(tasks: pl.DataFrame, episode: Episode) -> pl.DataFrame:
    """Use is the share of the node's capacity that was sending or computing, over the whole time."""
    nodes, span_s = episode.state.nodes, episode.work.span_s
    whole_s = max(span_s, float(episode.manager["now"]))
    return node_loads(episode.world.nodes, tasks).with_columns(
        bandwidth_use=nodes["sent"] / whole_s,
        cpu_use=nodes["ran"] / whole_s,
        down_share=down_shares(episode.outages, len(nodes), span_s),
    )


def is_falling_behind(tasks: pl.DataFrame, span_s: float, period_s: float) -> bool:
    """Whether tasks of the last quarter take over a slot longer, and half again, than those of the second."""
    second, last = (
        tasks.filter(pl.col("time_s").is_between(a * span_s / 4, b * span_s / 4))["delay_s"].to_numpy()
        for a, b in ((1, 2), (3, 4))
    )
    return bool(
        len(second) and len(last) and last.mean() > max(second.mean() + period_s, 1.5 * second.mean())
    )
