"""The synthetic example: the paper's five nodes, one slot of tasks, and scenarios."""

from pathlib import Path

import numpy as np
import polars as pl

from wayworks.edge.network.world import World
from wayworks.edge.settings import Scenario

SCENARIO, BURSTY = (Path(__file__).with_name(f"{name}.toml") for name in ("scenario", "bursty"))

_TASKS = 30
_NODE_COMMENTS = "# Synthetic nodes. Positions may also be latitude and longitude.\n"
_TASK_COMMENTS = (
    "# Synthetic tasks: one for each device. cpu_ghz is the device's own. deadline_s and energy_j may be "
    "left out.\n"
)


def starter_files() -> dict[str, bytes]:
    world, rng = World.of(Scenario()), np.random.default_rng(0)
    nodes = world.nodes.select("id", x_m=world.nodes_m[:, 0], y_m=world.nodes_m[:, 1]).hstack(
        world.nodes.select("bandwidth_mhz", "cpu_ghz")
    )
    _, places_m, local_ghz = world.draw_devices(rng, (_TASKS,))
    data, cycles = world.draw_sizes(rng, (_TASKS,))
    whole = {"x_m": places_m[:, 0], "y_m": places_m[:, 1], "data_mbit": data, "megacycles": cycles}
    tasks = pl.DataFrame(
        {"id": [f"T{number + 1}" for number in range(_TASKS)]}
        | {name: each.round().astype(int) for name, each in whole.items()}
    )
    tasks = tasks.with_columns(cpu_ghz=local_ghz.round(2), deadline_s=3)
    return {
        "nodes.csv": (_NODE_COMMENTS + nodes.write_csv()).encode(),
        "tasks.csv": (_TASK_COMMENTS + tasks.write_csv()).encode(),
        "scenario.toml": SCENARIO.read_bytes(),
    }
