"""What the reports of `classify`, `screen` and `thickness` share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import polars as pl

from wayworks.common.errors import counted, listed
from wayworks.common.report import Headline
from wayworks.joints.report import charts, maps, result_page
from wayworks.joints.report.explorer import explorer_data

if TYPE_CHECKING:
    from wayworks.joints.results import SurveyResult

SYNTHETIC = Headline(
    "Synthetic",
    "These traces are simulated, so they show nothing about accuracy on real concrete.",
    "caution",
)
SYNTHETIC_MODEL = Headline(
    "Synthetic", "The model learned from simulated traces. Never judge a real lining with it.", "caution"
)

MOST_WAVES, _MOST_LISTED = 9, 40
_MOST_DRAWN = 12_000
_PLACE_COLUMNS = {"group": "Group", "x": ("x", ",.10g"), "y": ("y", ",.10g")}
_REGION_COLUMNS = {
    "region": "Region",
    "group": "Group",
    "kind": "Kind",
    "points": ("Points", ","),
    "area_m2": ("Area, m²", ",.3f"),
    "x": "x, m",
    "y": "y, m",
    "depth": "Depth, mm",
}


def closing_headlines(result: SurveyResult) -> list[Headline]:
    """The regions, the cores to take, and the flagged traces."""
    flags = [f"{count:,} {name}" for name, count in result.summary["flagged"].items() if count]
    again = " Strike dead and clipped points again." * any(
        result.summary["flagged"][name] for name in ("dead", "clipped")
    )
    cores = f"Core {counted(result.cores.height, 'point')} next: {listed(result.cores['id'], 5)}."
    return [
        *_region_headlines(result),
        Headline("Cores", cores if result.cores.height else "No point is listed for a core."),
        Headline("Traces", f"Flagged: {listed(flags)}.{again}", "caution")
        if flags
        else Headline("Traces", "No trace is flagged."),
    ]


def _region_headlines(result: SurveyResult) -> list[Headline]:
    if result.regions.is_empty():
        return []
    largest, total = result.regions.row(0, named=True), result.regions["area_m2"].sum()
    size = f"{largest['area_m2']:.3g} m²" if largest["area_m2"] else counted(largest["points"], "point")
    depth = f", at a depth of {1000 * largest['depth_m']:.0f} mm" if largest["depth_m"] else ""
    if result.regions.height == 1:
        return [Headline("Regions", f"One region, of {size}{depth}.")]
    in_all = f", of {total:.3g} m² in all" if total else ""
    return [Headline("Regions", f"{result.regions.height:,} regions{in_all}. The largest has {size}{depth}.")]


def thickness_headlines(result: SurveyResult) -> list[Headline]:
    if (found := result.summary["thickness"]) is None:
        return []
    if not found["measured"]:
        return [Headline("Thickness", "No point has a clear echo, so no thickness is known.", "caution")]
    unclear = result.summary["points"] - found["measured"]
    median_mm, doubt_mm = 1000 * found["median_m"], 1000 * found["median_uncertainty_m"]
    text = (
        f"The median thickness is {median_mm:.0f} ± {doubt_mm:.0f} mm, "
        f"from {counted(found['measured'], 'point')}, at {found['speed_m_s']:,.0f} m/s."
    )
    lines = [Headline("Thickness", text + f" No clear echo: {counted(unclear, 'point')}." * bool(unclear))]
    if found["design_m"]:
        thin, maybe = counted(found["too_thin"], "point"), found["maybe_thin"]
        text = f"Thinner than the design's {1000 * found['design_m']:.0f} mm: {thin}."
        text += f" Below it, but within the uncertainty: {maybe:,}." * bool(maybe)
        lines.append(Headline("Too thin", text, "bad" if found["too_thin"] else "plain"))
    return lines


def survey_page(result: SurveyResult, points: pl.DataFrame, look: maps.Look, **context: Any) -> str:
    """`points` have their `row`, a `caption`, `notable` and `is_sound`. The most telling lead."""
    drawn, surface = points.head(_MOST_DRAWN).sort("row"), result.signs.surface
    drawn = drawn.with_columns(sheet=surface.sheet[drawn["row"].to_numpy()])
    flagged, notable = points.filter(pl.col("flags").is_not_null()), points.filter("notable")
    waves = {
        name: [
            (row["caption"], charts.waveform(result.survey, row["row"]))
            for row in rows.head(MOST_WAVES).iter_rows(named=True)
        ]
        for name, rows in {"notable": notable, "flagged": flagged}.items()
    }
    regions = _shown_regions(result.regions.head(_MOST_LISTED))
    return result_page(
        result,
        "survey.html",
        maps=maps.plans(drawn, surface, look) + maps.strips(drawn, look),
        echo_maps=maps.plans(drawn, surface, maps.echo_look(drawn)) if drawn["echo_khz"].count() else [],
        partial=drawn.height < points.height or len(surface.steps_m) > maps.MOST_MAPS,
        explorer=explorer_data(result.survey, result.signs, drawn, first=points["row"][0]),
        regions=regions,
        region_columns={name: each for name, each in _REGION_COLUMNS.items() if regions[name].count()},
        cores=result.cores.head(_MOST_LISTED),
        where={name: heading for name, heading in _PLACE_COLUMNS.items() if result.cores[name].count()},
        waves=waves,
        counts={
            "notable": notable.height,
            "flagged": flagged.height,
            "cores": result.cores.height,
            "regions": result.regions.height,
        },
        **context,
    )


def _shown_regions(regions: pl.DataFrame) -> pl.DataFrame:
    spans = {
        axis: pl.format("{} to {}", pl.col(f"{axis}_from").round(2), pl.col(f"{axis}_to").round(2))
        for axis in "xy"
    }
    median, low, high = (
        (1000 * pl.col(f"depth{part}_m")).round().cast(pl.Int64) for part in ("", "_p10", "_p90")
    )
    return regions.with_columns(**spans, depth=pl.format("{} ({} to {})", median, low, high))
