"""Patches of defective points, with their area, extent and depth."""

import numpy as np
import polars as pl

from wayworks.joints.physics.surface import Surface

_LEAST_WITH_DEPTH = 0.2  # of a region's points


def with_regions(
    points: pl.DataFrame, patches: np.ndarray, surface: Surface, *, kind: pl.Expr, depth: str = "depth_m"
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The points with a `region` column, and the regions, largest first. A point in no patch has -1.

    Each place stands for one cell of its grid. A single line of points has a length, but no area.
    """
    steps = np.vstack([surface.steps_m, [np.nan, np.nan]])[surface.sheet]
    depths = pl.col(depth) if depth in points else pl.lit(None, pl.Float64)
    cells = points.select(
        "group",
        "x",
        "y",
        kind=kind,
        depth=depths,
        patch=patches,
        place=surface.place,
        dx=steps[:, 0],
        dy=steps[:, 1],
    ).with_columns(pl.col("dx", "dy").fill_nan(None))
    depths, (dx, dy) = pl.col("depth"), (pl.col(name).first() for name in ("dx", "dy"))
    has_depth = depths.count() >= _LEAST_WITH_DEPTH * pl.len()
    regions = (
        cells.filter(pl.col("patch") >= 0)
        .group_by("patch", maintain_order=True)
        .agg(
            pl.col("group").drop_nulls().unique(maintain_order=True).str.join(", ").replace("", None),
            pl.col("kind").mode().sort().first(),
            points=pl.len(),
            area_m2=pl.col("place").n_unique() * dx * dy,
            **_extent("x", dx),
            **_extent("y", dy),
            depth_m=pl.when(has_depth).then(depths.median()),
            depth_p10_m=pl.when(has_depth).then(depths.quantile(0.1)),
            depth_p90_m=pl.when(has_depth).then(depths.quantile(0.9)),
        )
        .sort("points", descending=True, maintain_order=True)
        .with_columns(pl.selectors.float().round(4))
        .with_row_index("region", 1)
    )
    numbers = cells["patch"].replace_strict(
        regions["patch"], regions["region"], default=None, return_dtype=pl.Int64
    )
    return points.with_columns(region=numbers), regions.drop("patch")


def _extent(axis: str, step: pl.Expr) -> dict[str, pl.Expr]:
    half = step.fill_null(0) / 2
    return {f"{axis}_from": pl.col(axis).min() - half, f"{axis}_to": pl.col(axis).max() + half}
