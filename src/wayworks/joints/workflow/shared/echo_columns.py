"""Each point's echo and, given a wave speed, its thickness and the depth of its flaw."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from wayworks.common.errors import InputError, quoted
from wayworks.joints.options import FASTEST_M_S, SLOWEST_M_S, SurveyOptions
from wayworks.joints.physics.echoes import CLEAR
from wayworks.joints.physics.signs import Signs
from wayworks.joints.physics.surface import peer_groups
from wayworks.joints.physics.thickness import (
    GIVEN_SPEED_SD,
    NEAR_USUAL,
    SHAPE_FACTOR,
    Readings,
    Speed,
    is_near,
)

_LEAST_SOUND_SHARE = 0.05


@dataclass(frozen=True, eq=False)
class EchoColumns:
    """What the echoes add to `points.csv`, to the summary and to the assumptions."""

    columns: list[pl.Series]
    summary: dict[str, Any] | None  # None without a speed
    assumptions: list[str]


def measure_echoes(points: pl.DataFrame, signs: Signs, options: SurveyOptions) -> EchoColumns:
    """Each point's echo and, if the options give a speed, its thickness and depth."""
    groups = [rows for rows, _ in peer_groups(points, ~np.isnan(signs.arrival_s))]
    speed, design_m = _speed(points, signs, groups, options), options.design_m
    readings = Readings.of(signs, groups, speed.echo_hz(design_m) if speed and design_m else 0.0)
    columns = [_column("echo_khz", readings.hertz / 1000, 2)]
    assumed = [f"An echo is a peak of {CLEAR:g} times the spectrum around it. Other points get no number."]
    if speed is None:
        return EchoColumns(
            columns, None, [*assumed, "For thickness and depth, add --speed or --known-thickness."]
        )
    thickness, uncertainty = readings.thickness_m(speed)
    is_flaw = readings.over_usual >= NEAR_USUAL
    columns += [
        _column("thickness_m", thickness, 4),
        _column("uncertainty_m", uncertainty, 4),
        _column("depth_m", np.where(is_flaw, thickness, np.nan), 4),
    ]
    summary = {
        "speed_m_s": round(speed.m_s, 1),
        "measured": int(np.isfinite(thickness).sum()),
        "median_m": columns[1].median(),
        "median_uncertainty_m": columns[2].median(),
        "design_m": design_m,
    }
    if design_m:
        is_thin = thickness + uncertainty < design_m
        columns.append(pl.Series("too_thin", is_thin).set(columns[1].is_null(), None))
        summary |= {
            "too_thin": int(is_thin.sum()),
            "maybe_thin": int(((thickness < design_m) & ~is_thin).sum()),
        }
    assumed += [
        f"Thickness is {SHAPE_FACTOR} times the P-wave speed over twice the echo's frequency, as in ASTM "
        "C1383. It needs impact echo, with the gauge beside the blow.",
        f"The speed is {speed.m_s:,.0f} m/s, to within {2 * speed.sd:.0%}, at every point.",
        "The uncertainty is two standard deviations. It covers the speed, the sharpness of the peak, and the "
        "scatter from point to point.",
        "An echo cannot tell a thin lining from a flaw at that depth.",
    ]
    return EchoColumns(columns, summary, assumed)


def _column(name: str, values: np.ndarray, decimals: int) -> pl.Series:
    return pl.Series(name, values.round(decimals)).fill_nan(None)


def _speed(
    points: pl.DataFrame, signs: Signs, groups: list[np.ndarray], options: SurveyOptions
) -> Speed | None:
    if options.known_m is None:
        return Speed(options.speed, GIVEN_SPEED_SD) if options.speed else None
    readings = Readings.of(signs, groups)
    rows = (
        _sound_rows(readings) if options.known_at is None else _named_rows(points, readings, options.known_at)
    )
    speed = readings.speed(rows, options.known_m)
    if not SLOWEST_M_S <= speed.m_s <= FASTEST_M_S:
        raise InputError(
            f"--known-thickness: {options.known_m:g} m with an echo at "
            f"{speed.echo_hz(options.known_m):,.0f} Hz means {speed.m_s:,.0f} m/s, which no concrete "
            "has. Check the thickness and the sampling rate, or name a sound point with --known-at."
        )
    return speed


def _sound_rows(readings: Readings) -> np.ndarray:
    clear, rows = np.flatnonzero(np.isfinite(readings.hertz)), np.flatnonzero(is_near(readings.over_usual))
    if (
        not len(rows)
        and len(clear)
        and readings.hertz[clear].max() < NEAR_USUAL * readings.hertz[clear].min()
    ):
        rows = clear  # too few to be a group, but they agree
    if len(rows) < _LEAST_SOUND_SHARE * len(readings.hertz):
        raise InputError(
            "--known-thickness: too few points share a clear echo to tell the sound concrete's. Name a point "
            "of that thickness with --known-at, or give --speed."
        )
    return rows


def _named_rows(points: pl.DataFrame, readings: Readings, name: str) -> np.ndarray:
    rows = np.flatnonzero((points["id"].str.to_lowercase() == name.lower()).to_numpy())
    if len(rows) != 1:
        raise InputError(f"--known-at: {quoted(name)} is the id of {len(rows)} points. Name exactly one.")
    if np.isnan(readings.hertz[rows[0]]):
        raise InputError(
            f"--known-at: {quoted(name)} has no clear echo. Name another point, strike it again, or leave "
            "--known-at out to use all the sound concrete."
        )
    return rows
