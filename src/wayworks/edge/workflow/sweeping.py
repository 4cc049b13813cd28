"""The same tasks on networks of other sizes, to find the least that meets a target."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.console import with_progress
from wayworks.common.parallel import parallel_map
from wayworks.edge.network.world import World
from wayworks.edge.options import SimulateOptions
from wayworks.edge.policies import Decider
from wayworks.edge.settings import Sweep
from wayworks.edge.workflow.figures import FIGURES, finished, task_table
from wayworks.edge.workflow.running import Workload, run_slots

_FACTORS = (0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4)
_SCALED = {"capacity": ("bandwidth_mhz", "cpu_ghz"), "bandwidth": ("bandwidth_mhz",), "cpu": ("cpu_ghz",)}


def run_sweep(
    everywhere: World, world: World, work: Workload, decider: Decider, options: SimulateOptions
) -> pl.DataFrame:
    """A row for each network, or none with no sweep. `world` has the chosen nodes of `everywhere`."""
    sweep = everywhere.scenario.sweep
    variants = _variants(everywhere, world, sweep) if sweep else {}
    jobs = [(variant, work, decider, options.seed) for variant in variants.values()]
    swept = with_progress(
        parallel_map(_try_variant, jobs, options.workers), total=len(jobs), label="Sweeping"
    )
    rows = [{"value": value} | figures for value, figures in zip(variants, swept, strict=True)]
    return pl.DataFrame(rows, schema=["value", *FIGURES])


def _variants(everywhere: World, world: World, sweep: Sweep) -> dict[float, World]:
    if sweep.over != "nodes":
        columns = pl.col(_SCALED[sweep.over])
        return {
            float(factor): replace(world, nodes=world.nodes.with_columns(columns * factor))
            for factor in sorted(sweep.values or _FACTORS)
        }
    most = everywhere.nodes.height if world.scenario.nodes.file else max(2 * world.nodes.height, 10)
    counts = sweep.values or np.linspace(0, most, 11).round()[1:]
    return {count: everywhere.with_nodes(count) for count in sorted(map(int, counts))}


def _try_variant(job: tuple[World, Workload, Decider, int]) -> dict[str, Any]:
    return task_table(finished(run_slots(*job)), job[0]).select(**FIGURES).row(0, named=True)


def least_network(sweep: Sweep, tried: pl.DataFrame) -> dict[str, Any]:
    met = tried.filter(pl.col("late_share") <= sweep.late_target)["value"]
    return {"over": sweep.over, "late_target": sweep.late_target, "least": met[0] if len(met) else None}
