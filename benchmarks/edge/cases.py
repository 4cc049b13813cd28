"""Networks at Melbourne's density: 6.5 devices a node, and 70 nodes a square kilometre."""

from pathlib import Path

import numpy as np
import polars as pl


def with_sizes(devices: pl.DataFrame, seed: int) -> pl.DataFrame:
    rng = np.random.default_rng(seed)
    spans = {"data_mbit": (15, 95), "megacycles": (1000, 4000), "cpu_ghz": (0.5, 1.5)}
    return devices.with_columns(**{name: rng.uniform(*span, devices.height) for name, span in spans.items()})


def write_network(folder: Path, count: int, **limits: float) -> tuple[Path, Path]:
    rng, side_m = np.random.default_rng(count), 1000 * (count / 6.5 / 70) ** 0.5
    nodes, devices = (
        pl.DataFrame(rng.uniform(0, side_m, (each, 2)), ["x_m", "y_m"], orient="row")
        for each in (round(count / 6.5), count)
    )
    nodes.write_csv(folder / "nodes.csv")
    with_sizes(devices, 0).with_columns(**limits).write_csv(folder / "tasks.csv")
    return folder / "nodes.csv", folder / "tasks.csv"
