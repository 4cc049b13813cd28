"""Maps of points, and waveforms."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from wayworks.common.report.lines import Spec, canvas
from wayworks.common.report.plots import PAGE_WIDTH, plan_axes, quantity, tooltip
from wayworks.common.report.theme import BLUE, INK, ORANGE, PALETTE, RED
from wayworks.joints.traces import Survey
from wayworks.joints.workflow.coring import spacing

NO_CLASS = "no signal"
_MOST_MAPS = 12
_MOST_POINTS, _STRIP_WIDTH, _WAVE_POINTS = 12_000, 60, 256


def class_colours(classes: Sequence[str], sound: str | None) -> dict[str, str]:
    """Sound concrete is pale, so that defects stand out."""
    strong = (RED, ORANGE, *(colour for colour in PALETTE if colour not in (RED, ORANGE)))
    defects = {
        name: strong[i % len(strong)] for i, name in enumerate(each for each in classes if each != sound)
    }
    return defects | ({sound: "#c5d9e8"} if sound else {})


def point_maps(points: pl.DataFrame, look: Spec, shown: Sequence[str]) -> tuple[list[tuple[str, Spec]], bool]:
    """One map, or one a group where they overlap, and a strip for points with no position.

    Also whether any point is left out. A very large survey shows only its first, so those must tell most.
    """
    drawn = points.head(_MOST_POINTS).with_columns(core="core_order").sort("row")
    has_place = pl.any_horizontal(pl.col("x", "y").is_not_null())
    placed = drawn.filter(has_place).with_columns(pl.col("x", "y").fill_null(0))
    loose = drawn.filter(~has_place)
    sheet = "group" if drawn["group"].n_unique() > 1 else "source"
    overlap = placed.select("x", "y", sheet).n_unique() > 1.05 * placed.select("x", "y").n_unique()
    sheets = placed.partition_by(sheet) if overlap else [placed] * bool(placed.height)
    maps = [
        ((overlap and each[sheet][0]) or "", _map(each, look, shown, overlap)) for each in sheets[:_MOST_MAPS]
    ]
    if loose.height:
        maps.append(("Points with no position, in the order of the files.", _strip(loose, look, shown)))
    return maps, drawn.height < points.height or len(sheets) > _MOST_MAPS


def _map(points: pl.DataFrame, look: Spec, shown: Sequence[str], small: bool) -> Spec:
    axes, height = plan_axes(points["x"], points["y"], ("x", "y"), most_height=340 if small else 560)
    left, right = axes["x"]["scale"]["domain"]
    side = min(max(0.85 * spacing(points) / (right - left) * PAGE_WIDTH, 3), 24) if points.height > 1 else 24
    return _squares(points.select("id", *shown, "core", "x", "y"), axes, look, side, height)


def _strip(points: pl.DataFrame, look: Spec, shown: Sequence[str]) -> Spec:
    width = _STRIP_WIDTH * (1 if points.height <= 1500 else 3)
    place = pl.int_range(pl.len())
    rows = points.select("id", *shown, "core", x=place % width, y=place // width * width + 1)
    side, lines = 900 / width, -(-points.height // width)
    y = quantity("y", "From point", domain=[lines * width - width / 2, -width / 2], nice=False)
    axes = {
        "x": quantity("x", None, domain=[-1, width], nice=False) | {"axis": None},
        "y": y | {"axis": {"grid": False, "values": list(range(1, lines * width, 5 * width))}},
    }
    return _squares(rows, axes, look, 0.85 * side, round(side * lines))


def _squares(rows: pl.DataFrame, axes: Spec, look: Spec, side: float, height: int) -> Spec:
    cored = {"transform": [{"filter": "isValid(datum.core)"}]}
    ring = max(side, 17)
    return {
        **canvas(rows, height=height),
        "encoding": axes | {"tooltip": tooltip(rows)},
        "layer": [
            {"mark": {"type": "square", "size": side**2, "opacity": 1}, "encoding": look},
            {
                **cored,
                "mark": {
                    "type": "circle",
                    "size": (0.8 * ring) ** 2,
                    "fill": "white",
                    "stroke": INK,
                    "opacity": 0.9,
                },
            },
            {
                **cored,
                "mark": {"type": "text", "fontSize": 10, "color": INK},
                "encoding": {"text": {"field": "core"}},
            },
        ],
    }


def waveform(survey: Survey, row: int, colour: str = BLUE) -> Spec:
    """One trace. A long one keeps the highest and lowest sample of each stretch, so no peak is lost."""
    (recording,) = survey.pick(np.array([row])).recordings
    trace, times = recording.samples[0], np.arange(recording.length)
    if len(trace) > 2 * _WAVE_POINTS:
        stretches = np.array_split(times, _WAVE_POINTS)
        times = np.unique([each[pick(trace[each])] for each in stretches for pick in (np.argmin, np.argmax)])
    rows = pl.DataFrame({"t": times * 1000 / recording.rate_hz, "v": trace[times].astype(float)}).select(
        pl.all().round_sig_figs(4)
    )
    axes = {
        "x": quantity("t", "ms", nice=False),
        "y": quantity("v", None, zero=False) | {"axis": {"tickCount": 3, "format": "~g"}},
    }
    return {
        **canvas(rows, height=80),
        "mark": {"type": "line", "strokeWidth": 1.2, "color": colour},
        "encoding": axes,
    }
