"""Charts of tidy rows, as Vega-Lite specifications."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.report.lines import Spec, canvas
from wayworks.common.report.theme import BLUE, distinct_colours

PAGE_WIDTH = 920


def quantity(field: str, title: str | None, **scale: Any) -> Spec:
    """An axis of numbers. Keywords set its scale."""
    return {"field": field, "type": "quantitative", "title": title, "scale": scale, "axis": {"tickCount": 6}}


def palette(names: Sequence[str]) -> dict[str, str]:
    """A colour for each name."""
    return dict(zip(names, distinct_colours(len(names)), strict=True))


def coloured(field: str, colours: Mapping[str, str], *, legend: bool = True) -> Spec:
    """The colour channel, for a column of names."""
    scale = {"domain": list(colours), "range": list(colours.values())}
    return {"field": field, "type": "nominal", "scale": scale, "legend": {} if legend else None}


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
    counts, edges = np.histogram(values.drop_nulls().to_numpy(), bins)
    rows = pl.DataFrame({"from": edges[:-1], "to": edges[1:], "count": counts})
    encoding = {
        "x": quantity("from", title, zero=False) | {"bin": "binned"},
        "x2": {"field": "to"},
        "y": quantity("count", counted) | {"axis": {"tickMinStep": 1, "tickCount": 5}},
        "tooltip": tooltip(rows),
    }
    return {**canvas(rows, height=height), "mark": {"type": "bar", "color": BLUE}, "encoding": encoding}


def to_scale(middle: Iterable[float], spans: Sequence[float]) -> list[list[Spec]]:
    """The x and y domains of a map that shows these spans, with a metre as long both ways at any width."""
    metres = f"max({spans[0]} / width, {spans[1]} / height)"
    return [
        [{"expr": f"{centre} {sign} {metres} * {size} / 2"} for sign in "-+"]
        for centre, size in zip(middle, ("width", "height"), strict=True)
    ]


def plan_axes(
    x: pl.Series, y: pl.Series, titles: tuple[str, str], *, most_height: int = 560
) -> tuple[Spec, int]:
    """The `x` and `y` channels of a map to scale, and the height that suits it at the page's full width."""
    places = np.column_stack([x, y]).astype(float)
    spans = np.ptp(places, axis=0)
    spans = (spans + (0.08 * spans.max() or 2.0)).tolist()
    domains = to_scale(((places.min(axis=0) + places.max(axis=0)) / 2).tolist(), spans)
    channels = {
        name: quantity(name, title, domain=domain, nice=False, zero=False)
        for name, title, domain in zip("xy", titles, domains, strict=True)
    }
    return channels, round(min(max(PAGE_WIDTH * spans[1] / spans[0], 140), most_height))
