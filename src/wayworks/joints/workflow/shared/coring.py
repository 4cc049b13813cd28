"""Choosing where to core next."""

import numpy as np
import polars as pl

from wayworks.joints.traces import Survey

MISS_COST = 5  # a missed defect, in needless cores
DOUBT = 0.25  # the expected cost from which a call is doubtful

_LEAST_CORES, _CORED_SHARE = 10, 0.05
_LARGE_PATCH = 30  # points


def risks(chances: np.ndarray, sound: int | None) -> np.ndarray:
    """The expected cost of trusting each call: the chance that it is wrong, weighted if it says sound."""
    wrong = 1 - chances.max(axis=1)
    return np.where(chances.argmax(axis=1) == sound, MISS_COST * wrong, wrong)


def is_uncored(survey: Survey) -> np.ndarray:
    """Points with no label. If all have one, the labels are not from cores, and any point may be listed."""
    blank = survey.points["label"].is_null().to_numpy()
    return blank if blank.any() else ~blank


def prove_patches(survey: Survey, patches: np.ndarray, worth: np.ndarray, count: int | None) -> list[int]:
    """A core for each patch that has none, at its point of most worth, and a second for a large one.

    With a `count`, the list is cut to it, or made up to it from the points of next most worth.
    """
    uncored, order = is_uncored(survey), np.argsort(patches, kind="stable")
    firsts, seconds = [], []
    for rows in np.split(order, np.flatnonzero(np.diff(patches[order])) + 1):
        if patches[rows[0]] >= 0 and uncored[rows].all():
            own = (
                choose_cores(survey.points[rows], worth[rows], 2)
                if len(rows) >= _LARGE_PATCH
                else [worth[rows].argmax()]
            )
            firsts.append((-worth[rows].sum(), int(rows[own[0]])))
            seconds += rows[own[1:]].tolist()
    picked = [*(row for _, row in sorted(firsts)), *seconds][: _usual_most(worth) if count is None else count]
    if count is None:
        return picked
    left = worth * uncored
    left[picked] = 0
    return picked + choose_cores(survey.points, left, count - len(picked))


def _usual_most(worth: np.ndarray) -> int:
    return max(_LEAST_CORES, round(_CORED_SHARE * len(worth)))


def choose_cores(points: pl.DataFrame, worth: np.ndarray, most: int | None) -> list[int]:
    """The rows of most worth, in order. A core tells about its neighbours too, so it halves their worth."""
    most = _usual_most(worth) if most is None else most
    candidates = np.flatnonzero(worth > 0)
    left, places = worth[candidates], points.select("x", "y").fill_null(0).to_numpy()[candidates]
    groups = points["group"].rank("dense").fill_null(0).to_numpy()[candidates]
    placed = (
        points.select(pl.any_horizontal(pl.col("x", "y").is_not_null())).to_series().to_numpy()[candidates]
    )
    reach, picked = 1.5 * spacing(points), []
    for _ in range(min(most, len(candidates))):
        best = int(np.argmax(left))
        near = (
            (np.hypot(*(places - places[best]).T) < reach) & (groups == groups[best]) & placed & placed[best]
        )
        left[near] /= 2
        left[best] = -1
        picked.append(int(candidates[best]))
    return picked


def spacing(points: pl.DataFrame) -> float:
    """The usual distance from a point to the next, from a sample of them. It is 0 with no positions."""
    places = points.select("x", "y").fill_null(0).unique(maintain_order=True).to_numpy()
    if len(places) < 2:
        return 0.0
    sample = places[:: max(1, len(places) // 50)]
    return float(np.median([np.partition(np.hypot(*(places - each).T), 1)[1] for each in sample]))


def with_cores(points: pl.DataFrame, picked: list[int]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The points with `core` and `core_order` columns, and the coring list."""
    orders = {row: order for order, row in enumerate(picked, 1)}
    order = pl.int_range(pl.len()).replace_strict(orders, default=None, return_dtype=pl.Int64)
    cores = points[picked].with_row_index("order", 1)
    return points.with_columns(core=order.is_not_null(), core_order=order), cores
