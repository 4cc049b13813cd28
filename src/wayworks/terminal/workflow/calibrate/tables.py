"""Predicted waits beside measured ones, and their scores."""

import numpy as np
import polars as pl

from wayworks.terminal.workflow.calibrate.places import LoggedPlace, Subject

WAITS = ("wait_mean_min", "wait_mean_p10_min", "wait_mean_p90_min")
METHODS = {
    "calibrated": "wait_mean_min",
    "before calibration": "before_min",
    "the mean at that hour": "hour_mean_min",
    "the mean wait": "overall_mean_min",
}
_HELD_OUT = ("start_min", "passengers", "measured_min", *WAITS, *list(METHODS.values())[1:])


def waits_table(
    rows: pl.DataFrame, places: list[LoggedPlace], subjects: list[Subject], waits: list[np.ndarray]
) -> pl.DataFrame:
    """A row for each of the log's, in its order."""
    predicted = pl.concat(
        place.rows.select("process", "place", "start", name=pl.lit(subject.name)).hstack(
            pl.DataFrame(own.round(2), schema=WAITS, orient="col")
        )
        for place, subject, own in zip(places, subjects, waits, strict=True)
    )
    joined = rows.join(predicted, on=["process", "place", "start"], nulls_equal=True, maintain_order="left")
    return joined.select(
        "time",
        pl.col("name").alias("place"),
        *WAITS,
        pl.col("wait_min").round(4).alias("measured_min"),
        "passengers",
        "servers",
    )


def held_out_table(names: list[str], trials: list[dict[str, np.ndarray]]) -> pl.DataFrame:
    """Each period of the weeks that were held out, as each method predicted it."""
    empty = pl.DataFrame(schema={"place": pl.String, **dict.fromkeys(_HELD_OUT, pl.Float64)})
    parts = (
        pl.DataFrame(trial).select(pl.lit(name).alias("place"), pl.col(_HELD_OUT).cast(pl.Float64))
        for name, trial in zip(names, trials, strict=True)
    )
    time = pl.from_epoch(60 * pl.col("start_min").cast(pl.Int64), "s").cast(pl.Datetime("us"))
    return pl.concat([empty, *parts]).select(time.alias("time"), "place", pl.col(_HELD_OUT[1:]).round(2))


def scores_table(held_out: pl.DataFrame) -> pl.DataFrame:
    """Errors are weighted by passengers. `coverage` is the percentage of periods within the band."""
    people, measured = pl.col("passengers"), pl.col("measured_min")
    inside = 100 * measured.is_between(pl.col(WAITS[1]), pl.col(WAITS[2])).mean()
    by_method = [
        held_out.group_by("place", maintain_order=True).agg(
            method=pl.lit(method),
            error_min=((pl.col(column) - measured).abs() * people).sum() / people.sum(),
            bias_min=((pl.col(column) - measured) * people).sum() / people.sum(),
            coverage=inside if column == WAITS[0] else pl.lit(None, pl.Float64),
            periods=pl.len(),
        )
        for method, column in METHODS.items()
    ]
    scores = pl.concat(each.with_row_index() for each in by_method).sort("index", maintain_order=True)
    return scores.drop("index").with_columns(pl.col("error_min", "bias_min", "coverage").round(2))
