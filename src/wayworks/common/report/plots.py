"""Charts of tidy rows, as Vega-Lite specifications."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import polars as pl

from wayworks.common.report.lines import Spec, canvas
from wayworks.common.report.theme import BLUE, PALETTE

PAGE_WIDTH = 920


def quantity(field: str, title: str | None, **scale: Any) -> Spec:
    """An axis of numbers. Keywords set its scale."""
    return {"field": field, "type": "quantitative", "title": title, "scale": scale, "axis": {"tickCount": 6}}


def palette(names: Sequence[str]) -> dict[str, str]:
    """A colour for each name."""
    return dict(zip(names, cycle(PALETTE)))


def coloured(field: str, colours: Mapping[str, str], *, legend: bool = True) -> Spec:
    """The colour channel, for a column of names."""
    scale = {"domain": list(colours), "range": list(colours.values())}
    return {"field": field, "type": "nominal", "scale": scale, "legend": {"columns": 6} if legend else None}


def tooltip(rows: pl.DataFrame) -> list[Spec]:
    """Every column."""
    return [
        {"field": name, "title": name.replace("_", " "), **({"format": ",.4~r"} if kind.is_float() else {})}
        for name, kind in rows.schema.items()
    ]


def curves(
    rows: pl.DataFrame, x: Spec, y: Spec, colour: Spec, *, height: int = 240, points: bool = False
) -> Spec:
    """A line for each colour, in a band if the rows have `low` and `high`."""
    line = {"type": "line", "strokeWidth": 1.8, "point": points, "clip": True}
    layers = [{"mark": line, "encoding": {"y": y, "tooltip": tooltip(rows)}}]
    if "low" in rows.columns:
        band = {"y": y | {"field": "low"}, "y2": {"field": "high"}}
        layers.insert(0, {"mark": {"type": "area", "opacity": 0.12, "clip": True}, "encoding": band})
    return {**canvas(rows, height=height), "encoding": {"x": x, "color": colour}, "layer": layers}


def histogram(values: pl.Series, title: str, counted: str, *, bins: int = 30, height: int = 180) -> Spec:
    """How many values fall in each of some equal ranges. It is binned here, so the page stays small."""
    import numpy as np

    counts, edges = np.histogram(values.drop_nulls().to_numpy(), bins)
    rows = pl.DataFrame({"from": edges[:-1], "to": edges[1:], "count": counts})
    encoding = {
        "x": quantity("from", title, zero=False) | {"bin": "binned"},
        "x2": {"field": "to"},
        "y": quantity("count", counted) | {"axis": {"tickMinStep": 1, "tickCount": 5}},
        "tooltip": tooltip(rows),
    }
    return {**canvas(rows, height=height), "mark": {"type": "bar", "color": BLUE}, "encoding": encoding}


def plan_axes(
    x: pl.Series, y: pl.Series, titles: tuple[str, str], *, most_height: int = 560
) -> tuple[Spec, int]:
    """The `x` and `y` channels of a map that is to scale at the page's full width, and its height.

    A site too long and thin for that is stretched across.
    """
    (left, right), (bottom, top) = (
        (float(each.to_numpy().min()), float(each.to_numpy().max())) for each in (x, y)
    )
    margin = 0.04 * max(right - left, top - bottom) or 1.0
    wide, tall = right - left + 2 * margin, (top - bottom) + 2 * min(margin, (top - bottom) / 6 or margin)
    height = min(max(PAGE_WIDTH * tall / wide, 140), most_height)
    wide = max(wide, tall * PAGE_WIDTH / height)
    domains = [
        [(a + b - span) / 2, (a + b + span) / 2] for a, b, span in ((left, right, wide), (bottom, top, tall))
    ]
    channels = {
        name: quantity(name, title, domain=domain, nice=False, zero=False)
        for name, title, domain in zip("xy", titles, domains, strict=True)
    }
    return channels, round(height)
