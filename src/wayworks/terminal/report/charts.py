"""The report's charts, as Vega-Lite specifications."""

import polars as pl

from wayworks.common.report.lines import Line, Spec, canvas, date_axis, line_chart
from wayworks.common.report.theme import INK, MUTED, ORANGE, RED
from wayworks.terminal.metrics.failures import WAIT_COLUMNS, tells_of_waits
from wayworks.terminal.report.timeline import Timeline

# How full a zone is, as a share of the people that its service level allows.
FULLNESS_EDGES = (0.02, 0.25, 0.5, 0.75, 1.0001)
FULLNESS_COLOURS = tuple(f"var(--full-{grade})" for grade in range(6))
FULLNESS_NAMES = ("Empty", "Under 25% full", "25 to 50%", "50 to 75%", "75 to 100%", "Over the limit")


def flow_chart(security: pl.DataFrame, counted: pl.DataFrame, timeline: Timeline, interval_min: int) -> Spec:
    rows = timeline.select(security.join(counted, on="time", how="left", maintain_order="left"))
    lines = [Line("passengers", "Passengers screened", band=("passengers_p10", "passengers_p90"))]
    lines += _baseline(rows, "passengers", "Baseline")
    if rows["counted"].count():
        lines.append(Line("counted", "Counted", INK, stepped=True, thin=True))
    return line_chart(rows, timeline.encoding(), lines, f"Passengers in {interval_min} minutes", 220)


def lanes_chart(security: pl.DataFrame, timeline: Timeline, *, with_roster: bool) -> Spec:
    lines = [Line("lanes_needed", "Lanes needed", band=("lanes_needed_p10", "lanes_needed_p90"))]
    if with_roster:
        lines.append(Line("lanes_open", "Lanes open", INK, stepped=True))
        lines += _baseline(security, "lanes_open", "Open in the baseline", stepped=True)
    return line_chart(timeline.select(security), timeline.encoding(), lines, "Lanes", 170)


def wait_chart(queues: pl.DataFrame, timeline: Timeline) -> Spec:
    """For one place's rows of `processes`. The lines break where next to nobody comes."""
    lines = [
        Line("wait_mean_min", "Mean wait", band=("wait_mean_p10_min", "wait_mean_p90_min")),
        Line("wait_p95_min", "95% wait less", ORANGE),
        *_baseline(queues, "wait_p95_min", "95% in the baseline"),
        Line("wait_limit_min", "Limit", RED, dashed=True),
    ]
    rows = timeline.select(without_stray_waits(queues))
    return line_chart(rows, timeline.encoding(), lines, "Wait, minutes", 170)


def without_stray_waits(queues: pl.DataFrame) -> pl.DataFrame:
    """Null the waits that the findings do not go by."""
    return queues.with_columns(pl.when(tells_of_waits()).then(pl.col(WAIT_COLUMNS)))


def process_chart(places: pl.DataFrame, timeline: Timeline, interval_min: int) -> Spec:
    """For one process's rows of `processes`: who joins it, who is done, and who is waiting."""
    rows = places.group_by("time", maintain_order=True).agg(
        pl.sum("arrivals", "passengers", "queue").round(1)
    )
    lines = [
        Line("arrivals", "Joining"),
        Line("passengers", "Done", INK, thin=True),
        Line("queue", "Waiting", ORANGE),
    ]
    return line_chart(
        timeline.select(rows), timeline.encoding(), lines, f"People in {interval_min} minutes", 170
    )


def daily_chart(days: pl.DataFrame) -> Spec:
    rows = days.with_columns(
        step=pl.col("date").dt.epoch("ms"), label=pl.col("date").dt.to_string("%a %-d %b %Y")
    )
    lines = [Line("passengers", "Passengers screened", band=("passengers_p10", "passengers_p90"))]
    return line_chart(rows, date_axis(), lines, "Passengers a day", 220)


def heat_map(zones: pl.DataFrame, timeline: Timeline) -> Spec:
    rows = timeline.select(zones).select("step", "label", "zone", "people", "share_of_capacity")
    return {
        **canvas(rows, height=22 * rows["zone"].n_unique()),
        "transform": [
            {"calculate": "datum.step - 0.5", "as": "step"},
            {"calculate": "datum.step + 1", "as": "end"},
        ],
        "mark": {"type": "rect", "aria": False, "strokeWidth": 0.5},
        "encoding": {
            "x": timeline.encoding(),
            "x2": {"field": "end"},
            "y": {
                "field": "zone",
                "type": "nominal",
                "sort": None,
                "title": None,
                "axis": {"ticks": False, "labelPadding": 6},
                "scale": {"paddingInner": 0.08},
            },
            **dict.fromkeys(("fill", "stroke"), _fullness()),
            "tooltip": [
                {"field": "zone", "title": "Zone"},
                {"field": "label", "title": "Time"},
                {"field": "people", "title": "People", "format": ",.0f"},
                {"field": "share_of_capacity", "title": "Full", "format": ".0%"},
            ],
        },
    }


def _baseline(rows: pl.DataFrame, column: str, name: str, *, stepped: bool = False) -> list[Line]:
    """A what-if's rows also have the baseline's columns."""
    own = f"{column}_baseline"
    return [Line(own, name, MUTED, dashed=True, thin=True, stepped=stepped)] if own in rows.columns else []


def _fullness() -> Spec:
    scale = {"type": "threshold", "domain": FULLNESS_EDGES, "range": FULLNESS_COLOURS}
    return {"field": "share_of_capacity", "type": "quantitative", "scale": scale, "legend": None}
