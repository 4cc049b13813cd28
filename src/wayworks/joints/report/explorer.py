"""Every drawn point's trace and spectrum, a byte a value, for the page to show on a click."""

from base64 import b64encode
from typing import Any

import numpy as np
import polars as pl

from wayworks.joints.physics.signs import Signs
from wayworks.joints.physics.spectra import HERTZ
from wayworks.joints.traces import Recording, Survey, from_onset, resting_levels

_MOST_VALUES, _MOST_A_TRACE = 6_500_000, 1024
_LONGEST_S = 0.025  # of a longer record, only so much from the onset is shown


def explorer_data(survey: Survey, signs: Signs, points: pl.DataFrame, *, first: int) -> dict[str, Any]:
    """`points` are in the order of their `row`, and have a `sheet`, a `caption` and `is_sound`."""
    rows = points["row"].to_numpy().astype(int)
    spectra, recordings = signs.spectra.pick(rows), Recording.pick(survey.recordings, rows)
    width = min(max(each.length for each in recordings), _MOST_A_TRACE, _MOST_VALUES // len(rows))
    traces, starts_ms, spans_ms = map(
        np.concatenate, zip(*(_shown(each, width) for each in recordings), strict=True)
    )
    steps = np.flatnonzero(spectra.readable.any(axis=0))
    heights = _as_bytes((spectra.amplitude * spectra.readable)[:, steps])
    is_sound = (
        points.select(pl.col("is_sound").fill_null(False) & pl.col("flags").is_null()).to_series().to_numpy()
    )
    groups = points["group"].rank("dense").fill_null(0).to_numpy()
    columns = points.select(
        "row", "id", "sheet", pl.col("x", "y").fill_null(0), echo="echo_khz", caption=_caption(points)
    )
    return columns.to_dict(as_series=False) | {
        "first": first,
        "group": groups.tolist(),
        "sound": _typical(heights, is_sound, groups),
        "steps": np.nan_to_num(signs.surface.steps_m).tolist(),
        "start_ms": starts_ms.round(4).tolist(),
        "span_ms": spans_ms.round(4).tolist(),
        "khz": (HERTZ[steps] / 1000).round(3).tolist(),
        "traces": b64encode(traces.tobytes()).decode(),
        "spectra": b64encode(heights.tobytes()).decode(),
    }


def _caption(points: pl.DataFrame) -> pl.Expr:
    parts = [pl.format(". Echo at {} kHz", pl.col("echo_khz").round(1)).fill_null(". No clear echo")]
    if "thickness_m" in points:
        millimetres = (
            (1000 * pl.col(name)).round().cast(pl.Int64) for name in ("thickness_m", "uncertainty_m")
        )
        parts.append(pl.format(", from {} ± {} mm", *millimetres))
    return pl.concat_str("caption", *parts, pl.lit("."), ignore_nulls=True)


def _shown(recording: Recording, width: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """So many values of each trace, with when they start and how long they last."""
    most, starts_s = max(round(_LONGEST_S * recording.rate_hz), _MOST_A_TRACE), recording.starts_s
    if recording.length > most:
        traces, left = from_onset(recording.samples, most=most)
        starts_s = starts_s + (recording.length - left) / recording.rate_hz
    else:
        traces = recording.samples - resting_levels(recording.samples)
    length = traces.shape[1]
    if length != width:  # each stretch keeps its greatest swing, so no peak is lost
        edges = np.arange(width) * length // width
        highs, lows = np.maximum.reduceat(traces, edges, axis=1), np.minimum.reduceat(traces, edges, axis=1)
        traces = np.where(highs > -lows, highs, lows)
    return _as_bytes(traces), 1000 * starts_s, np.full(len(traces), 1000 * length / recording.rate_hz)


def _as_bytes(rows: np.ndarray) -> np.ndarray:
    peaks = np.abs(rows).max(axis=1, keepdims=True, initial=0)
    return np.rint(rows / np.where(peaks > 0, peaks, 1) * 127).astype(np.int8)


def _typical(spectra: np.ndarray, is_sound: np.ndarray, groups: np.ndarray) -> dict[str, int]:
    """For each group, and for "any", the sound point whose spectrum is nearest to the mean of theirs."""
    members = {"any": is_sound} | {str(group): is_sound & (groups == group) for group in np.unique(groups)}
    typical = {}
    for name, mask in members.items():
        if len(places := np.flatnonzero(mask)):
            typical[name] = int(
                places[np.abs(spectra[places] - spectra[places].mean(axis=0)).sum(axis=1).argmin()]
            )
    return typical
