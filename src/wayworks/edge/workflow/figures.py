"""A simulation's run as tables."""

from collections import deque
from collections.abc import Iterable

import polars as pl

from wayworks.edge.model import LOCAL
from wayworks.edge.network.world import World
from wayworks.edge.workflow.deciding import node_loads
from wayworks.edge.workflow.running import Run

_DELAY = pl.col("delay_s")
FIGURES = {
    "tasks": pl.len(),
    "offloaded": pl.col("node").count(),
    "late": pl.col("late").sum(),
    "late_share": pl.col("late").mean(),
    "over_energy": pl.col("over_energy").sum(),
    "mean_delay_s": _DELAY.mean(),
    **{f"delay_p{share}_s": _DELAY.quantile(share / 100, "linear") for share in (50, 95, 99)},
    "mean_wait_s": pl.col("wait_s").mean(),
    "mean_energy_j": pl.col("energy_j").mean(),
    "mean_total_energy_j": pl.col("total_energy_j").mean(),
}


def finished(steps: Iterable[Run | None]) -> Run:
    (run,) = deque(steps, maxlen=1)
    assert run is not None
    return run


def task_table(run: Run, world: World) -> pl.DataFrame:
    ids = (
        pl.Series([f"D{row + 1}" for row in run.device_rows])
        if world.devices is None
        else world.devices["id"].gather(run.device_rows)
    )
    node = run.tasks["node"]
    return run.tasks.select(
        slot=pl.col("slot") + 1,
        time_s=pl.col("slot") * float(world.scenario.slot_s),
        device=ids.gather(run.tasks["device"]),
        node=world.nodes["id"].gather(node.set(node == LOCAL, None)),
    ).hstack(run.tasks.drop("slot", "device", "node"))


def load_table(tasks: pl.DataFrame, world: World, run: Run, span_s: float) -> pl.DataFrame:
    """Use is the share of the node's capacity that was sending or computing, over the whole time."""
    span_s = max(span_s, tasks.select((pl.col("time_s") + _DELAY).max()).item())
    used = tasks.group_by("node").agg(
        sent=pl.col("bandwidth_mhz").dot("upload_s"), ran=pl.col("megacycles").sum() / 1000
    )
    loads = node_loads(world.nodes, tasks).join(used, on="node", how="left", maintain_order="left")
    return loads.with_columns(
        bandwidth_use=pl.col("sent").fill_null(0) / pl.col("bandwidth_mhz") / span_s,
        cpu_use=pl.col("ran").fill_null(0) / pl.col("cpu_ghz") / span_s,
        down_share=run.down_share,
    ).drop("sent", "ran")


def is_falling_behind(tasks: pl.DataFrame, slots: int, slot_s: float) -> bool:
    """Whether tasks of the last quarter wait over a slot, and half again as long as those of the second."""
    second, last = (
        tasks.filter(pl.col("slot").is_between(a * slots / 4, b * slots / 4))["wait_s"].to_numpy()
        for a, b in ((1, 2), (3, 4))
    )
    return bool(len(second) and len(last) and last.mean() > max(slot_s, 1.5 * second.mean()))
