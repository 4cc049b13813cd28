"""The findings and the page of `thickness`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import polars as pl

from wayworks.common.errors import counted
from wayworks.common.report import Headline
from wayworks.common.report.theme import BLUE, RED
from wayworks.joints.report.maps import Look, shades
from wayworks.joints.report.survey import SYNTHETIC, closing_headlines, survey_page, thickness_headlines

if TYPE_CHECKING:
    from wayworks.joints.results import Thickness


def title(result: Thickness) -> str:
    return f"Thickness at {counted(result.points.height, 'point')}"


def headlines(result: Thickness) -> list[Headline]:
    return [
        *[SYNTHETIC] * result.summary["synthetic"],
        *thickness_headlines(result),
        *closing_headlines(result),
    ]


def page(result: Thickness) -> str:
    found, thickness = result.summary["thickness"], pl.col("thickness_m")
    usual_m = found["design_m"] or found["median_m"] or 1
    is_thin = pl.col("too_thin").fill_null(False) if found["design_m"] else pl.col("depth_m").is_not_null()
    points = result.points.with_row_index("row").with_columns(
        caption=pl.concat_str("id", pl.lit(": ") + pl.col("flags"), ignore_nulls=True),
        notable=is_thin,
        is_sound=thickness.is_not_null() & ~is_thin,
    )
    colour = shades(
        "thickness_m", "Thickness, m", [0.5 * usual_m, usual_m, 1.5 * usual_m], [RED, "#c5d9e8", BLUE]
    )
    return survey_page(
        result,
        points.sort(~pl.col("core"), thickness, "row", nulls_last=True),
        Look(colour, ("thickness_m", "uncertainty_m")),
        kind="thickness",
        notable="The thinnest points",
        columns={
            "region": "Region",
            "thickness_m": ("Thickness, m", ".3f"),
            "uncertainty_m": ("±, m", ".3f"),
        },
    )
